// Package source reads a root module's files into a graph, and prunes them to a slice of it. It reads only through
// the file system that it is given.
package source

import (
	"errors"
	"io/fs"

	"stategraph/internal/scope"
)

// Inputs is what a plan depends on besides its files.
type Inputs struct {
	// Tofu is true if the engine reads .tofu files.
	Tofu      bool
	Workspace string
	// Args are the arguments of the engine's plan, in order. Only -var and -var-file matter.
	Args []string
	// Environ is the engine's environment, as from os.Environ. Only TF_VAR_ and HOME matter.
	Environ []string
	// Host is true if the file system's root is the machine's, so that absolute paths can be read.
	Host bool
}

// Config is a root module that has been read.
type Config struct {
	scope.Graph
	// Backend is the type of its backend, "cloud" for a cloud block, or empty.
	Backend string
	// Encrypted is true if it has an encryption block.
	Encrypted bool
	// Ephemeral names its ephemeral variables, in order.
	Ephemeral []string
	// Paths lists the files and directories outside the root module's own that it is known to read, such as local
	// modules and variable files, as paths of the file system.
	Paths []string
}

// Load reads the root module in dir. The error for an invalid one has the position of each mistake. cache may be nil.
func Load(fsys fs.FS, dir string, in Inputs, cache *Cache) (*Config, error) {
	return nil, errors.ErrUnsupported
}

// Prune returns the root module's configuration files that differ, by name, once all but some nodes are blanked.
// Every line keeps its number.
func (c *Config) Prune(keep func(address string) bool) map[string][]byte { return nil }

// Digest is the same for configurations with the same nodes and hashes.
func (c *Config) Digest() string { return "" }

// Cache remembers what has been parsed. It is safe for concurrent use, and its zero value is empty.
type Cache struct{}

// MarshalBinary returns what the cache's latest loads have used, for another process.
func (c *Cache) MarshalBinary() ([]byte, error) { return nil, nil }

// UnmarshalBinary adds what MarshalBinary returned. It adds nothing if that is damaged, or from another version.
func (c *Cache) UnmarshalBinary([]byte) error { return nil }

// Grown reports whether anything has been parsed that the cache did not hold.
func (c *Cache) Grown() bool { return false }

// PlanMagic starts a plan file of the CLI. Such a file is no input of the configuration beside it.
const PlanMagic = "stategraph plan "
