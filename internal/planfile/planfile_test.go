package planfile

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func saved(t *testing.T) (path string, plan *Plan) {
	path, plan = filepath.Join(t.TempDir(), "plan"), &Plan{Output: "two\nlines", Root: Root{Args: []string{"-var=a=1"}}, Bundle: []byte("\n\x00bundle\n")}
	must.Do(Write(path, plan))
	return path, plan
}

func zipOf(name string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	must.Get(w.Create(name))
	must.Do(w.Close())
	return b.String()
}

func TestAPlanComesBackAsItWas(t *testing.T) {
	path, plan := saved(t)
	verify.Equal(t, must.Get(Read(path)), plan)
	verify.Equal(t, must.Get(os.Stat(path)).Mode(), 0o600)
	verify.Equal(t, len(must.Get(os.ReadDir(filepath.Dir(path)))), 1)
}

func TestEachWrongFileHasItsOwnMessage(t *testing.T) {
	path, _ := saved(t)
	good := string(must.Get(os.ReadFile(path)))
	for text, want := range map[string]string{
		good[:len(good)-1]:                     "is cut short",
		good[:20]:                              "is cut short",
		good + "\n":                            "has been changed",
		strings.Replace(good, "a=1", "a=2", 1): "has been changed",
		strings.Replace(good, "bundle", "bungle", 1):  "has been changed",
		strings.ReplaceAll(good, "\n", "\r\n"):        "has been changed",
		strings.Replace(good, "plan 1", "plan 2", 1):  "format 2, from another version",
		strings.Replace(good, "plan 1", "plan is", 1): "has been changed",
		zipOf("tfplan"):  "is a plan of Terraform or OpenTofu itself",
		zipOf("main.py"): "is not a plan file",
		"":               "is not a plan file",
	} {
		must.Do(os.WriteFile(path, []byte(text), 0o600))
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyAPlanIsOverwritten(t *testing.T) {
	path, _ := saved(t)
	t.Chdir(filepath.Dir(path))
	for name, text := range map[string]string{"stock": zipOf("tfplan"), "empty": "", "notes": "mine", "lambda.zip": zipOf("main.py")} {
		must.Do(os.WriteFile(name, []byte(text), 0o600))
	}
	must.Do(os.Symlink("plan", "link"))
	for name, allowed := range map[string]bool{
		"plan": true, "stock": true, "empty": true, "new.tfplan": true,
		"notes": false, "lambda.zip": false, "link": false, ".": false, "absent/plan": false,
		"plan.tf": false, "plan.tofu.json": false, "a.auto.tfvars": false, "terraform.tfstate": false, "stategraph.json": false,
	} {
		if err := CheckTarget(name); (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}
