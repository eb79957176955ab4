package tfstate

import (
	"slices"

	"github.com/tidwall/gjson"
)

// Redact returns a state file that holds only masked values, for a mirror. What it got from other states stays, for
// the server to mask, since only that knows which of their outputs are sensitive.
func Redact(f *File, hints Hints) []byte {
	m := (&Masker{hints: hints, leaveRemote: true}).study(f)
	keep := func(object string, keys []string, replace map[string][]byte) string {
		return string(rewrite(nil, object, func(out []byte, key string, value gjson.Result) []byte {
			switch {
			case replace[key] != nil:
				return append(out, replace[key]...)
			case slices.Contains(keys, key):
				return append(out, value.Raw...)
			}
			return append(out, "null"...)
		}))
	}
	redacted := &File{JSON: keep(f.JSON, []string{"version", "terraform_version", "serial", "lineage", "outputs", "resources"}, nil)}
	for _, o := range f.Outputs {
		o.JSON = keep(o.JSON, []string{"sensitive"}, map[string][]byte{"value": m.Output(o)})
		redacted.Outputs = append(redacted.Outputs, o)
	}
	for _, r := range f.Resources {
		r.Instances = slices.Clone(r.Instances)
		for k := range r.Instances {
			i := &r.Instances[k]
			attributes := m.Attributes(&r, i)
			i.JSON = keep(i.JSON, []string{"index_key", "deposed", "status", "dependencies"}, map[string][]byte{"attributes": attributes, "attributes_flat": attributes})
		}
		redacted.Resources = append(redacted.Resources, r)
	}
	return redacted.compact()
}
