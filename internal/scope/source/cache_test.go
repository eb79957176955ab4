package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestCache(t *testing.T) {
	files := tree{"main.tf": declared + check + moved + resource("input = <<E\nlocals {\n}\nE")}
	grows := func(saved []byte, files tree) (bool, []byte) {
		var cache source.Cache
		_ = cache.UnmarshalBinary(saved)
		c := must.Get(source.Load(files.fs(rootDir), rootDir, host, &cache))
		verify.Equal(t, c.Graph, load(t, files, host).Graph)
		return cache.Grown(), must.Get(cache.MarshalBinary())
	}
	_, saved := grows(nil, files)
	if grown, _ := grows(saved, files); grown {
		t.Error("the same files were parsed again")
	}
	if _, smaller := grows(saved, native("")); len(smaller) > len(saved)/4 {
		t.Error("what was not used was saved")
	}
	for i := 0; i < len(saved); i += 7 {
		flipped := slices.Clone(saved)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, saved[:i]} {
			if new(source.Cache).UnmarshalBinary(damaged) == nil {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
}

// Stores hold hashes and caches hold blocks, so neither may change by accident.
func TestFormatsAreStable(t *testing.T) {
	files := tree{"x.tf": "check \"c\" {\ndata \"a\" \"b\" {\nprovider = a.c\nu = [for x in file(\"${path.module}/f\") : -x.y[0] + 1 if data.a.b]\n}\n}"}
	var cache source.Cache
	c := must.Get(source.Load(files.fs(rootDir), rootDir, host, &cache))
	saved := must.Get(cache.MarshalBinary())
	verify.Equal(t, c.Digest(), "xNdv4kiWI6zCLX_E9lDGYg")
	if sum := fmt.Sprintf("%x", saved[len(saved)-4:]); sum != "c0bf8e9c" {
		t.Errorf("the cache's checksum is now %s; raise the version in cacheHeader", sum)
	}
}

func BenchmarkTenThousandBlocks(b *testing.B) {
	for _, files := range []int{1, 100} {
		dir := b.TempDir()
		write := func(edit string) {
			texts := make([]strings.Builder, files)
			for i := range 10_000 {
				value := fmt.Sprint("value-", i)
				if i%2_000 == 7 {
					value += edit
				}
				fmt.Fprintf(&texts[i*files/10_000], "resource \"terraform_data\" \"r%d\" {\n  input = [%q, terraform_data.r%d.id]\n}\n\n", i, value, i/10)
			}
			for i := range texts {
				must.Do(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".tf")), []byte(texts[i].String()), 0o600))
			}
		}
		load := func(cache *source.Cache) *source.Config {
			return must.Get(source.Load(os.DirFS("/"), dir[1:], host, cache))
		}
		run := func(name string, f func()) {
			b.Run(fmt.Sprintf("files=%d/%s", files, name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					f()
				}
			})
		}
		var cache source.Cache
		write("")
		load(&cache)
		saved := must.Get(cache.MarshalBinary())
		write("-edited")
		c := load(&cache)

		run("uncached", func() { load(nil) })
		run("saved", func() {
			var cache source.Cache
			must.Do(cache.UnmarshalBinary(saved))
			load(&cache)
		})
		run("again", func() { load(&cache) })
		run("marshal", func() { must.Get(cache.MarshalBinary()) })
		run("digest", func() { c.Digest() })
		run("prune", func() { c.Prune(func(address string) bool { return address == "terraform_data.r7" }) })
	}
}
