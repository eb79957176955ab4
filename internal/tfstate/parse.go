package tfstate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"stategraph/internal/charset"
	"stategraph/internal/diag"
)

// Limits on a state file.
const (
	MaxSize      = 256 << 20
	MaxDepth     = 256
	MaxInstances = 1_000_000
	// MaxAddress bounds a resource's address, which each of its rows repeats.
	MaxAddress     = 4096
	MaxModuleDepth = 32
)

// ErrTooLarge is a state past MaxSize.
var ErrTooLarge = fmt.Errorf("the state is over %d MiB: split the root module", MaxSize>>20)

// ErrEncrypted is a state that only the engine can read.
var ErrEncrypted = errors.New("the state is encrypted: give what `tofu state pull` prints, and use no `encryption` block with this backend")

const pullHint = "give a terraform.tfstate, or what `tofu state pull` or `terraform state pull` prints"

// Parse reads a state file, in UTF-8 or UTF-16. Its errors quote no attribute's value.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	text := charset.UTF8(data)
	compact := bytes.NewBuffer(make([]byte, 0, len(text)))
	if err := json.Compact(compact, text); err != nil || !utf8.Valid(text) {
		return nil, notJSON(text)
	}
	if depth(compact.Bytes()) > MaxDepth {
		return nil, fmt.Errorf("the state's values nest more than %d deep", MaxDepth)
	}
	return parse(compact.String())
}

func notJSON(text []byte) error {
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
	switch trimmed := bytes.TrimSpace(text); {
	case len(trimmed) == 0:
		return errors.New("the state is empty: " + pullHint)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errors.New("this is a saved plan or another zip archive, not a state: " + pullHint)
	case bytes.HasPrefix(text, []byte("\x1f\x8b")):
		return errors.New("the state is compressed: unpack it with gunzip")
	case syntax == nil:
		valid := 0
		for r, size := utf8.DecodeRune(text); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(text[valid:]) {
			valid += size
		}
		return fmt.Errorf("the state is not UTF-8 at %s: save it as UTF-8, or pull it again", position(text, valid))
	case trimmed[0] != '{':
		return errors.New("the state is not JSON: " + pullHint + ", with nothing before its first brace")
	case strings.Contains(syntax.Error(), "max depth"):
		return fmt.Errorf("the state's values nest more than %d deep", MaxDepth)
	case int(syntax.Offset) >= len(text) && !strings.Contains(syntax.Error(), "after top-level value"):
		return fmt.Errorf("the state is truncated: it ends at %s, inside its JSON; copy or pull it again", position(text, len(text)))
	}
	return fmt.Errorf("the state is not valid JSON at %s: mend it there, or pull it again", position(text, int(syntax.Offset)-1))
}

func position(text []byte, offset int) string {
	before := text[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// depth measures the nesting of valid JSON.
func depth(data []byte) (deepest int) {
	now, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			now++
			deepest = max(deepest, now)
		case c == '}' || c == ']':
			now--
		}
	}
	return deepest
}

// object is the members of a JSON object.
type object map[string]gjson.Result

// members refuses a repeated key, of which readers could take either value.
func members(v gjson.Result) (object, error) {
	if !v.IsObject() {
		return nil, errors.New("it is not an object")
	}
	o := object{}
	for key, value := range v.ForEach {
		if _, repeated := o[key.Str]; repeated {
			return nil, fmt.Errorf("it has the key %s twice", diag.Quote(key.Str))
		}
		o[key.Str] = value
	}
	return o, nil
}

// expect checks that each key, if it is there and not null, has a value that starts with a given character.
func (o object) expect(first byte, kind string, keys ...string) error {
	for _, key := range keys {
		if v := o[key]; v.Type != gjson.Null && v.Raw[0] != first {
			return fmt.Errorf("its %q is not %s", key, kind)
		}
	}
	return nil
}

// emptied returns an object with nothing in the arrays or objects at some of its keys.
func emptied(v gjson.Result, keys ...string) string {
	return string(rewrite(nil, v.Raw, func(out []byte, key string, value gjson.Result) []byte {
		for _, k := range keys {
			if k == key && value.Type == gjson.JSON {
				return append(out, value.Raw[0], value.Raw[len(value.Raw)-1])
			}
		}
		return append(out, value.Raw...)
	}))
}

// parse reads valid, compact JSON.
func parse(text string) (*File, error) {
	root := gjson.Parse(text)
	top, err := members(root)
	if err != nil {
		return nil, fmt.Errorf("this is not a state: %w; %s", err, pullHint)
	}
	if err := checkFormat(top); err != nil {
		return nil, err
	}
	f := &File{JSON: emptied(root, "outputs", "resources"), Lineage: top["lineage"].Str, TerraformVersion: top["terraform_version"].Str}
	if err := cmp.Or(f.readHeader(top), f.readOutputs(top["outputs"]), f.readResources(top["resources"])); err != nil {
		return nil, fmt.Errorf("the state is malformed: %w", err)
	}
	return f, nil
}

