package providercache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// NewPersonal is [New] for a person's own runs, which are a process each and have nobody to be kept from. It remembers
// on the disk what was chosen for a root that has no lock file.
func NewPersonal(dir string, limit int64) *Cache {
	c := New(dir, limit)
	c.personal = true
	return c
}

// Personal reports a cache from [NewPersonal], for which an [Init] may always name its Root.
func (c *Cache) Personal() bool { return c.personal }

func (c *Cache) memoryFile(root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(c.store.dir, "roots", hex.EncodeToString(sum[:16]))
}

// recall returns what a root's last init chose for the providers that its lock file does not list.
func (c *Cache) recall(root string) (remembered []pkg) {
	if !c.personal {
		remembered, _ = c.unlocked.Get(root)
		return remembered
	}
	text, _ := os.ReadFile(c.memoryFile(root))
	for line := range strings.Lines(string(text)) {
		var (
			p   pkg
			sum []byte
		)
		// A line that another process is halfway through writing names no package.
		if _, err := fmt.Sscanf(line, "%s %s %x\n", &p.address, &p.version, &sum); err == nil && addressPattern.MatchString(p.address) && versionPattern.MatchString(p.version) {
			p.digest = digest(hex.EncodeToString(sum))
			remembered = append(remembered, p)
		}
	}
	return remembered
}

func (c *Cache) remember(root string, chosen []pkg) error {
	if !c.personal {
		c.unlocked.Add(root, chosen)
		return nil
	}
	// A scoped plan installs only the providers of its slice, and the next may need the others.
	byAddress := map[string]pkg{}
	for _, p := range append(c.recall(root), chosen...) {
		byAddress[p.address] = p
	}
	var text []byte
	for _, p := range byAddress {
		text = fmt.Appendln(text, p.address, p.version, p.digest)
	}
	if err := os.MkdirAll(filepath.Dir(c.memoryFile(root)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.memoryFile(root), text, 0o600)
}
