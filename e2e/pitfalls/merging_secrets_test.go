//go:build system

package pitfalls

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestSensitiveMarksSurviveAndPlansAreSecrets(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, block("secret", `input = sensitive("hunter2")`)+block("reader", `input = [terraform_data.secret.id, "v1"]`)+bystander)
		r.Apply()
		marks := r.stored().rows["secret"].Sensitive
		verify.Equal(t, len(marks) > 0, true)

		s := r.stock()
		s.Write(stateFile, strings.ReplaceAll(s.Read(stateFile), `"sensitive_attributes"`, `"dropped"`))
		s.plan("-out=tfplan").does("update secret")
		stage.Matches(t, s.do("show", "-json", "tfplan"), "hunter2")

		r.edit("v1", "v2")
		p := r.plan().does("update reader").reads("secret")
		verify.Equal(t, must.Get(os.Stat(p.file)).Mode(), fs.FileMode(0o600))
		verify.Equal(t, strings.Contains(p.text+r.SG("tf", "show", "--json", p.file)+p.apply(), "hunter2"), false)
		verify.Equal(t, r.stored().rows["secret"].Sensitive, marks)
		r.settled()
	})
}

// Later versions of Terraform add identity_schema_version to each row, and OpenTofu drops what it does not know.
func TestFieldsOfAnotherEngineSurviveOutsideTheScope(t *testing.T) {
	r := newRoot(t, "tofu", block("context")+block("reader", `input = [terraform_data.context.id, "v1"]`)+bystander)
	const field = `"from_another_engine"`
	s := r.stock()
	s.apply()
	s.Write(stateFile, strings.ReplaceAll(s.Read(stateFile), `"schema_version"`, field+`:0,"schema_version"`))
	r.adopt(s.Read(stateFile))

	s.Edit("main.tf", "v1", "v2")
	s.apply("-target=terraform_data.reader")
	verify.Equal(t, strings.Count(s.Read(stateFile), field), 0)

	r.edit("v1", "v2")
	r.plan().does("update reader").reads("context").apply()
	verify.Equal(t, strings.Count(r.export(), field), 2)
}

func TestStateEncryptionIsRefused(t *testing.T) {
	const encryption = `
key_provider "pbkdf2" "key" { passphrase = "long enough for OpenTofu" }
method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
state { method = method.aes_gcm.method }
`
	r := applied(t, block("a"))
	r.with("TF_ENCRYPTION="+encryption).Refuses("encrypts its state.*remove .*TF_ENCRYPTION", "plan")
	r.Write("encryption.tf", "terraform {\n  encryption {"+encryption+"}\n}\n")

	r.stock().fails("unencrypted payload", "plan")

	r.Refuses("encrypts its state.*remove the encryption block", "plan")
}
