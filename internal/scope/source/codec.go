package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
)

// cacheHeader must change whenever the same text would give other blocks.
const cacheHeader = "stategraph source cache 4\n"

var errDamagedCache = errors.New("the cache is damaged, or from another version")

// MarshalBinary returns what the cache's latest loads have used, for another process.
func (c *Cache) MarshalBinary() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := append(make(record, 0, c.recentBytes/2), cacheHeader...)
	r.number(len(c.recent))
	for _, key := range slices.SortedFunc(maps.Keys(c.recent), func(a, b digest) int { return bytes.Compare(a[:], b[:]) }) {
		p := c.recent[key]
		r.digest(key)
		r.flag(p.valid)
		writeList(&r, p.blocks, r.facts)
	}
	return binary.BigEndian.AppendUint32(r, crc32.ChecksumIEEE(r)), nil
}

func (r *record) facts(b block) {
	r.number(int(b.kind))
	r.text(b.name)
	r.number(b.start)
	r.number(b.end)
	r.digest(b.hash)
	writeList(r, b.refs, func(ref ref) {
		r.text(ref.address)
		r.number(ref.at)
		r.flag(ref.sure)
	})
	writeList(r, b.uses, func(u use) {
		r.number(int(u.how))
		r.text(string(u.path))
	})
	writeList(r, b.with, r.text)
	writeList(r, b.settings, func(s setting) {
		r.number(int(s.key))
		r.text(s.value)
	})
}

func writeList[T any](r *record, list []T, write func(T)) {
	r.number(len(list))
	for _, item := range list {
		write(item)
	}
}

// UnmarshalBinary adds what MarshalBinary returned. It adds nothing, and returns an error that is safe to ignore, if
// that is damaged or from another version.
func (c *Cache) UnmarshalBinary(data []byte) error {
	end := len(data) - crc32.Size
	if end < len(cacheHeader) || !bytes.HasPrefix(data, []byte(cacheHeader)) ||
		crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return errDamagedCache
	}
	d := decoder{rest: string(data[len(cacheHeader):end])}
	all := make([]parsed, d.length())
	entries := make(map[digest]*parsed, len(all))
	for i := range all {
		entries[d.digest()] = &all[i]
		all[i] = parsed{valid: d.number() == 1, blocks: readList(&d, d.facts)}
	}
	if d.failed || d.rest != "" {
		return errDamagedCache
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(entries, c.older)
	c.older = entries
	return nil
}

// decoder reads a record. Its strings share the record's memory.
type decoder struct {
	rest   string
	failed bool
}

func (d *decoder) facts() block {
	return block{
		kind: blockKind(d.number()), name: d.text(), start: d.number(), end: d.number(), hash: d.digest(),
		refs:     readList(d, func() ref { return ref{d.text(), d.number(), d.number() == 1} }),
		uses:     readList(d, func() use { return use{usage(d.number()), pattern(d.text())} }),
		with:     readList(d, d.text),
		settings: readList(d, func() setting { return setting{settingKey(d.number()), d.text()} }),
	}
}

func readList[T any](d *decoder, read func() T) []T {
	n := d.length()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = read()
	}
	return list
}

func (d *decoder) take(n int) string {
	if n > len(d.rest) {
		d.rest, d.failed = "", true
		return ""
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) number() int {
	n, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen32)]))
	if size <= 0 {
		d.rest, d.failed = "", true
		return 0
	}
	d.take(size)
	return int(n)
}

// length reads a number of things, each of which takes a byte at least.
func (d *decoder) length() int {
	n := d.number()
	if n > len(d.rest) {
		d.rest, d.failed = "", true
		return 0
	}
	return n
}

func (d *decoder) text() string { return d.take(d.length()) }

func (d *decoder) digest() (sum digest) {
	copy(sum[:], d.take(len(sum)))
	return sum
}
