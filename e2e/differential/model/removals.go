package model

import "maps"

// removals take away references, blocks and addresses.
var removals = []edit{
	{"dropped reference", 4, changing(func(_ key, b block) bool { return len(b.effective().refs) > 0 }, func(_ *draft, _ key, b *block) bool {
		b.effective().refs = b.effective().refs[1:]
		return true
	})},
	{"count <-> for_each", 2, changing(isRepeated, func(_ *draft, _ key, b *block) bool {
		b.repeat.argument = map[string]string{count: forEach, forEach: count}[b.repeat.argument]
		return true
	})},
	{"dropped count or for_each", 1, changing(isRepeated, func(_ *draft, _ key, b *block) bool {
		b.repeat = repeat{}
		return true
	})},
	{"deleted resource or call", 2, deleting(resource, call)},
	{"deleted local, variable or output", 2, deleting(local, variable, output)},
	{"deleted moved or removed", 1, deleting(moved, removed)},
	{"moved", 3, rename},
	{"moved into a module", 1, moveIntoModule},
	{"removed", 2, forget},
}

func isRepeated(_ key, b block) bool { return b.repeat.argument != "" }

func deleting(kinds ...kind) func(*draft) bool {
	return func(d *draft) bool {
		k, found := d.pick(func(k key, _ block) bool { return k.is(kinds...) && k.id != inlet && k.id != outlet })
		delete(d.blocks, k)
		return found
	}
}

func rename(d *draft) bool {
	from, found := d.pick(ofKind(resource, call))
	if !found {
		return false
	}
	to := d.put(d.newKey(from.dir, from.kind), d.blocks[from])
	for k, b := range d.blocks {
		b.rewrite(func(r ref) (ref, bool) {
			if (key{k.dir, r.id}) == from {
				r.id = to.id
			}
			return r, true
		})
		d.blocks[k] = b
	}
	d.move(from, to.address())
	return true
}

func moveIntoModule(d *draft) bool {
	from, found := d.pick(func(k key, _ block) bool { return k.dir == "" && k.is(resource) })
	into, called := d.pick(func(k key, b block) bool { return k.dir == "" && k.is(call) && !isRepeated(k, b) })
	if !found || !called {
		return false
	}
	to := d.add(d.blocks[into].source, resource)
	d.move(from, into.address()+"."+to.address())
	return true
}

func (d *draft) move(from key, to string) {
	delete(d.blocks, from)
	d.put(d.newKey(from.dir, moved), block{from: from.address(), to: to})
}

func forget(d *draft) bool {
	gone, found := d.pick(ofKind(resource, call))
	if !found {
		return false
	}
	maps.DeleteFunc(d.blocks, func(k key, b block) bool { return k == gone || k.dir == gone.dir && b.to == gone.address() })
	d.put(d.newKey(gone.dir, removed), block{from: gone.address()})
	return true
}
