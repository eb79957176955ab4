package source

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
)

// block is all that the graph needs of one block, or one local. It depends on nothing but the text that it was parsed
// from, so it can be cached, and it is never changed afterwards. Offsets count from the start of that text.
type block struct {
	kind blockKind
	// name is the address of what it declares. For a requirement it is the provider's local name, and for an unknown
	// block the type.
	name       string
	start, end int
	hash       digest
	refs       []ref
	uses       []use
	// with lists the nodes that it is kept with.
	with     []string
	settings []setting
}

type blockKind uint8

const (
	unknownBlock   blockKind = iota
	declaration              // declares the node of its name
	localsBlock              // holds locals, which are declarations of their own
	companion                // moved, removed or import
	terraformBlock           // less its requirements
	requirement              // an entry of required_providers, or a provider_meta block
)

// ref is a reference to a node.
type ref struct {
	address string
	at      int
	// sure is true if the engine refuses it when there is no such node.
	sure bool
}

// setting is an argument that decides how the configuration is read.
type setting struct {
	key   settingKey
	value string
}

type settingKey uint8

const (
	setValue     settingKey = iota // a local's value, or the path that a block writes, as a pattern
	setProvider                    // present if the block names its provider
	setSource                      // as a pattern
	setVersion                     // as a pattern
	setType                        // as source text
	setDefault                     // as source text
	setEphemeral                   // "true" or "false"
	setSensitive                   // "true" or "false"
	setGuard                       // "true" for an output with a precondition
	setBackend
	setEncryption
)

func (b *block) setting(key settingKey) (string, bool) {
	for _, s := range b.settings {
		if s.key == key {
			return s.value, true
		}
	}
	return "", false
}

// use is an input from outside the configuration: mostly a string that is, or may be, a path.
type use struct {
	how  usage
	path pattern
}

type usage uint8

const (
	mentioned usage = iota // any string, which a provider may take for a path
	named                  // the value of an argument such as source_dir
	read                   // by file() or the like
	probed                 // by fileexists()
	globbed                // by fileset()
	rendered               // by templatefile()
	evaluated              // by templatestring(), whose template may read anything
	written                // by a resource, during the apply
	derived                // by a data source, during every plan
	volatile               // no path, but the name of a function such as timestamp
)

// digest is half of a SHA-256.
type digest [16]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:])
}

func (d digest) String() string { return base64.RawURLEncoding.EncodeToString(d[:]) }

// record is a sequence of values, each with its length, to hash or to store.
type record []byte

func (r *record) number(n int) { *r = binary.AppendUvarint(*r, uint64(n)) }

func (r *record) text(s string) {
	r.number(len(s))
	*r = append(*r, s...)
}

func (r *record) flag(b bool) {
	if b {
		r.number(1)
	} else {
		r.number(0)
	}
}

func (r *record) digest(d digest) { *r = append(*r, d[:]...) }

func (r *record) sum() digest { return digestOf(*r) }
