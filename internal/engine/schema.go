package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stategraph/internal/tfstate"
)

const (
	// builtInProvider has terraform_data and terraform_remote_state, whose schemas mark nothing.
	builtInProvider = "terraform.io/builtin/terraform"
	// maxSchemas bounds a Schemas. One of the largest providers takes a few hundred kilobytes there.
	maxSchemas = 256
)

// resourceKind is a mode and a type.
type resourceKind struct{ mode, name string }

// ProviderSchema holds the sensitive paths of every kind of resource that a provider has.
type ProviderSchema map[resourceKind][]tfstate.Path

// Schemas remembers what providers call sensitive, since asking a large one takes seconds. The zero value is ready,
// and it is safe for concurrent use.
type Schemas struct {
	mu    sync.Mutex
	known map[schemaKey]ProviderSchema
}

// schemaKey has a repository, since each can bring a provider of its own under any name.
type schemaKey struct{ repository, release string }

// Sensitive returns the Schema of [tfstate.Hints] for a state. It fails unless it knows every resource's schema.
func (s *Schemas) Sensitive(ctx context.Context, sh Shell, e Inspectable, repository string, f *tfstate.File) (func(*tfstate.Resource) []tfstate.Path, error) {
	var (
		releases = e.ProviderReleases(sh)
		schemas  = s.recall(repository, releases)
		asked    bool
	)
	for n := range f.Resources {
		r := &f.Resources[n]
		provider := providerOf(r)
		if provider == builtInProvider || len(r.Instances) == 0 {
			continue
		}
		if schemas[provider] == nil && !asked {
			var err error
			if schemas, err = e.ProviderSchemas(ctx, sh); err != nil {
				return nil, err
			}
			asked = true
			s.remember(repository, releases, schemas)
		}
		if _, known := schemas[provider][resourceKind{r.Mode, r.Type}]; !known {
			return nil, fmt.Errorf("no installed provider %s describes %s", provider, r.Type)
		}
	}
	return func(r *tfstate.Resource) []tfstate.Path { return schemas[providerOf(r)][resourceKind{r.Mode, r.Type}] }, nil
}

func (s *Schemas) recall(repository string, releases map[string]string) map[string]ProviderSchema {
	s.mu.Lock()
	defer s.mu.Unlock()
	schemas := map[string]ProviderSchema{}
	for provider, release := range releases {
		schemas[provider] = s.known[schemaKey{repository, release}]
	}
	return schemas
}

func (s *Schemas) remember(repository string, releases map[string]string, schemas map[string]ProviderSchema) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil || len(s.known) >= maxSchemas {
		s.known = map[schemaKey]ProviderSchema{}
	}
	for provider, release := range releases {
		s.known[schemaKey{repository, release}] = schemas[provider]
	}
}

// providerOf takes the address out of a text such as module.a.provider["HOST/NAMESPACE/TYPE"].alias.
func providerOf(r *tfstate.Resource) string {
	_, rest, _ := strings.Cut(r.Provider, `provider["`)
	address, _, _ := strings.Cut(rest, `"`)
	return address
}

func (t *terraform) ProviderReleases(sh Shell) map[string]string {
	lock, _ := readSmallFile(filepath.Join(t.dir(sh), lockFile)) // Without it, no schema is remembered.
	releases := map[string]string{}
	for _, block := range hclItems(scan(lock)) {
		if labels := hclLiterals(block); string(block[0].Bytes) == "provider" {
			releases[labels[0]] = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", labels)))
		}
	}
	return releases
}

func (t *terraform) ProviderSchemas(ctx context.Context, sh Shell) (schemas map[string]ProviderSchema, err error) {
	ask := t.command("providers", "schema", "-json")
	ask.Label, ask.Quiet = ask.Label+" schema", true
	ask.Read = func(stdout *os.File) (err error) {
		schemas, err = readSchemas(stdout)
		return err
	}
	_, err = sh.Run(ctx, ask)
	return schemas, err
}

// schemaNode is the little that is needed of a resource, a block, an attribute or a nested type.
type schemaNode struct {
	Sensitive  bool                  `json:"sensitive"`
	Nesting    string                `json:"nesting_mode"`
	Block      *schemaNode           `json:"block"`
	NestedType *schemaNode           `json:"nested_type"`
	Attributes map[string]schemaNode `json:"attributes"`
	BlockTypes map[string]schemaNode `json:"block_types"`
}

// sensitive appends the sensitive paths of a node that stands at a path.
func (n *schemaNode) sensitive(paths []tfstate.Path, at tfstate.Path) []tfstate.Path {
	switch {
	case n == nil:
		return paths
	case n.Sensitive:
		return append(paths, at)
	case n.Nesting == "list" || n.Nesting == "set" || n.Nesting == "map":
		at = slices.Concat(at, tfstate.Path{tfstate.Any})
	}
	for _, members := range []map[string]schemaNode{n.Attributes, n.BlockTypes} {
		for name, member := range members {
			paths = member.sensitive(paths, slices.Concat(at, tfstate.Path{name}))
		}
	}
	return n.NestedType.sensitive(n.Block.sensitive(paths, at), at)
}

func readSchemas(r io.Reader) (map[string]ProviderSchema, error) {
	var doc struct {
		Providers map[string]struct {
			Resources   map[string]schemaNode `json:"resource_schemas"`
			DataSources map[string]schemaNode `json:"data_source_schemas"`
		} `json:"provider_schemas"`
	}
	if json.NewDecoder(jsonIn(r)).Decode(&doc) != nil {
		return nil, errors.New("it is not a schema in JSON")
	}
	schemas := map[string]ProviderSchema{}
	for address, provider := range doc.Providers {
		schemas[address] = ProviderSchema{}
		for mode, kinds := range map[string]map[string]schemaNode{tfstate.Managed: provider.Resources, tfstate.Data: provider.DataSources} {
			for name, node := range kinds {
				schemas[address][resourceKind{mode, name}] = node.sensitive(nil, nil)
			}
		}
	}
	return schemas, nil
}
