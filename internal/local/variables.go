package local

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
)

const (
	varFlag     = "-var="
	varFileFlag = "-var-file="
	varPrefix   = "TF_VAR_"
)

// Variables are the -var and -var-file arguments of a run, in order, since the last value wins.
type Variables []string

// Add appends an assignment, NAME=VALUE.
func (v *Variables) Add(assignment string) { *v = append(*v, varFlag+assignment) }

// AddFile appends a file, by its path from the root module.
func (v *Variables) AddFile(path string) { *v = append(*v, varFileFlag+path) }

// From returns the variables with their files named from an absolute path, so that any root module finds them.
func (v Variables) From(dir string) Variables {
	v = slices.Clone(v)
	for n, arg := range v {
		if path, isFile := strings.CutPrefix(arg, varFileFlag); isFile {
			v[n] = varFileFlag + Root{Dir: dir}.resolve(path)
		}
	}
	return v
}

// check quotes no assignment, which may be a secret.
func (v Variables) check(root Root) error {
	for _, arg := range v {
		if path, isFile := strings.CutPrefix(arg, varFileFlag); isFile {
			if info, err := os.Stat(root.resolve(path)); err != nil {
				return fmt.Errorf("--var-file: %w", err)
			} else if !info.Mode().IsRegular() {
				return fmt.Errorf("--var-file %q is not a plain file, and must be read more than once: save it as one", path)
			}
		} else if assigned(arg, varFlag) == "" {
			return errors.New("a --var is not of the form NAME=VALUE: write it so, in quotes if it has spaces")
		}
	}
	return nil
}

// assigned returns the name in PREFIXNAME=VALUE, or "" for a text of another form.
func assigned(text, prefix string) string {
	if rest, ok := strings.CutPrefix(text, prefix); ok {
		if name, _, ok := strings.Cut(rest, "="); ok {
			return name
		}
	}
	return ""
}

// stepArgs keeps a workflow from expanding the values.
func (v Variables) stepArgs() []string {
	args := make([]string, len(v))
	for i, arg := range v {
		args[i] = strings.ReplaceAll(arg, "$", "$$")
	}
	return args
}

// lasting leaves out the ephemeral values, which must be in no plan file.
func (v Variables) lasting(cfg *source.Config) Variables {
	return slices.DeleteFunc(slices.Clone(v), func(arg string) bool { return isEphemeral(cfg, assigned(arg, varFlag)) })
}

// mayBeEphemeral is false if any of them is sure to set a variable that a plan holds. A file can set any.
func (v Variables) mayBeEphemeral(cfg *source.Config) bool {
	return !slices.ContainsFunc(v.lasting(cfg), func(arg string) bool { return len(cfg.Ephemeral) == 0 || strings.HasPrefix(arg, varFlag) })
}

// forApply is what the engine must be told again. It takes a value that its plan holds only if that is the same, so a
// file cannot come without the arguments that override it.
func (v Variables) forApply(cfg *source.Config) Variables {
	if len(cfg.Ephemeral) == 0 {
		return nil
	}
	return v
}

func isEphemeral(cfg *source.Config, name string) bool { return slices.Contains(cfg.Ephemeral, name) }

func isVariable(entry string) bool { return strings.HasPrefix(entry, varPrefix) }

// isLasting reports an entry of the environment that sets one of the root's variables, other than an ephemeral one.
// A workflow also takes a name in capitals for the one in lower case.
func isLasting(cfg *source.Config, entry string) bool {
	name := assigned(entry, varPrefix)
	return name != "" && slices.ContainsFunc([]string{name, strings.ToLower(name)}, func(name string) bool {
		_, declared := cfg.Nodes[scope.Variable.Address(name)]
		return declared && !isEphemeral(cfg, name)
	})
}

// lastingEnviron is the part of an environment that a plan file holds.
func lastingEnviron(cfg *source.Config, environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool { return !isLasting(cfg, entry) })
}

// replaceVariables puts other TF_VAR_ entries in the place of those that drop reports.
func replaceVariables(environ, others []string, drop func(entry string) bool) []string {
	return append(slices.DeleteFunc(slices.Clone(environ), drop), others...)
}
