package source

import (
	"bytes"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
)

// chunk is a part of a file that is parsed and cached alone, so that an edit costs only the blocks that it touches.
type chunk struct {
	start, end int
	// member is set in JSON, where a chunk is the body of one block.
	member *member
	parsed *parsed
}

// parsed is what a chunk holds.
type parsed struct {
	valid  bool
	blocks []block
}

// splitNative cuts a file before each line that seems to start a block. Such a line may be in a heredoc or a comment,
// but then the chunk before it does not parse.
func splitNative(src []byte) []chunk {
	var chunks []chunk
	start := 0
	for at := 0; ; {
		length := bytes.IndexByte(src[at:], '\n')
		if length < 0 {
			return append(chunks, chunk{start: start, end: len(src)})
		}
		if at += length + 1; startsBlock(src[at:]) {
			chunks = append(chunks, chunk{start: start, end: at})
			start = at
		}
	}
}

func startsBlock(line []byte) bool {
	n := 0
	for n < len(line) && 'a' <= line[n] && line[n] <= 'z' {
		n++
	}
	if n == 0 || n+1 >= len(line) || line[n] != ' ' || line[n+1] == '=' || line[n+1] == ' ' {
		return false
	}
	_, known := labelsOf[string(line[:n])]
	return known
}

func parseNative(src []byte) ([]block, hcl.Diagnostics) {
	body, diags := parseBody(src)
	if diags.HasErrors() {
		return nil, diags
	}
	x := extractor{src: src}
	diags = x.file(body)
	return x.blocks, diags
}

// key identifies a chunk's text in the cache.
func (c chunk) key(src []byte) digest {
	if c.member == nil {
		return digestOf(src[c.start:c.end])
	}
	r := record{0xff} // No valid native text starts so.
	r.text(c.member.blockType)
	for _, label := range c.member.labels {
		r.text(label)
	}
	r.digest(digestOf(src[c.start:c.end]))
	return r.sum()
}

func (c chunk) parse(src []byte) ([]block, hcl.Diagnostics) {
	if c.member != nil {
		return c.member.parse(src[c.start:c.end])
	}
	return parseNative(src[c.start:c.end])
}

// fill parses a chunk, unless the cache has it. Failure is cached too, since a false cut fails at every load.
func (c *chunk) fill(src []byte, key digest, cache *Cache) {
	c.parsed = cache.getOrParse(key, func() *parsed {
		blocks, diags := c.parse(src)
		if diags.HasErrors() {
			return &parsed{}
		}
		return &parsed{valid: true, blocks: blocks}
	})
}

// parseChunks fills in the chunks of some files, parsing those that the cache lacks in parallel.
func parseChunks(files []*file, cache *Cache) {
	var misses []func()
	for _, f := range files {
		for i := range f.chunks {
			c := &f.chunks[i]
			key := c.key(f.src)
			if c.parsed = cache.get(key); c.parsed == nil {
				misses = append(misses, func() { c.fill(f.src, key, cache) })
			}
		}
	}
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	for range min(len(misses), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(len(misses)); i = next.Add(1) {
				misses[i-1]()
			}
		})
	}
	workers.Wait()
}

// mend joins each chunk that does not parse to those after it. If that does not help, it returns the mistakes, with
// the offset from which their own count.
func (f *file) mend(cache *Cache) (int, hcl.Diagnostics) {
	const singleSteps = 16 // and then it doubles, so that a real mistake is found in linear time
	mended := f.chunks[:0]
	for rest := f.chunks; len(rest) > 0; {
		c, taken := rest[0], 1
		for !c.parsed.valid {
			more := min(taken+1, len(rest))
			if taken >= singleSteps {
				more = min(2*taken, len(rest))
			}
			if c.member != nil || more == taken || rest[more-1].end-c.start > maxBlockBytes {
				_, diags := c.parse(f.src)
				return c.start, diags
			}
			c.end, taken = rest[more-1].end, more
			c.fill(f.src, c.key(f.src), cache)
		}
		mended, rest = append(mended, c), rest[taken:]
	}
	f.chunks = mended
	return 0, nil
}
