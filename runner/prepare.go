package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"stategraph/internal/protocol"
	"stategraph/internal/workflow"
)

// folder holds one source's tree, and the scratch directories of the tasks that run on it.
type folder struct {
	path string
	// recycle offers the tree to later runs. It is nil for one that must not be used again.
	recycle, release func()
	// keep is set if a state could be neither delivered nor moved out.
	keep atomic.Bool
}

func (f *folder) tree() string { return filepath.Join(f.path, "repo") }

// task is a protocol.Task and its place on disk.
type task struct {
	protocol.Task
	number int
	folder *folder
	// dir is the real path of the task's directory.
	dir string
	// refusal, if set, is why the task cannot run.
	refusal error
}

func (t *task) name() string { return t.Dir + ":" + t.Workspace }

func (t *task) scratch() string { return filepath.Join(t.folder.path, "task-"+strconv.Itoa(t.number)) }

// bundle is where the plan to apply waits for its turn. All of a run's plans may not fit in memory.
func (t *task) bundle() string { return t.scratch() + ".plan" }

// prepare does all that comes before the first engine. One bad task fails alone in a plan, but stops an apply.
func (r *run) prepare(ctx context.Context) ([]*task, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	tasks := make([]*task, len(r.Tasks))
	for i, assigned := range r.Tasks {
		t := &task{Task: assigned, number: i, refusal: workflow.Check(assigned)}
		tasks[i] = t
		if t.refusal == nil {
			var err error
			if t.folder, err = r.checkOut(ctx, t.Source); err != nil {
				return nil, err
			}
			t.dir, t.refusal = workflow.ResolveDir(t.folder.tree(), t.Dir)
		}
		if r.Kind != protocol.Apply {
			continue
		}
		if t.refusal == nil && t.Op == protocol.OpApply {
			t.refusal = r.fetchPlan(ctx, t)
		}
		if t.refusal != nil {
			return nil, fmt.Errorf("%s: %w", t.name(), t.refusal)
		}
	}
	return tasks, r.prepareHooks(ctx)
}

func (r *run) checkOut(ctx context.Context, source protocol.Source) (*folder, error) {
	if f := r.folders[source]; f != nil {
		return f, nil
	}
	path, err := r.disk.newFolder(source.Key)
	if err != nil {
		return nil, fmt.Errorf("make a folder for the checkout: %w", err)
	}
	f := &folder{path: path}
	r.folders[source] = f
	fetch := func(ctx context.Context, want string, have []string, read func(io.Reader) error) error {
		return r.client.Source(ctx, protocol.SourceRequest{Want: want, Have: have}, read)
	}
	// An apply shares no file with an earlier run, and an outsider's code none with a later one.
	if r.Kind == protocol.Apply || r.Fork {
		f.release, err = r.disk.objects.Checkout(ctx, r.RepoID, source.Commit, f.tree(), fetch)
	} else {
		f.recycle, f.release, err = r.disk.spares.Checkout(ctx, r.RepoID, source.Commit, f.tree(), fetch)
	}
	return f, err
}

func (r *run) fetchPlan(ctx context.Context, t *task) error {
	plan, err := r.client.Plan(ctx, t.number)
	if err != nil {
		return fmt.Errorf("fetch the saved plan: %w", err)
	}
	if sum := sha256.Sum256(plan); !strings.EqualFold(hex.EncodeToString(sum[:]), t.PlanDigest) {
		return fmt.Errorf("the saved plan does not match its digest %q: plan again", t.PlanDigest)
	}
	return os.WriteFile(t.bundle(), plan, 0o600)
}

// markFolders keeps the next worker from clearing the run's folders, should this one die during the apply.
func (r *run) markFolders() error {
	note := fmt.Sprintf("Run %s began to apply here. If no worker is running it, look for *.tfstate under repo/.\n", r.RunID)
	for _, f := range r.folders {
		if err := os.WriteFile(filepath.Join(f.path, applyMarker), []byte(note), 0o600); err != nil {
			return fmt.Errorf("mark the checkout as an apply's: %w", err)
		}
	}
	return nil
}

func (r *run) discardFolders() {
	for _, f := range r.folders {
		if !f.keep.Load() {
			if f.recycle != nil {
				f.recycle()
			}
			r.disk.discard(f.path)
		}
		if f.release != nil {
			f.release()
		}
	}
}
