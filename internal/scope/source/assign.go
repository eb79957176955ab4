package source

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/mattn/go-shellwords"

	"stategraph/internal/diag"
)

// assignment is a value for a variable: an expression from a file, or else text from a flag or the environment.
type assignment struct {
	expr hcl.Expression
	text string // also the expression's source
	// given is true if it is in no diff.
	given bool
}

// assignments holds the last value that each variable is given, by name.
type assignments struct {
	values map[string]assignment
	// unproven says why any variable may have another value, if one may.
	unproven string
}

// readAssignments reads the sources of values in the engine's order.
func (l *loader) readAssignments() *assignments {
	a := &assignments{values: map[string]assignment{}}
	for _, entry := range l.in.Environ {
		if rest, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			a.assign(rest)
		}
	}
	entries, _ := l.disk.list(".")
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if l.disk.exists(name) {
			l.readVarFile(a, name)
		}
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") {
			l.readVarFile(a, name)
		}
	}
	for args := l.planArguments(a); len(args) > 0; args = args[1:] {
		flag, value, joined := strings.Cut(args[0], "=")
		if strings.HasPrefix(flag, "--") {
			flag = flag[1:]
		}
		if flag != "-var" && flag != "-var-file" {
			continue
		}
		if !joined && len(args) > 1 {
			args = args[1:]
			value = args[0]
		}
		if flag == "-var" {
			a.assign(value)
		} else {
			l.readVarFile(a, l.disk.shorten(value))
		}
	}
	return a
}

// planArguments puts those from the environment first, as the engine does.
func (l *loader) planArguments(a *assignments) []string {
	var args []string
	for _, name := range []string{"TF_CLI_ARGS_plan", "TF_CLI_ARGS"} {
		words, err := shellwords.Parse(l.getenv(name))
		if err != nil {
			a.unproven = name + " cannot be split into arguments"
		}
		args = append(args, words...)
	}
	return append(args, l.in.Args...)
}

func (a *assignments) assign(pair string) {
	if name, text, ok := strings.Cut(pair, "="); ok {
		a.values[name] = assignment{text: text, given: true}
	}
}

func (l *loader) readVarFile(a *assignments, name string) {
	l.disk.visit(name)
	src, err := l.disk.read(name, maxSourceBytes)
	switch {
	case err == nil:
	case l.in.Host && isAbsent(err):
		l.unreadable(name, err)
		return
	default:
		a.unproven = fmt.Sprintf("the variable file %s cannot be read: %v", diag.Quote(name), cause(err))
		return
	}
	f := &file{name: name, src: src}
	attrs, diags := parseVarFile(f)
	if !isPastLimit(diags) {
		for _, d := range diags {
			d.Detail = "mend it, so that the file only gives values to variables" // HCL's detail may quote a secret.
		}
	}
	l.syntaxErrors(f, 0, diags)
	given := !l.isInTree(name)
	for name, attr := range attrs {
		a.values[name] = assignment{expr: attr.Expr, text: string(attr.Expr.Range().SliceBytes(src)), given: given}
	}
}

func parseVarFile(f *file) (hcl.Attributes, hcl.Diagnostics) {
	if !f.isJSON() {
		body, diags := parseBody(f.src)
		if diags.HasErrors() {
			return nil, diags
		}
		return body.JustAttributes()
	}
	if diags := checkJSONDepth(f.src); diags != nil {
		return nil, diags
	}
	syntax, diags := hcljson.Parse(f.src, "")
	if diags.HasErrors() {
		return nil, diags
	}
	return syntax.Body.JustAttributes()
}

// isInTree reports whether a file is in the root module's repository. Outside any, every relative name is.
func (l *loader) isInTree(name string) bool {
	located, _ := l.disk.locate(name)
	if !l.in.Host || holds(l.disk.dir, located) {
		return true
	}
	for dir := l.disk.realDir; dir != "."; dir = path.Dir(dir) {
		if _, err := l.disk.stat(path.Join("/", dir, ".git")); err == nil {
			return holds(dir, located)
		}
	}
	return !path.IsAbs(name)
}
