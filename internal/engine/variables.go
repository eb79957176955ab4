package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Values holds the values of a root's variables, by name.
type Values map[string]json.RawMessage

func (v Values) write(file string) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}

// rereadsVariables is true of OpenTofu from 1.11. It reads terraform.tfvars, its like and the environment again for a
// saved plan, and refuses one that has other values unless a flag gives those too. Earlier ones refuse the flag.
func (t *terraform) rereadsVariables() bool {
	var major, minor int
	_, _ = fmt.Sscanf(t.toolVersion, "%d.%d", &major, &minor) // One that is not known counts as old.
	return t.tool == Tofu && (major > 1 || major == 1 && minor >= 11)
}

// overridesVariables reports whether a plan's flags could have its apply refused.
func (t *terraform) overridesVariables(sh Shell, args []string) bool {
	return t.rereadsVariables() && slices.ContainsFunc(Flags(AllArgs(sh, "plan", args)), func(f Flag) bool { return IsVariableFlag(f.Name) })
}

// givenValues returns the values that a plan's apply must be given again. The flags would not do: their files may be
// gone or different by then, and Terragrunt adds its own. Defaults are left out, since JSON could change their types.
func (t *terraform) givenValues(sh Shell, args []string, doc planJSON) Values {
	if !t.rereadsVariables() {
		return nil
	}
	assigned := map[string]bool{}
	t.assignments(sh, AllArgs(sh, "plan", args), func(name string, _ []string) { assigned[name] = true })
	values := Values{}
	for name, declared := range doc.Configuration.RootModule.Variables {
		value := doc.Variables[name].Value
		isDefault := bytes.Equal(value, declared.Default) || string(value) == "null"
		if value != nil && !declared.Ephemeral && (assigned[name] || !isDefault) {
			values[name] = value
		}
	}
	return values
}

// assignments calls add for each value that the environment, a variable file or a flag gives a variable.
func (t *terraform) assignments(sh Shell, args []string, add func(name string, literals []string)) {
	assign := func(text string) {
		name, raw, _ := strings.Cut(text, "=")
		add(name, rawLiterals(raw))
	}
	for _, entry := range sh.Environ() {
		if text, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			assign(text)
		}
	}
	files := autoVarFiles(t.dir(sh))
	for _, f := range Flags(args) {
		switch f.Name {
		case "var":
			assign(f.Value)
		case "var-file":
			files = append(files, f.Value)
		}
	}
	for _, file := range files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(t.dir(sh), file)
		}
		readVarFile(file, add)
	}
}

func autoVarFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".json"); name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars") {
			files = append(files, entry.Name())
		}
	}
	return files
}

func readVarFile(file string, add func(name string, literals []string)) {
	src, _ := readSmallFile(file)
	if strings.HasSuffix(file, ".json") {
		for name, value := range jsonObject(src) {
			add(name, jsonLiterals(value))
		}
		return
	}
	for _, item := range hclItems(scan(src)) {
		add(string(item[0].Bytes), hclLiterals(item[1:]))
	}
}
