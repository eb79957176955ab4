package model

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Generator makes the same configurations and changes whenever it has the same seed.
type Generator struct {
	rand *rand.Rand
	// serial makes each name and word a new one.
	serial int
}

// New returns the generator for a seed.
func New(seed uint64) *Generator { return &Generator{rand: rand.New(rand.NewPCG(seed, 0))} }

// Change is an edited configuration.
type Change struct {
	Config
	// Features names the edits that made it.
	Features []string
}

// Pair is two changes to one configuration that touch no block in common, and so can be merged.
type Pair struct {
	Changes [2]Change
	Merged  Config
}

// Config returns a root module of some 25 blocks.
func (g *Generator) Config() Config {
	d := &draft{Generator: g, Config: Config{map[key]block{}, map[key]place{}}}
	d.put(key{id: inlet}, block{value: d.literal()})
	for _, k := range slices.Concat(slices.Repeat([]kind{resource}, 11), []kind{variable, variable, local, local, local, call, call, output}) {
		d.add("", k)
	}
	d.addGatherer()
	for range 14 {
		d.edit(features)
	}
	return d.Config
}

// Change makes one to three edits.
func (g *Generator) Change(c Config) Change { return g.change(c, nil, 1+g.rand.IntN(3), allEdits) }

// Pair makes two changes. Often the second stays close to the first, where it takes little for them to conflict. Most
// pairs that plainly do are drawn again.
func (g *Generator) Pair(c Config) Pair {
	for {
		first := g.change(c, nil, oneOf(g, 1, 1, 1, 2), allEdits)
		touched := c.diff(first.Config)
		var second Change
		switch g.rand.IntN(5) {
		case 0:
			second = g.change(c, touched, 1, []edit{newReader})
		case 1, 2:
			second = g.change(c, c.around(touched, 3), 1, allEdits)
		default:
			second = g.change(c, nil, oneOf(g, 1, 2), allEdits)
		}
		merged, ok := c.merge(first.Config, second.Config)
		if also := c.diff(second.Config); ok && len(touched) > 0 && len(also) > 0 && (!merged.meet(touched, also) || g.oneIn(4)) {
			return Pair{[2]Change{first, second}, merged}
		}
	}
}

func (g *Generator) change(c Config, focus map[key]bool, size int, edits []edit) Change {
	d := &draft{Generator: g, Config: c.clone(), focus: focus}
	var made []string
	for range size {
		made = append(made, d.edit(edits))
	}
	for k := range c.diff(d.Config) {
		if k.dir != "" {
			return Change{d.Config, append(made, "(in a module's source)")}
		}
	}
	return Change{d.Config, made}
}

func (g *Generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

func (g *Generator) fresh(prefix string) string {
	g.serial++
	return prefix + strconv.Itoa(g.serial)
}

// word varies in length, since that sizes the blocks that a variable repeats.
func (g *Generator) word() string { return g.fresh("www"[g.rand.IntN(3):]) }

func (g *Generator) literal() expr { return expr{word: g.word()} }

func (g *Generator) refTo(k key) ref { return ref{k.id, g.rand.IntN(forms)} }

func (g *Generator) place() place {
	return place{oneOf(g, "main.tf", "main.tf", "more.tf", "extra.tofu", "generated.tf.json"), g.oneIn(3)}
}

func oneOf[T any](g *Generator, choices ...T) T { return choices[g.rand.IntN(len(choices))] }
