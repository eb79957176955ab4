package charts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestTheManualsValuesRender(t *testing.T) {
	page := must.Get(os.ReadFile("../docs/kubernetes.md"))
	args := []string{"template", name, chart}
	blocks := regexp.MustCompile("(?s)```yml\n(.*?) *```").FindAllSubmatch(page, -1)
	verify.Equal(t, len(blocks) > 0, true)
	for i, block := range blocks {
		file := filepath.Join(t.TempDir(), fmt.Sprint(i, ".yaml"))
		must.Do(os.WriteFile(file, block[1], 0o600))
		args = append(args, "--values", file)
	}
	if _, err := helm(args...); err != nil {
		t.Error(err)
	}
}
