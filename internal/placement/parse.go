package placement

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"stategraph/internal/diag"
	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
)

// A name ends up in identity tokens, which cloud policies match as text.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// Parse reads a bindings file, and reports all of its mistakes at once.
func Parse(file string, data []byte) (Bindings, error) {
	var (
		root, more yaml.Node
		b          Bindings
	)
	decoder := yaml.NewDecoder(strings.NewReader(text(data)))
	switch err := decoder.Decode(&root); {
	case errors.Is(err, io.EOF):
		return b, nil
	case err != nil:
		return b, fmt.Errorf("%s: %w", file, err)
	case !errors.Is(decoder.Decode(&more), io.EOF) && !isBlank(&more):
		return b, fmt.Errorf("%s holds more than one YAML document; join them", file)
	}
	// Decoding first lets the library refuse alias bombs and cycles before the checker follows any.
	if err := root.Decode(&b); err != nil {
		return Bindings{}, fmt.Errorf("%s: %w", file, err)
	}
	c := &checker{file: file, places: map[string]*yaml.Node{}}
	c.shape("", root.Content[0], reflect.TypeFor[Bindings]())
	c.bindings(b)
	if len(c.mistakes) > 0 {
		return Bindings{}, c.mistakes.Sorted()
	}
	return b, nil
}

func isBlank(document *yaml.Node) bool {
	return len(document.Content) == 1 && document.Content[0].Tag == "!!null"
}

type checker struct {
	file string
	// places holds the key of each path, such as ".pools.vpc.allow[0]".
	places   map[string]*yaml.Node
	mistakes diag.List
}

func (c *checker) require(ok bool, path, mistake string) {
	if ok {
		return
	}
	pos := diag.Pos{File: c.file}
	if n := c.places[path]; n != nil {
		pos.Line, pos.Column = n.Line, n.Column
	}
	c.mistakes = append(c.mistakes, diag.Errorf(pos, "%s %s", strings.TrimPrefix(path, "."), mistake))
}

// shape finds unknown keys, which would otherwise widen a rule without a word.
func (c *checker) shape(path string, n *yaml.Node, t reflect.Type) {
	switch {
	case n.Kind == yaml.AliasNode:
		c.shape(path, n.Alias, t)
	case n.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice:
		for i, item := range n.Content {
			at := fmt.Sprintf("%s[%d]", path, i)
			c.places[at] = item
			c.shape(at, item, t.Elem())
		}
	case n.Kind == yaml.SequenceNode: // several merges
		for _, item := range n.Content {
			c.shape(path, item, t)
		}
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			c.entry(path, pair[0], pair[1], t)
		}
	}
}

func (c *checker) entry(path string, key, value *yaml.Node, in reflect.Type) {
	at := path + "." + key.Value
	c.places[at] = key
	switch {
	case key.Tag == "!!merge":
		c.shape(path, value, in)
	case in.Kind() == reflect.Map:
		c.shape(at, value, in.Elem())
	default:
		fields := map[string]reflect.Type{}
		for f := range in.Fields() {
			fields[f.Tag.Get("yaml")] = f.Type
		}
		delete(fields, "-")
		t, known := fields[key.Value]
		if !known {
			names := slices.Sorted(maps.Keys(fields))
			hint := diag.DidYouMean(key.Value, names)
			if hint == "" {
				hint = "the keys here are " + strings.Join(names, ", ")
			}
			c.require(false, at, "is not a known key; "+hint)
			return
		}
		c.shape(at, value, t)
		// Left out, a rule's list matches everything. One that was emptied must not.
		if in == reflect.TypeFor[Rule]() && t.Kind() == reflect.Slice && value.Kind != yaml.AliasNode {
			c.require(len(value.Content) > 0, at, "is empty; list what is allowed")
		}
	}
}

func (c *checker) bindings(b Bindings) {
	const nameRule = "must be named with up to 63 letters, digits, dots, dashes and underscores"
	for name, pool := range b.Pools {
		at := ".pools." + name
		c.require(validName.MatchString(name), at, nameRule)
		c.require(len(named(pool.TokenEnv, pool.TokenFile, pool.PodTemplate)) == 1, at, "needs one of token_env, token_file and pod_template")
		c.require(c.places[at+".max_jobs"] == nil || pool.MaxJobs > 0 && pool.PodTemplate != "", at+".max_jobs", "must be 1 or more, in a pool with a pod_template")
		c.tenant(at, pool.Tenant)
		c.rules(at, pool.Allow)
	}
	c.defaults(b.Pools)
	for name, env := range b.Environments {
		at := ".environments." + name
		c.require(validName.MatchString(name), at, nameRule)
		pool, known := b.Pools[env.Pool]
		// One that was emptied would let every pool see the secrets.
		c.require(known || env.Pool == "" && c.places[at+".pool"] == nil, at+".pool", "names no pool of this file")
		c.require(!known || pool.Tenant.String() == env.Tenant.String(), at+".pool",
			fmt.Sprintf("names a pool of the tenant %s, but the environment belongs to %s; give both the same tenant", pool.Tenant, env.Tenant))
		for key, file := range map[string]string{".pod_template": env.PodTemplate, ".apply_pod_template": env.ApplyPodTemplate} {
			// One that was emptied would give the runs another service account.
			c.require(file != "" || c.places[at+key] == nil, at+key, "is empty; name a file, or leave the key out")
			c.require(file == "" || !known || pool.PodTemplate != "", at+key, "is of no use in a pool with a token; give the pool a pod_template, or remove this")
		}
		c.tenant(at, env.Tenant)
		for variable := range env.Variables {
			c.require(validVariable.MatchString(variable), at+".variables."+variable, "is not a variable's name; use letters, digits and underscores")
		}
		c.rules(at, env.Allow)
	}
}

func (c *checker) tenant(of string, name TenantName) {
	// One that was emptied would pass to the operator.
	c.require(tenant.IsName(string(name)) || name == "" && c.places[of+".tenant"] == nil, of+".tenant",
		"must be a tenant's name, as `stategraph tenants list` gives it; leave the key out for the operator's")
}

func (c *checker) defaults(pools map[string]Pool) {
	taken := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		if !pools[name].Default {
			continue
		}
		at, of := ".pools."+name+".default", pools[name].Tenant.String()
		c.require(of != tenant.OperatorName, at,
			"is for another tenant's pool: the operator's default is the built-in worker and those with STATEGRAPH_WORKER_TOKEN; set tenant, or remove it")
		c.require(taken[of] == "", at, fmt.Sprintf("is also set on %s, and the tenant %s can have only one; remove it from either", taken[of], of))
		taken[of] = name
	}
}

func (c *checker) rules(of string, rules Rules) {
	c.require(len(rules) > 0, of, "needs allow, with at least one rule such as {repos: [acme/infra]}")
	for i, r := range rules {
		at := fmt.Sprintf("%s.allow[%d]", of, i)
		c.require(len(r.Repos) > 0 || c.places[at+".repos"] != nil, at, "needs repos")
		for key, patterns := range map[string][]string{"repos": r.Repos, "dirs": r.Dirs, "branches": r.Branches} {
			for j, pattern := range patterns {
				c.require(pattern != "" && doublestar.ValidatePattern(pattern), fmt.Sprintf("%s.%s[%d]", at, key, j), "is not a valid pattern")
			}
		}
		for j, kind := range r.Runs {
			c.require(kind == protocol.Plan || kind == protocol.Apply, fmt.Sprintf("%s.runs[%d]", at, j), "must be plan or apply")
		}
	}
}
