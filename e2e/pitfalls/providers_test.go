//go:build system

package pitfalls

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

const (
	lockFile = ".terraform.lock.hcl"

	needsLocal = `terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
`
	needsToy = `terraform {
  required_providers {
    toy = { source = "example.com/test/toy" }
  }
}
`
)

var buildToy = stage.Program("testdata/provider")

// toyMirror returns a filesystem mirror with some releases of the provider in testdata.
func toyMirror(t *testing.T, versions ...string) string {
	t.Helper()
	mirror := t.TempDir()
	for _, version := range versions {
		publish(t, mirror, "example.com/test/toy", version)
	}
	return mirror
}

// publish adds a release of that provider to a mirror.
func publish(t *testing.T, mirror, source, version string) {
	t.Helper()
	dir := filepath.Join(mirror, source, version, runtime.GOOS+"_"+runtime.GOARCH)
	must.Do(os.MkdirAll(dir, 0o755))
	must.Do(os.Link(buildToy(t), filepath.Join(dir, fmt.Sprintf("terraform-provider-%s_v%s", filepath.Base(source), version))))
}

// lock writes the root's lock file, with the newest providers.
func (r *root) lock() {
	r.T.Helper()
	r.Run(r.engine, "init", "-backend=false", "-upgrade")
	must.Do(os.RemoveAll(r.Path(".terraform")))
}
