package tfstate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"stategraph/internal/mask"
)

// Placeholder stands where a sensitive value was.
const Placeholder = "(sensitive)"

// minSought is the shortest secret that is masked wherever it turns up. Shorter ones turn up by chance.
const minSought = 6

// Hints are what is known of a state's secrets from outside it. Any may be nil.
type Hints struct {
	// Schema returns the paths that a resource's provider calls sensitive.
	Schema func(*Resource) []Path
	// Holds reports whether a text holds a secret.
	Holds func(text string) bool
	// Sensitive says, of each output that a terraform_remote_state got, whether its own state calls it sensitive.
	// The engines drop that on the way, so an output that it leaves out is taken to be.
	Sensitive func(*Instance) map[string]bool
}

// Masker makes copies of a state's values that are safe to show. It is not safe for concurrent use.
//
// The engines lose a mark when a value passes through a computed attribute, so a secret that is known in one place
// is masked in every string of the state that holds it.
type Masker struct {
	hints Hints
	// leaveRemote keeps what came from other states, for a later Masker that knows them.
	leaveRemote bool
	guesser     guesser
	found       map[string]bool
	// sought changes a text that holds any of found. It is nil until all are found.
	sought *strings.Replacer
}

// NewMasker finds the secrets of a state.
func NewMasker(f *File, hints Hints) *Masker { return (&Masker{hints: hints}).study(f) }

func (m *Masker) study(f *File) *Masker {
	m.guesser, m.found = guesser{}, map[string]bool{}
	var scratch []byte
	for n := range f.Resources {
		r := &f.Resources[n]
		for k := range r.Instances {
			scratch = m.attributes(scratch[:0], r, &r.Instances[k])
		}
	}
	for _, o := range f.Outputs {
		// An output that is a whole resource is sensitive for one attribute's sake, and says nothing of the others.
		if value := gjson.Get(o.JSON, "value"); o.Sensitive && value.Type == gjson.String {
			m.learn(value.Str)
		}
	}
	var pairs []string
	for secret := range m.found {
		pairs = append(pairs, secret, "")
	}
	m.sought = strings.NewReplacer(pairs...)
	return m
}

// Attributes returns an instance's attributes as a JSON object that PostgreSQL takes.
func (m *Masker) Attributes(r *Resource, i *Instance) []byte {
	return m.attributes(make([]byte, 0, len(i.attributes)), r, i)
}

// Output returns an output's value likewise.
func (m *Masker) Output(o Output) []byte {
	if o.Sensitive {
		return appendString(nil, Placeholder)
	}
	return m.value(nil, gjson.Get(o.JSON, "value"), "", nil)
}

func (m *Masker) attributes(out []byte, r *Resource, i *Instance) []byte {
	marked := append(marksOf(r, i), marksOfType(r.Type)...)
	if m.hints.Schema != nil {
		marked = append(marked, m.hints.Schema(r)...)
	}
	all := slices.ContainsFunc(marked, func(p Path) bool { return len(p) == 0 })
	return storableObject(out, gjson.Parse(i.attributes), func(out []byte, name string, v gjson.Result) []byte {
		switch {
		case all:
			return m.value(out, v, name, marks{nil})
		case name == "outputs" && r.IsRemoteState() && !m.leaveRemote && len(marked.at(name)) == 0:
			return m.remoteOutputs(out, v, i)
		}
		return m.value(out, v, name, marked.at(name))
	})
}

// value appends a masked copy of v, which stands under a name.
func (m *Masker) value(out []byte, v gjson.Result, name string, marked marks) []byte {
	switch inner, wrapped := dynamic(v); {
	case v.Type == gjson.Null:
		return append(out, "null"...)
	case wrapped && !marked.cover(v):
		return storableObject(out, v, func(out []byte, key string, member gjson.Result) []byte {
			if key == "value" {
				return m.value(out, member, name, slices.Concat(marked.at(key), marked.within(member)))
			}
			return m.value(out, member, "", marked.at(key))
		})
	case marked.cover(v):
		eachString(inner, func(s string) {
			if inner.Type == gjson.String || !identifier.MatchString(s) {
				m.learn(s)
			}
		})
		return appendString(out, Placeholder)
	case v.IsObject():
		return storableObject(out, v, func(out []byte, key string, member gjson.Result) []byte {
			return m.value(out, member, key, marked.at(key))
		})
	case v.IsArray():
		index := -1
		return join(out, "[]", v.Array(), func(out []byte, member *gjson.Result) []byte {
			index++
			return m.value(out, *member, name, marked.at(strconv.Itoa(index)))
		})
	case v.Type == gjson.String && m.isSecret(name, v.Str):
		return appendString(out, Placeholder)
	}
	return appendScalar(out, v)
}

func (m *Masker) isSecret(name, s string) bool {
	if s != "" && m.guesser.namesSecret(name) && !reference.MatchString(s) || looksSecret(s) {
		m.suspect(s)
		return true
	}
	if m.sought == nil {
		return false
	}
	return len(m.found) > 0 && len(s) >= minSought && len(m.sought.Replace(s)) != len(s) || m.hints.Holds != nil && m.hints.Holds(s)
}

func (m *Masker) remoteOutputs(out []byte, v gjson.Result, i *Instance) []byte {
	outputs, wrapped := dynamic(v)
	if !outputs.IsObject() {
		return m.value(out, v, "", marks{nil})
	}
	var sensitive map[string]bool
	if m.hints.Sensitive != nil {
		sensitive = m.hints.Sensitive(i)
	}
	each := func(out []byte, name string, value gjson.Result) []byte {
		if secret, known := sensitive[name]; !known {
			eachString(value, m.suspect)
			return appendString(out, Placeholder)
		} else if secret {
			return m.value(out, value, name, marks{nil})
		}
		return m.value(out, value, name, nil)
	}
	if !wrapped {
		return storableObject(out, outputs, each)
	}
	// The type is left out, as it would list the keys of a sensitive object.
	return append(storableObject(append(out, `{"value":`...), outputs, each), '}')
}

func (m *Masker) learn(secret string) {
	if m.sought == nil && len(secret) >= minSought && !strings.Contains(Placeholder, secret) {
		m.found[secret] = true
	}
}

// suspect learns what only may be a secret, if masking it everywhere would do little harm.
func (m *Masker) suspect(s string) {
	if m.sought == nil && mask.Distinctive(s) && !identifier.MatchString(s) {
		m.learn(s)
	}
}
