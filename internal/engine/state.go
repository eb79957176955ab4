package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"stategraph/internal/protocol"
)

const stateFile = "terraform.tfstate"

// State is the outline of a state.
type State struct {
	Lineage string
	Serial  int64
	// Resources counts managed resource instances.
	Resources int
	// Encrypted is true for a state whose resources only the engine can see.
	Encrypted bool
}

// ReadState reads a state file. An empty one is an empty state.
func ReadState(r io.Reader) (State, error) {
	var file struct {
		Lineage   string  `json:"lineage"`
		Serial    int64   `json:"serial"`
		Encrypted *string `json:"encryption_version"`
		Resources []struct {
			Mode      string     `json:"mode"`
			Instances []struct{} `json:"instances"`
		} `json:"resources"`
	}
	if err := json.NewDecoder(r).Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return State{}, fmt.Errorf("the state is not valid JSON: %w", err)
	}
	state := State{Lineage: file.Lineage, Serial: file.Serial, Encrypted: file.Encrypted != nil}
	for _, resource := range file.Resources {
		if resource.Mode == "managed" {
			state.Resources += len(resource.Instances)
		}
	}
	return state, nil
}

func (t *terraform) State(ctx context.Context, sh Shell) (state State, err error) {
	pull := t.command("state", "pull")
	pull.Read = func(stdout *os.File) (err error) {
		state, err = ReadState(jsonIn(stdout))
		return err
	}
	_, err = sh.Run(ctx, pull)
	return state, err
}

func (t *terraform) PullState(ctx context.Context, sh Shell) (state []byte, err error) {
	pull := t.command("state", "pull")
	pull.Label, pull.Quiet = pull.Label+" pull", true
	pull.Read = func(stdout *os.File) (err error) {
		state, err = io.ReadAll(io.LimitReader(jsonIn(stdout), protocol.MaxState+1))
		return err
	}
	_, err = sh.Run(ctx, pull)
	return state, err
}

// ReadStateFile is PullState for the local backend, without a process.
func ReadStateFile(path string) ([]byte, error) {
	state, err := readPlainFile(path, protocol.MaxState)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return state, err
}

func (t *terraform) UnsavedState(sh Shell) string { return filepath.Join(t.dir(sh), "errored.tfstate") }

// LocalBackend is where the local backend puts states. A relative path starts where the engine works.
type LocalBackend struct {
	// Path is the default workspace's file, and WorkspaceDir holds those of the others.
	Path         string `json:"path"`
	WorkspaceDir string `json:"workspace_dir"`
}

func (t *terraform) LocalBackend(sh Shell) (*LocalBackend, error) {
	record, err := t.readBackendRecord(sh)
	if err != nil {
		return nil, err
	}
	var local LocalBackend
	switch backend := record.Backend; {
	case backend.Type == LocalType:
		if err := json.Unmarshal(backend.Config, &local); err != nil {
			return nil, fmt.Errorf("read the local backend's settings: %w", err)
		}
	case backend.Type != "" || record.StateStore != nil:
		return nil, nil
	}
	return &LocalBackend{Path: cmp.Or(local.Path, stateFile), WorkspaceDir: cmp.Or(local.WorkspaceDir, stateFile+".d")}, nil
}

func (t *terraform) LocalState(sh Shell, workspace string) (string, error) {
	local, err := t.LocalBackend(sh)
	if local == nil {
		return "", err
	}
	path := local.Path
	if workspace = cmp.Or(sh.Getenv("TF_WORKSPACE"), workspace, defaultWorkspace); workspace != defaultWorkspace {
		path = filepath.Join(local.WorkspaceDir, workspace, stateFile)
	}
	if t.workDir == "" || filepath.IsAbs(path) {
		return path, nil
	}
	below, err := filepath.Rel(sh.Dir(), t.workDir)
	return below + "/" + path, err // Not Join: ".." after a symbolic link is for the disk to resolve.
}