func checkFormat(top object) error {
	switch version := top["version"]; {
	case top["encryption_version"].Exists() || top["encrypted_data"].Exists():
		return ErrEncrypted
	case top["format_version"].Exists() && !version.Exists():
		return errors.New("this is the output of `show -json`, which leaves out part of a state: " + pullHint)
	case version.Type != gjson.Number:
		return errors.New(`this is not a state, as it has no "version" number: ` + pullHint)
	case version.Num < 4 && top["backend"].Exists() && !top["modules"].Get("0.resources.*").Exists():
		return errors.New("this is the record of a backend's settings, as in .terraform/, not a state: " + pullHint)
	case version.Num < 4:
		return fmt.Errorf("the state has format version %.10s, from before Terraform 0.12: apply once with 0.12 or later, which writes version 4", version.Raw)
	case version.Num != 4:
		return fmt.Errorf("the state has format version %.10s, and this release of Stategraph reads only version 4", version.Raw)
	}
	return nil
}

func (f *File) readHeader(top object) (err error) {
	if serial := top["serial"]; serial.Exists() {
		if f.Serial, err = strconv.ParseInt(serial.Raw, 10, 64); err != nil || f.Serial < 0 {
			return errors.New(`its "serial" is not a whole number from 0 up`)
		}
	}
	return cmp.Or(top.expect('"', "a string", "lineage", "terraform_version"), top.expect('{', "an object", "outputs"), top.expect('[', "a list", "resources"))
}

func (f *File) readOutputs(outputs gjson.Result) error {
	if !outputs.IsObject() {
		return nil
	}
	if _, err := members(outputs); err != nil {
		return fmt.Errorf("outputs: %w", err)
	}
	for name, value := range outputs.ForEach {
		o, err := members(value)
		if err != nil || strings.ContainsRune(name.Str, 0) {
			return fmt.Errorf("the output %s: %w", diag.Quote(name.Str), cmp.Or(err, errors.New("that is not a name")))
		}
		f.Outputs = append(f.Outputs, Output{Name: name.Str, JSON: value.Raw, Sensitive: o["sensitive"].Bool()})
	}
	return nil
}

func (f *File) readResources(resources gjson.Result) error {
	if !resources.IsArray() {
		return nil
	}
	seen, instances := map[string]bool{}, 0
	for _, value := range resources.ForEach {
		r, err := readResource(value)
		if err != nil {
			return fmt.Errorf("resources[%d]: %w", len(f.Resources), err)
		}
		if seen[r.Address()] {
			return fmt.Errorf("it lists the resource %s twice", diag.Quote(r.Address()))
		}
		if instances += max(1, len(r.Instances)); instances > MaxInstances {
			return fmt.Errorf("it has more than %d instances", MaxInstances)
		}
		seen[r.Address()], f.Resources = true, append(f.Resources, r)
	}
	return nil
}

func readResource(v gjson.Result) (Resource, error) {
	o, err := members(v)
	if err == nil {
		err = cmp.Or(o.expect('"', "a string", "module", "mode", "type", "name", "provider"), o.expect('[', "a list", "instances"))
	}
	if err != nil {
		return Resource{}, err
	}
	r := Resource{
		JSON:   emptied(v, "instances"),
		Module: o["module"].Str, Mode: o["mode"].Str, Type: o["type"].Str, Name: o["name"].Str, Provider: o["provider"].Str,
	}
	if r.address, err = resourceAddress(r.Module, r.Mode, r.Type, r.Name); err != nil || !o["instances"].IsArray() {
		return r, err
	}
	seen := map[[2]string]bool{}
	for _, value := range o["instances"].ForEach {
		i, err := readInstance(value)
		if err != nil {
			return r, fmt.Errorf("instances[%d] of %s: %w", len(r.Instances), diag.Quote(r.Address()), err)
		}
		key := [2]string{i.Suffix(), i.Deposed}
		if seen[key] {
			return r, fmt.Errorf("it lists the instance %s twice", diag.Quote(r.Address()+i.Suffix()))
		}
		seen[key], r.Instances = true, append(r.Instances, i)
	}
	return r, nil
}

func readInstance(v gjson.Result) (Instance, error) {
	o, err := members(v)
	if err == nil {
		err = cmp.Or(o.expect('"', "a string", "deposed", "status"), o.expect('{', "an object", "attributes", "attributes_flat"),
			o.expect('[', "a list", "sensitive_attributes", "dependencies"))
	}
	if err != nil {
		return Instance{}, err
	}
	i := Instance{
		JSON: v.Raw, Deposed: o["deposed"].Str, Tainted: o["status"].Str == "tainted", CreateBeforeDestroy: o[createBeforeDestroy].Bool(),
		attributes: "{}", marks: o["sensitive_attributes"].Raw, dependencies: o["dependencies"].Raw,
	}
	for _, key := range []string{"attributes_flat", "attributes"} {
		if o[key].IsObject() {
			i.attributes = o[key].Raw
		}
	}
	switch key := o["index_key"]; key.Type {
	case gjson.Null:
	case gjson.String, gjson.Number:
		i.Key = key.Raw
	default:
		return i, errors.New(`its "index_key" is neither a number nor a string`)
	}
	return i, nil
}
