package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
)

const schemaJSON = `A warning comes first.
{"provider_schemas": {"example.com/acme/cloud": {
	"data_source_schemas": {"cloud_db": {"block": {"attributes": {"read": {"sensitive": true}}}}},
	"resource_schemas": {"cloud_db": {"block": {
		"attributes": {
			"name": {"type": ["list", "string"]},
			"pin": {"sensitive": true},
			"whole": {"sensitive": true, "nested_type": {"nesting_mode": "list", "attributes": {"a": {}}}},
			"users": {"nested_type": {"nesting_mode": "map", "attributes": {
				"login": {"nested_type": {"nesting_mode": "single", "attributes": {"pin": {"sensitive": true}, "name": {}}}}}}}},
		"block_types": {"replica": {"nesting_mode": "set", "block": {"block_types": {
			"auth": {"nesting_mode": "single", "block": {"attributes": {"pin": {"sensitive": true}}}}}}}}}}}}}}`

// describing is a Shell whose engine prints schemaJSON, and counts how often.
type describing struct {
	place
	runs *int
}

func (d describing) Run(_ context.Context, c Command) (string, error) {
	*d.runs++
	stdout := must.Get(os.Open(filepath.Join(d.dir, "schema.json")))
	defer stdout.Close()
	return "", c.Read(stdout)
}

func TestSchemasAreReadOncePerReleaseAndRepository(t *testing.T) {
	var (
		schemas Schemas
		runs    int
	)
	const cloud = "example.com/acme/cloud"
	sensitive := func(repository, version, provider, mode, kind string) (paths []string, err error) {
		lock := fmt.Sprintf("# Maintained by init.\n\nprovider %q {\n  version = %q\n  hashes = [\n    \"h1:a\",\n  ]\n}\n", cloud, version)
		sh := describing{place{dir: tree(t, map[string]string{"schema.json": schemaJSON, lockFile: lock})}, &runs}
		f := &tfstate.File{Resources: []tfstate.Resource{
			{Mode: mode, Type: kind, Provider: `module.a.provider["` + provider + `"].alias`, Instances: make([]tfstate.Instance, 1)},
		}}
		schema, err := schemas.Sensitive(t.Context(), sh, &terraform{}, repository, f)
		if err != nil {
			return nil, err
		}
		for _, path := range schema(&f.Resources[0]) {
			paths = append(paths, strings.Join(path, "."))
		}
		return slices.Sorted(slices.Values(paths)), nil
	}

	verify.Equal(t, must.Get(sensitive("a", "1.0.0", builtInProvider, tfstate.Managed, "terraform_data")), nil)
	verify.Equal(t, runs, 0)
	verify.Equal(t, must.Get(sensitive("a", "1.0.0", cloud, tfstate.Managed, "cloud_db")), []string{"pin", "replica.*.auth.pin", "users.*.login.pin", "whole"})
	verify.Equal(t, must.Get(sensitive("a", "1.0.0", cloud, tfstate.Data, "cloud_db")), []string{"read"})
	verify.Equal(t, runs, 1)
	must.Get(sensitive("a", "1.0.1", cloud, tfstate.Data, "cloud_db"))
	must.Get(sensitive("b", "1.0.0", cloud, tfstate.Data, "cloud_db"))
	verify.Equal(t, runs, 3)

	for provider, kind := range map[string]string{cloud: "cloud_queue", "example.com/acme/other": "cloud_db"} {
		if _, err := sensitive("a", "1.0.0", provider, tfstate.Managed, kind); err == nil {
			t.Errorf("%s of %s has no schema, and was taken to have no secrets", kind, provider)
		}
	}
}
