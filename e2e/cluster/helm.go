//go:build system && linux

package cluster

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Helm runs helm as the cluster's admin, and ends the test if it fails.
func (c *Cluster) Helm(t testing.TB, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "helm", args...)
	// Nothing of the user's own may lead helm to another cluster.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.dir, "KUBECONFIG=" + c.path("kubeconfig")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("helm %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}
