package tfstate

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Placeholder stands where a sensitive value was.
const Placeholder = "(sensitive)"

// Verdict is what is known of an output that a terraform_remote_state got. The engines drop its mark on the way.
type Verdict int

// The verdicts.
const (
	// Unknown outputs are masked.
	Unknown Verdict = iota
	Public
	Sensitive
)

// Hints are what is known of a state's secrets from outside it. Any may be nil.
type Hints struct {
	// Schema returns the paths that a resource's provider calls sensitive.
	Schema func(*Resource) []Path
	// Holds reports whether a text holds a secret.
	Holds func(text string) bool
	// Remote judges an output that a terraform_remote_state got.
	Remote func(*Instance, Value) Verdict
	// Earlier is the [Masker.Secrets] of the state's last version. A secret that was rotated loses its mark, while
	// something may still hold it.
	Earlier []string
}

// Masker makes copies of a state's values that are safe to show. It is not safe for concurrent use.
//
// The engines lose a mark when a value passes through a computed attribute, so a secret that is known in one place
// is masked in every string of the state that holds it.
type Masker struct {
	hints Hints
	// leaveRemote keeps what came from other states, and where from, for a later Masker that knows them.
	leaveRemote bool
	guesser     guesser
	secrets     *secrets
	// settings is true within an instance whose marks say little.
	settings bool
}

// NewMasker finds the secrets of a state.
func NewMasker(f *File, hints Hints) *Masker { return (&Masker{hints: hints}).study(f) }

func (m *Masker) study(f *File) *Masker {
	m.guesser, m.secrets = guesser{}, &secrets{found: map[string]standing{}}
	for _, text := range m.hints.Earlier {
		m.secrets.add(text, earlier)
	}
	var scratch []byte
	for n := range f.Resources {
		r := &f.Resources[n]
		for k := range r.Instances {
			scratch = m.attributes(scratch[:0], r, &r.Instances[k])
		}
	}
	for _, o := range f.Outputs {
		m.Output(o)
	}
	m.secrets.close()
	return m
}

// Secrets lists those that the state holds, once all of its copies have been made.
func (m *Masker) Secrets() []string { return m.secrets.lasting() }

// Attributes returns an instance's attributes as a JSON object that PostgreSQL takes.
func (m *Masker) Attributes(r *Resource, i *Instance) []byte {
	return m.attributes(make([]byte, 0, len(i.attributes)), r, i)
}

// Output returns an output's value likewise.
func (m *Masker) Output(o Output) []byte {
	value := gjson.Get(o.JSON, "value")
	if !o.Sensitive {
		return m.value(nil, value, m.guesser.name(o.Name, plain), nil)
	}
	// An output that is a whole resource is sensitive for one attribute's sake, and says nothing of the others.
	if value.Type == gjson.String {
		m.secrets.add(value.Str, current)
	}
	return appendString(nil, Placeholder)
}

func (m *Masker) attributes(out []byte, r *Resource, i *Instance) []byte {
	root := &mark{}
	root.addMarked(r, i)
	root.addByType(r.Type)
	if m.hints.Schema != nil {
		for _, path := range m.hints.Schema(r) {
			root.add(path)
		}
	}
	m.settings = marksSettings(r, i)
	return storableObject(out, gjson.Parse(i.attributes), func(out []byte, name string, v gjson.Result) []byte {
		marked := marks{root}.at(name)
		switch {
		case root.ends:
			marked = whole
		case !r.IsRemoteState() || len(marked) > 0:
		case m.leaveRemote && name != "outputs" && name != "defaults":
			// A secret that is a common word may be part of a bucket's name, which would hide the link.
			return (&Masker{guesser: m.guesser, secrets: &secrets{found: map[string]standing{}}}).value(out, v, plain, nil)
		case !m.leaveRemote && name == "outputs":
			return m.remoteOutputs(out, v, i)
		}
		return m.value(out, v, m.guesser.name(name, plain), marked)
	})
}

// value appends a masked copy of v.
func (m *Masker) value(out []byte, v gjson.Result, name naming, marked marks) []byte {
	switch inner, wrapped := dynamic(v); {
	case v.Type == gjson.Null:
		return append(out, "null"...)
	case marked.cover(v):
		m.learn(inner)
		return appendString(out, Placeholder)
	case wrapped:
		return storableObject(out, v, func(out []byte, key string, member gjson.Result) []byte {
			if key == "value" {
				return m.value(out, member, name, marked.within(member))
			}
			return m.value(out, member, plain, marked.at(key))
		})
	case v.IsObject():
		return storableObject(out, v, func(out []byte, key string, member gjson.Result) []byte {
			return m.value(out, member, m.guesser.member(v, key, name), marked.at(key))
		})
	case v.IsArray():
		index := -1
		return join(out, "[]", v.Array(), func(out []byte, member *gjson.Result) []byte {
			index++
			return m.value(out, *member, name, marked.at(strconv.Itoa(index)))
		})
	case v.Type == gjson.String && m.isSecret(v.Str, name):
		return appendString(out, Placeholder)
	}
	return appendScalar(out, v)
}

// learn takes in a value that is marked as a whole. Much in a marked collection is only a setting, such as "production".
func (m *Masker) learn(v gjson.Result) {
	eachString(v, "", func(name, text string) {
		if !m.settings && (v.Type == gjson.String || m.guesser.name(name, plain) == secret) {
			m.secrets.add(text, current)
		}
		m.secrets.suspect(text, current)
	})
}

func (m *Masker) isSecret(text string, name naming) bool {
	named := name >= among && text != "" && !reference.MatchString(text)
	if looksSecret(text) || named && name == secret {
		m.secrets.suspect(text, current)
		return true
	}
	return m.secrets.heldBy(text) || named || m.embedsSecret(text) || m.secrets.sought != nil && m.hints.Holds != nil && m.hints.Holds(text)
}

// embedsSecret looks into a string of JSON, such as a container's definition.
func (m *Masker) embedsSecret(text string) bool {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || depth([]byte(text)) > MaxDepth || !gjson.Valid(text) {
		return false
	}
	return bytes.Contains(m.value(nil, gjson.Parse(text), plain, nil), []byte(Placeholder))
}

func (m *Masker) remoteOutputs(out []byte, v gjson.Result, i *Instance) []byte {
	outputs, wrapped := dynamic(v)
	if !outputs.IsObject() {
		return m.value(out, v, plain, whole)
	}
	each := func(out []byte, name string, value gjson.Result) []byte {
		verdict := Unknown
		if m.hints.Remote != nil {
			verdict = m.hints.Remote(i, Value{Name: name, JSON: value.Raw})
		}
		switch verdict {
		case Public:
			return m.value(out, value, m.guesser.name(name, plain), nil)
		case Sensitive:
			return m.value(out, value, plain, whole)
		default:
			eachString(value, name, func(_, text string) { m.secrets.suspect(text, unvouched) })
			return appendString(out, Placeholder)
		}
	}
	if !wrapped {
		return storableObject(out, outputs, each)
	}
	// The type is left out, as it would list the keys of a sensitive object.
	return append(storableObject(append(out, `{"value":`...), outputs, each), '}')
}
