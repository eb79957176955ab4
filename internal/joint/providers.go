package joint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const lockFile = ".terraform.lock.hcl"

// pin is what the lock files say of a provider.
type pin struct {
	version string
	hashes  []string
	at      hcl.Range
}

// mergeLocks returns one lock file for all the roots, or nil if they pin nothing.
func mergeLocks(site Site, roots []Root) (merged []byte, _ error) {
	pins := map[string]pin{}
	for _, root := range roots {
		src, err := fs.ReadFile(site.FS, site.path(path.Join(root.Dir, lockFile)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		file, diags := hclsyntax.ParseConfig(src, path.Join(root.Label, lockFile), hcl.InitialPos)
		if diags.HasErrors() {
			return nil, diags
		}
		for _, b := range blocksIn(file.Body, only("provider", "address"), nil) {
			address, now := b.Labels[0], readPin(b)
			if first, pinned := pins[address]; pinned && first.version != now.version {
				return nil, refuse(now.at, "%s is locked at %s here, and at %s in %s, but one plan runs one version: lock the same in both, or apply the directories in turn",
					address, now.version, first.version, first.at.Filename)
			}
			now.hashes = append(now.hashes, pins[address].hashes...)
			pins[address] = now
		}
	}
	for _, address := range slices.Sorted(maps.Keys(pins)) {
		hashes := slices.Compact(slices.Sorted(slices.Values(pins[address].hashes)))
		merged = fmt.Appendf(merged, "provider %s {\n  version = %s\n  hashes = [%s]\n}\n", quote(address), quote(pins[address].version), strings.Join(hashes, ", "))
	}
	return merged, nil
}

func readPin(b block) pin {
	p := pin{at: b.DefRange}
	if version := b.attribute("version"); version != nil {
		p.version = constant(version.Expr)
	}
	if hashes := b.attribute("hashes"); hashes != nil {
		list, _ := hcl.ExprList(hashes.Expr)
		for _, hash := range list {
			p.hashes = append(p.hashes, quote(constant(hash)))
		}
	}
	return p
}

// constant is empty for what is not a constant string.
func constant(expr hcl.Expression) string {
	value, _ := expr.Value(nil)
	text, _ := stringOf(value)
	return text
}

// configuredProviders returns the providers that have a block without an alias, each as NAMESPACE/TYPE.
func (m *module) configuredProviders() (configured []string) {
	sources := map[string]string{"terraform": "builtin/terraform"}
	for t := range m.each("terraform") {
		for _, required := range t.inner("required_providers") {
			attrs, _ := required.Body.JustAttributes()
			for name, attr := range attrs {
				pairs, _ := hcl.ExprMap(attr.Expr)
				for _, pair := range pairs {
					if constant(pair.Key) == "source" {
						sources[name] = constant(pair.Value)
					}
				}
			}
		}
	}
	for b := range m.each("provider") {
		if source, required := sources[b.Labels[0]]; b.attribute("alias") == nil && required {
			configured = append(configured, shortSource(source))
		} else if b.attribute("alias") == nil {
			configured = append(configured, shortSource(b.Labels[0]))
		}
	}
	return configured
}

// shortSource drops a provider's registry, which differs between the engines.
func shortSource(source string) string {
	parts := strings.Split("hashicorp/"+strings.ToLower(source), "/")
	return path.Join(parts[len(parts)-2:]...)
}

// joinedProvider returns where a state's provider configuration is in the joined root. The engine makes up the one
// that has no block, and does so at the top.
func joinedProvider(address, prefix string, configured []string) string {
	source, atRoot := strings.CutPrefix(address, `provider["`)
	source, rest, _ := strings.Cut(source, `"]`)
	if atRoot && rest == "" && !slices.Contains(configured, shortSource(source)) {
		return address
	}
	return prefix + address
}
