package engine

import (
	"fmt"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
)

func TestBackendKeepsItsLocationAndNoCredential(t *testing.T) {
	const credentials = `"access_key": "hidden", "token": "hidden", "password": "hidden", "conn_str": "hidden", "assume_role": {"external_id": "hidden"}`
	for _, c := range []struct {
		backend, recorded string
		env               map[string]string
		// read is how a terraform_remote_state names it, if not as it is recorded.
		read string
	}{
		{backend: "s3", recorded: `"bucket": "b", "key": "k", "workspace_key_prefix": "p"`},
		{backend: "gcs", recorded: `"bucket": "b", "prefix": "p"`},
		{backend: "azurerm", recorded: `"storage_account_name": "s", "container_name": "c", "key": "k"`},
		{backend: "consul", recorded: `"path": "p"`},
		{backend: "cos", recorded: `"bucket": "b", "prefix": "p", "key": "k"`},
		{backend: "oss", recorded: `"bucket": "b", "prefix": "p", "key": "k"`},
		{backend: "kubernetes", recorded: `"namespace": "n", "secret_suffix": "s"`},
		{backend: "remote", recorded: `"hostname": "h", "organization": "o", "workspaces": {"name": null, "prefix": "p-"}`},
		{backend: "http", recorded: `"address": "https://me:hidden@example.com/api/v1/states/a%2Fb/backend?key=hidden"`},
		{
			backend: "http", recorded: `"address": null`, env: map[string]string{"TF_HTTP_ADDRESS": "https://me:hidden@example.com/s"},
			read: `"address": "https://example.com/s"`,
		},
		{
			backend: "cloud", recorded: `"organization": null, "workspaces": {"name": null, "tags": ["a"]}`, env: map[string]string{"TF_CLOUD_ORGANIZATION": "o"},
			read: `"organization": "o", "workspaces": {"name": "prod"}`,
		},
	} {
		dir := tree(t, map[string]string{
			".terraform/terraform.tfstate": fmt.Sprintf(`{"backend": {"type": %q, "config": {%s, %s}}}`, c.backend, c.recorded, credentials),
			".terraform/environment":       "prod",
		})
		got, file, err := (&terraform{}).Backend(place{dir: dir, env: c.env})
		must.Do(err)
		if c.read == "" {
			c.read = c.recorded
		}
		want := tfstate.Backend{Type: c.backend, Config: []byte("{" + c.read + "}"), Workspace: "prod"}.Locate("")
		location := got.Locate("")
		if location != want || want == "" || file != "" || strings.Contains(string(got.Config), "hidden") {
			t.Errorf("%s: %s is at %q, want %q and no credential", c.backend, got.Config, location, want)
		}
	}
}

func TestEncrypts(t *testing.T) {
	for _, c := range []struct {
		file, text, variable string
		want                 bool
	}{
		{file: "a.tf", text: "terraform {\n  # Why.\n  encryption {\n    state {}\n  }\n}\n", want: true},
		{file: "a.tofu.json", text: `{"terraform": {"encryption": {}}}`, want: true},
		{file: "a.tf.json", text: `{"terraform": [{}, {"encryption": {}}]}`, want: true},
		{file: "a.tf", variable: "state {}", want: true},
		{file: "a.tf", text: "terraform {\n  backend \"gcs\" {\n    encryption = 1\n  }\n}\nresource a b {\n  encryption {}\n}\n"},
	} {
		sh := place{dir: tree(t, map[string]string{c.file: c.text}), env: map[string]string{"TF_ENCRYPTION": c.variable}}
		verify.Equal(t, must.Get((&terraform{tool: Tofu}).Encrypts(sh)), c.want)
	}
}
