package source

import (
	"sync"

	"golang.org/x/sync/singleflight"
)

// generationBytes is about half of the memory that a cache may take.
const generationBytes = 64 << 20

// Cache remembers what has been parsed. It is safe for concurrent use, and its zero value is empty.
type Cache struct {
	mu sync.Mutex
	// What is used moves to recent. When that is full it replaces older, which is forgotten.
	recent, older map[digest]*parsed
	recentBytes   int
	grown         bool

	flights singleflight.Group
}

// Grown reports whether anything has been parsed that the cache did not hold.
func (c *Cache) Grown() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.grown
}

// getOrParse parses a text once, however many loads want it. The two sides of a change are loaded together, and share
// nearly all of theirs.
func (c *Cache) getOrParse(key digest, parse func() *parsed) *parsed {
	shared, _, _ := c.flights.Do(string(key[:]), func() (any, error) {
		p := c.get(key)
		if p == nil {
			p = parse()
			c.put(key, p)
		}
		return p, nil
	})
	return shared.(*parsed)
}

func (c *Cache) get(key digest) *parsed {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.recent[key]
	if p == nil {
		if p = c.older[key]; p != nil {
			c.keep(key, p)
		}
	}
	return p
}

func (c *Cache) put(key digest, p *parsed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.grown = true
	c.keep(key, p)
}

func (c *Cache) keep(key digest, p *parsed) {
	if c.recentBytes > generationBytes {
		c.recent, c.older, c.recentBytes = nil, c.recent, 0
	}
	if c.recent == nil {
		c.recent = make(map[digest]*parsed, len(c.older))
	}
	c.recent[key] = p
	c.recentBytes += p.size()
}

// size estimates the memory that an entry takes.
func (p *parsed) size() int {
	const entry, perBlock, perItem = 80, 160, 40
	size := entry
	for i := range p.blocks {
		b := &p.blocks[i]
		size += perBlock + len(b.name) + perItem*(len(b.refs)+len(b.uses)+len(b.with)+len(b.settings))
		for _, r := range b.refs {
			size += len(r.address)
		}
		for _, u := range b.uses {
			size += len(u.path)
		}
		for _, address := range b.with {
			size += len(address)
		}
		for _, s := range b.settings {
			size += len(s.value)
		}
	}
	return size
}
