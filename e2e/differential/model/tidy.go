package model

import "maps"

// tidy makes a configuration valid again after an edit.
func (c Config) tidy() {
	c.dropUnused()
	for k, b := range c.blocks {
		b.rewrite(func(r ref) (ref, bool) { return r, c.has(key{k.dir, r.id}) })
		// The engines fail on a trigger that has no instances.
		b.replaceTriggeredBy = rewritten(b.replaceTriggeredBy, func(r ref) (ref, bool) {
			return r, !c.blocks[key{k.dir, r.id}].repeat.mayBeEmpty()
		})
		c.blocks[k] = b
	}
}

// dropUnused deletes the files and the sources that nothing reads. An edit to one would have nothing to lock, and yet
// alter another change that begins to read it.
func (c Config) dropUnused() {
	for size := -1; size != len(c.blocks); {
		size = len(c.blocks)
		called, read := map[string]bool{"": true}, map[key]bool{}
		for k, b := range c.blocks {
			called[b.source] = true
			for _, r := range b.edges() {
				read[key{k.dir, r.id}] = true
			}
		}
		maps.DeleteFunc(c.blocks, func(k key, _ block) bool { return !called[k.dir] || k.is(file, template) && !read[k] })
	}
}
