package scoped

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestOutputsAreWorkedOutWithThePlansVariablesInTheirOrder(t *testing.T) {
	dir := t.TempDir()
	must.Do(os.WriteFile(filepath.Join(dir, "prod.tfvars"), nil, 0o600))
	planned := strings.Fields("-var-file=prod.tfvars -var a=1 -var-file=gone.tfvars")
	verify.Equal(t, withPlanned(dir, planned, strings.Fields("-parallelism=2 -var-file prod.tfvars -var=pass=x")),
		strings.Fields("-var-file=prod.tfvars -var a=1 -parallelism=2 -var=pass=x"))
}
