package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

// estate is a root module of unrelated terraform_data blocks in a git checkout, with its state on a server.
type estate struct {
	b *testing.B
	// home holds the checkout, the CLI's own directories, and the state as a file.
	home            string
	env             []string
	blocks, perFile int
}

func newEstate(b *testing.B, s graphServer, blocks, perFile int) estate {
	e := estate{b: b, home: b.TempDir(), env: slices.Concat(s.env, []string{"TF_CMD=tofu", "TF_CLI_CONFIG_FILE=" + os.DevNull}), blocks: blocks, perFile: perFile}
	must.Do(os.Mkdir(e.dir(), 0o755))
	e.write(nil)
	must.Do(os.WriteFile(e.stateFile(), e.state(), 0o600))
	e.time("git", "init")
	e.time(stage.Binary(b), "import", "tf", "--name", fmt.Sprint("blocks-", blocks, "-by-", perFile), "--assume-applied", e.stateFile())
	e.commit()
	return e
}

func (e estate) dir() string       { return filepath.Join(e.home, "root") }
func (e estate) cacheDir() string  { return filepath.Join(e.home, "cache") }
func (e estate) stateFile() string { return filepath.Join(e.home, "terraform.tfstate") }
func (e estate) planFile() string  { return filepath.Join(e.home, "plan") }

// write writes the blocks, with an addition to the inputs of some.
func (e estate) write(edits map[int]string) {
	for first := 0; first < e.blocks; first += e.perFile {
		var text []byte
		for i := first; i < min(first+e.perFile, e.blocks); i++ {
			text = fmt.Appendf(text, "resource \"terraform_data\" \"r%d\" {\n  input = \"value %[1]d%s\"\n}\n\n", i, edits[i])
		}
		must.Do(os.WriteFile(filepath.Join(e.dir(), fmt.Sprintf("from_%d.tf", first)), text, 0o644))
	}
}

// state is what an apply of the blocks would write, minutes later.
func (e estate) state() []byte {
	type object = map[string]any
	resources := make([]object, e.blocks)
	for i := range resources {
		value := object{"value": fmt.Sprint("value ", i), "type": "string"}
		resources[i] = object{
			"mode": "managed", "type": "terraform_data", "name": fmt.Sprint("r", i), "provider": `provider["terraform.io/builtin/terraform"]`,
			"instances": []object{{
				"schema_version": 0, "sensitive_attributes": []any{},
				"attributes": object{"id": uuid.New(), "input": value, "output": value, "triggers_replace": nil},
			}},
		}
	}
	return must.Get(json.Marshal(object{
		"version": 4, "terraform_version": "1.11.5", "serial": 1, "lineage": uuid.New(), "outputs": object{}, "resources": resources,
	}))
}

func (e estate) commit() {
	e.time("git", "add", ".")
	e.time("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "Add blocks")
}

// clone returns another person's checkout.
func (e estate) clone() estate {
	other := e
	other.home = e.b.TempDir()
	e.time("git", "clone", ".", other.dir())
	return other
}

// run returns all that a program printed.
func (e estate) run(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(e.b.Context(), program, args...)
	cmd.Dir, cmd.Env = e.dir(), slices.Concat(e.env, []string{"XDG_CACHE_HOME=" + e.cacheDir(), "XDG_STATE_HOME=" + filepath.Join(e.home, "state")})
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), args, err, out[max(0, len(out)-4096):])
	}
	return string(out), nil
}

// time runs a program that must succeed.
func (e estate) time(program string, args ...string) (time.Duration, string) {
	e.b.Helper()
	start := time.Now()
	out, err := e.run(program, args...)
	if err != nil {
		e.b.Fatal(err)
	}
	return time.Since(start), out
}
