// Package statedir reads and writes what ties a root module's directory to its state.
package statedir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"stategraph/internal/charset"
	"stategraph/internal/graph"
	"stategraph/internal/tfstate"
)

// FileName is the file that holds a directory's group.
const FileName = "stategraph.json"

type link struct {
	Group uuid.UUID `json:"group_id"`
}

// Parse reads the group from the text of a [FileName].
func Parse(data []byte) (uuid.UUID, error) {
	var l link
	if json.Unmarshal([]byte(charset.Decode(data)), &l) != nil || l.Group == uuid.Nil {
		return uuid.Nil, fmt.Errorf(`%s must look like {"group_id": "ID"}, with the group that "stategraph states list" shows: mend it or delete it`, FileName)
	}
	return l.Group, nil
}

// Group returns a directory's group, or uuid.Nil if it has none.
func Group(dir string) (uuid.UUID, error) {
	data, err := os.ReadFile(filepath.Join(dir, FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return uuid.Nil, nil
	} else if err != nil {
		return uuid.Nil, err
	}
	return Parse(data)
}

// SetGroup writes a directory's [FileName].
func SetGroup(dir string, group uuid.UUID) error {
	data, err := json.MarshalIndent(link{group}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, FileName), append(data, '\n'), 0o644)
}

// Origin says where a state file that is given in a directory has lived. file is empty for standard input. Both
// paths are absolute.
func Origin(dir, file, workspace string) graph.Origin {
	// What `state pull` printed stands for the backend that init recorded.
	if file == "" || filepath.Dir(file) == dir {
		record, _ := os.ReadFile(filepath.Join(dir, ".terraform", "terraform.tfstate")) // Without one the backend is local.
		backend := tfstate.RecordedBackend(record)
		if backend.Workspace = workspace; backend.Type != "local" || file == "" {
			return graph.Origin{Location: backend.Locate(filepath.ToSlash(dir)), Dir: filepath.ToSlash(dir)}
		}
	}
	root := filepath.Dir(file)
	if workspaces := filepath.Dir(root); filepath.Base(workspaces) == "terraform.tfstate.d" {
		root = filepath.Dir(workspaces)
	}
	return graph.Origin{Location: tfstate.OnDisk(filepath.ToSlash(file)), Dir: filepath.ToSlash(root)}
}
