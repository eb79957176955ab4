package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"stategraph/internal/builder"
	"stategraph/internal/checkout"
	"stategraph/internal/git"
	"stategraph/internal/workflow"
)

// build runs a builder's script, in the slot that the run holds, and keeps its output for the finish.
func (r *run) build(work context.Context) error {
	spec := r.Build
	if spec == nil || !git.IsCommitID(spec.Source.Commit) || !checkout.IsID(spec.Source.Key) {
		return errors.New("the assignment names no script and commit to build")
	}
	job := builder.Job{Builder: builder.Name(spec.Builder), Script: spec.Script, Input: spec.Input}
	if job.Builder != builder.Config && job.Builder != builder.Tree {
		return fmt.Errorf("this worker does not know the builder %q: upgrade it", job.Builder)
	}
	f, err := r.checkOut(work, spec.Source)
	if err == nil {
		site := r.site(f, filepath.Join(f.path, "build"), r.stepLog(nil, spec.Builder))
		if err = os.Mkdir(site.Scratch, 0o700); err == nil {
			r.built, err = workflow.Build(work, site, job)
		}
	}
	if err != nil && work.Err() != nil {
		return context.Cause(work)
	}
	return err
}
