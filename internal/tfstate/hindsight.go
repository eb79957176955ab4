package tfstate

import "github.com/tidwall/gjson"

// Hindsight masks the copy of an earlier version by what has been learnt since. A value is often marked as sensitive
// only after it has been stored, and the copy that was made before would give it away. It is not safe for concurrent use.
type Hindsight struct{ secrets *secrets }

// NewHindsight takes the [Masker.Secrets] that the state holds, or has held.
func NewHindsight(known []string) Hindsight {
	s := &secrets{found: map[string]standing{}}
	for _, text := range known {
		s.add(text, current)
	}
	s.close()
	return Hindsight{s}
}

// Mask hides whatever in a copy holds a known secret, or stands where a later copy is masked.
func (h Hindsight) Mask(old, later []byte) []byte {
	return h.mask(nil, gjson.ParseBytes(old), gjson.ParseBytes(later))
}

func (h Hindsight) mask(out []byte, old, later gjson.Result) []byte {
	switch {
	case old.Type == gjson.Null:
		return append(out, old.Raw...)
	case later.Str == Placeholder || h.secrets.heldBy(old.Str):
		return appendString(out, Placeholder)
	case old.IsObject():
		members := later.Map()
		return rewrite(out, old.Raw, func(out []byte, key string, member gjson.Result) []byte { return h.mask(out, member, members[key]) })
	case old.IsArray():
		rest := later.Array()
		return join(out, "[]", old.Array(), func(out []byte, item *gjson.Result) []byte {
			var counterpart gjson.Result
			if len(rest) > 0 {
				counterpart, rest = rest[0], rest[1:]
			}
			return h.mask(out, *item, counterpart)
		})
	}
	return append(out, old.Raw...)
}
