package scoped

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAnApplyIsGivenThePlansVariablesInTheirOrder(t *testing.T) {
	dir := t.TempDir()
	must.Do(os.WriteFile(filepath.Join(dir, "prod.tfvars"), nil, 0o600))
	planned := strings.Fields("-var-file=prod.tfvars -var a=1 -var-file=gone.tfvars")
	verify.Equal(t, withPlanned(dir, planned, strings.Fields("-parallelism=2 -var-file prod.tfvars -var=pass=x")),
		strings.Fields("-var-file=prod.tfvars -var a=1 -parallelism=2 -var=pass=x"))
}

func TestOnlyRecentOpenTofuRereadsVariables(t *testing.T) {
	for version, want := range map[string]bool{"1.10.7": false, "1.11.0-rc1": true, "1.12.1": true, "2.0.0": true, "": false} {
		verify.Equal(t, rereadsVariables(protocol.Engine{TFName: engine.Tofu, TFVersion: version}), want)
	}
	verify.Equal(t, rereadsVariables(protocol.Engine{TFName: engine.Terraform, TFVersion: "1.11.4"}), false)
}
