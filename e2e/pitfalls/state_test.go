//go:build system

package pitfalls

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stategraph/internal/testkit/must"
)

// state is a state file, read without the product's own parser.
type state struct {
	// rows are keyed by short address, and " deposed" follows that of a deposed object.
	rows    map[string]row
	outputs map[string]any
	checks  []checkResult
}

type row struct {
	Key                 any `json:"index_key"`
	Provider            string
	Status, Deposed     string
	SchemaVersion       int `json:"schema_version"`
	Attributes          map[string]any
	Sensitive           []any `json:"sensitive_attributes"`
	Dependencies        []string
	CreateBeforeDestroy bool `json:"create_before_destroy"`
}

type checkResult struct {
	Address string `json:"config_addr"`
	Status  string
}

func parseState(text string) state {
	var file struct {
		Outputs   map[string]struct{ Value any }
		Checks    []checkResult `json:"check_results"`
		Resources []struct {
			Module, Mode, Type, Name, Provider string
			Instances                          []row
		}
	}
	// An engine that has saved nothing leaves an empty file.
	if text != "" {
		must.Do(json.Unmarshal([]byte(text), &file))
	}
	s := state{rows: map[string]row{}, outputs: map[string]any{}, checks: file.Checks}
	for name, output := range file.Outputs {
		s.outputs[name] = output.Value
	}
	for _, r := range file.Resources {
		address := r.Type + "." + r.Name
		if r.Mode == "data" {
			address = "data." + address
		}
		address = short(strings.TrimPrefix(r.Module+"."+address, "."))
		for _, instance := range r.Instances {
			instance.Provider = r.Provider
			s.rows[address+instance.suffix()] = instance
		}
	}
	return s
}

func (r row) suffix() (text string) {
	if r.Key != nil {
		text = fmt.Sprintf("[%#v]", r.Key)
	}
	if r.Deposed != "" {
		text += " deposed"
	}
	return text
}

// input is that of a terraform_data, which is stored with its type.
func (r row) input() any {
	typed, _ := r.Attributes["input"].(map[string]any)
	return typed["value"]
}

// objects lists the rows in order, and says which are tainted.
func (s state) objects() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s.rows)) {
		names = append(names, strings.TrimSpace(name+" "+s.rows[name].Status))
	}
	return names
}
