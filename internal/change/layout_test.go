package change

import (
	"maps"
	"slices"
	"testing"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/testkit/must"
)

// texts is a tree whose files' ids are their contents.
type texts map[string]string

func (t texts) Files() (files []dirspace.File) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		files = append(files, dirspace.File{Path: name, ID: t[name], Link: t[name] == "../link"})
	}
	return files
}

func (t texts) Read(files []dirspace.File) (contents [][]byte, _ error) {
	for _, f := range files {
		contents = append(contents, []byte(t[f.Path]))
	}
	return contents, nil
}

func TestCommitsShareACatalogOnlyIfItRestsOnTheirPathsAlone(t *testing.T) {
	a := &analysis{Analyzer: NewAnalyzer(nil, nil)}
	catalog := func(yaml string, tree texts) *dirspace.Catalog {
		cfg := configFile{must.Get(config.Compose(config.Layers{Own: &config.File{Name: "config.yml", Data: []byte(yaml)}})), yaml}
		opts := dirspace.Options{Cache: a.index}
		must.Get(dirspace.Discover(cfg.Config, tree, opts)) // The indexer's cache must not stand in for the contents.
		return must.Get(a.catalogOfLayout(catalogKey{commit: tree["a/main.tf"], config: yaml}, cfg, tree, opts))
	}

	first := catalog("{}", texts{"a/main.tf": "# one"})
	if first == nil || catalog("{}", texts{"a/main.tf": "# two"}) != first {
		t.Error("an edit got a catalog of its own")
	}
	for name, other := range map[string]*dirspace.Catalog{
		"a new file":     catalog("{}", texts{"a/main.tf": "# one", "b/main.tf": "# one"}),
		"a moved file":   catalog("{}", texts{"b/main.tf": "# one"}),
		"a link":         catalog("{}", texts{"a/main.tf": "../link"}),
		"another config": catalog("parallel_runs: 1", texts{"a/main.tf": "# one"}),
	} {
		if other == first {
			t.Errorf("%s shares the catalog", name)
		}
	}
	for _, yaml := range []string{"indexer: {enabled: true}", "engine: {name: terragrunt}"} {
		if catalog(yaml, texts{"a/terragrunt.hcl": `dependency "b" { config_path = "../b" }`, "b/terragrunt.hcl": "# b"}) != nil {
			t.Errorf("with %q, a catalog was made without reading the files", yaml)
		}
	}
}
