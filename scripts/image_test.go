package scripts_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
)

func TestTheImageHasTheOpenTofuThatIsTested(t *testing.T) {
	if want := "ARG TOFU_VERSION=" + pinned(t, "tofu_version") + "\n"; !strings.Contains(string(must.Get(os.ReadFile("../Dockerfile"))), want) {
		t.Errorf("the Dockerfile lacks %q", want)
	}
}

func TestTheImagesContextHoldsEveryPackage(t *testing.T) {
	rules := strings.Split(string(must.Get(os.ReadFile("../.dockerignore"))), "\n")
	for pkg := range strings.FieldsSeq(string(must.Get(exec.Command("go", "list", "-deps", "stategraph/cmd/stategraph").Output()))) {
		if path := strings.Split(pkg, "/"); path[0] == "stategraph" && !slices.Contains(rules, "!"+path[1]) {
			t.Errorf(".dockerignore leaves out %s", pkg)
		}
	}
}
