package local

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
	"stategraph/internal/scope/source"
	"stategraph/internal/scratch"
	"stategraph/internal/txn"
	"stategraph/internal/workflow"
)

// inputs is what a root module is read and run with.
type inputs struct {
	Root
	engine    protocol.Engine
	variables Variables
	environ   []string
	// members is set if several are planned together. Root is then the first.
	members []member
	// store, if set, is used in place of the session's.
	store txn.Store
}

// load reads the person's own files.
func (s *Session) load(in inputs) (*source.Config, error) {
	if !in.Configured() {
		return nil, errors.New("there are no .tf or .tofu files here: run it in the root module's directory")
	}
	if err := in.variables.check(in.Root); err != nil {
		return nil, err
	}
	s.parses.read(s.CacheDir, in.Dir)
	cfg, err := source.Load(os.DirFS("/"), filepath.Join(".", in.Dir), source.Inputs{
		Tofu: in.engine.TFName == engine.Tofu, Workspace: in.Workspace, Args: in.variables, Environ: workflow.Inherited(in.environ), Host: true,
	}, &s.parses.Cache)
	if err != nil {
		return nil, errors.New(workflow.PlainText(strings.TrimSpace(err.Error())))
	}
	return cfg, nil
}

// parseCache is a [source.Cache] that lasts from one command to the next. Any failure of it only costs time.
type parseCache struct {
	source.Cache
	file string
}

func (c *parseCache) read(cacheDir, dir string) {
	if c.file != "" || cacheDir == "" {
		return
	}
	c.file = filepath.Join(cacheDir, "parses", string(scratch.KeyOf(dir)))
	if data, err := os.ReadFile(c.file); err == nil {
		_ = c.UnmarshalBinary(data)
	}
}

func (c *parseCache) write() {
	if c.file == "" || !c.Grown() {
		return
	}
	data, err := c.MarshalBinary()
	if err != nil || os.MkdirAll(filepath.Dir(c.file), 0o700) != nil {
		return
	}
	draft, err := os.CreateTemp(filepath.Dir(c.file), "draft-")
	if err != nil {
		return
	}
	_, err = draft.Write(data)
	if errors.Join(err, draft.Close()) != nil || os.Rename(draft.Name(), c.file) != nil {
		_ = os.Remove(draft.Name())
	}
}
