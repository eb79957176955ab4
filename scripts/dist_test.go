//go:build soak

package scripts_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// output runs a command in a directory, and ends the test if it fails.
func output(t *testing.T, dir string, env []string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, stage.Environ(env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, out)
	}
	return string(out)
}

// A release is built with -trimpath and without cgo, so it shares no build cache with the other tests.
func TestDist(t *testing.T) {
	const version = "1.2.3-rc.1"
	var (
		env            = []string{"VERSION=v" + version, "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH}
		folder         = "stategraph_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH
		archive, chart = folder + ".tar.gz", "stategraph-" + version + ".tgz"
		dist           = t.TempDir()
	)
	output(t, ".", env, "./dist", dist)
	sums := string(must.Get(os.ReadFile(filepath.Join(dist, "SHA256SUMS"))))

	t.Run("the sums are right", func(t *testing.T) {
		var want strings.Builder
		for _, file := range []string{chart, archive} {
			fmt.Fprintf(&want, "%x  %s\n", sha256.Sum256(must.Get(os.ReadFile(filepath.Join(dist, file)))), file)
		}
		verify.Equal(t, sums, want.String())
	})

	t.Run("another build gives the same bytes", func(t *testing.T) {
		again := t.TempDir()
		output(t, ".", append(env, "TZ=Asia/Tokyo"), "sh", "-c", `umask 077 && ./dist "$0"`, again)
		verify.Equal(t, string(must.Get(os.ReadFile(filepath.Join(again, "SHA256SUMS")))), sums)
	})

	t.Run("the chart names the image of its version", func(t *testing.T) {
		manifests := output(t, ".", nil, "helm", "template", filepath.Join(dist, chart), "--values", "../charts/testdata/trial.yaml")
		stage.Matches(t, manifests, `image: registry.example.com/stategraph:`+version+`\n`)
	})

	t.Run("the archive runs outside the checkout", func(t *testing.T) {
		home := t.TempDir()
		output(t, home, nil, "tar", "-xzf", filepath.Join(dist, archive))
		binary := filepath.Join(home, folder, "stategraph")
		verify.Equal(t, output(t, home, nil, binary, "version"), "stategraph version "+version+"\n")
		stage.Matches(t, output(t, home, nil, binary, "demo", "--once"), "Apply succeeded", "The demo has stopped")
	})
}
