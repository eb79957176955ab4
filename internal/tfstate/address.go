package tfstate

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"stategraph/internal/diag"
)

// Address names a module, a resource or an instance. Keys that are left out stand for any.
type Address struct {
	modules []step
	// block is "TYPE.NAME", with its mode before it unless that is managed. It is empty for a module.
	block string
	key   string
}

// step is a name and the key after it, with its brackets.
type step struct{ name, key string }

// ParseAddress reads an address as the engines print it.
func ParseAddress(text string) (Address, error) {
	var a Address
	steps, ok := splitSteps(text)
	for len(steps) >= 2 && steps[0] == (step{name: "module"}) {
		a.modules, steps = append(a.modules, steps[1]), steps[2:]
	}
	for i, s := range steps {
		ok = ok && (s.key == "" || i == len(steps)-1)
		a.block, a.key = strings.TrimPrefix(a.block+"."+s.name, "."), s.key
	}
	if !ok || len(steps) == 1 || len(steps) > 3 {
		return Address{}, fmt.Errorf(`%s is not an address: write it as aws_vpc.main, module.app or 'aws_subnet.this["a"]', in quotes that keep it from the shell`,
			diag.Quote(text))
	}
	return a, nil
}

func splitSteps(text string) (steps []step, ok bool) {
	for {
		end := strings.IndexAny(text, ".[")
		if end < 0 {
			end = len(text)
		}
		s := step{name: text[:end]}
		text = text[end:]
		if strings.HasPrefix(text, "[") {
			end = keyEnd(text)
			s.key, text = text[:end], text[end:]
		}
		if steps = append(steps, s); !isName(s.name) || text != "" && text[0] != '.' {
			return nil, false
		} else if text == "" {
			return steps, true
		}
		text = text[1:]
	}
}

// keyEnd returns the length of the [0] or ["key"] that text starts with, or 0.
func keyEnd(text string) int {
	end := len(text) - len(strings.TrimLeft(text[1:], "0123456789"))
	if strings.HasPrefix(text, `["`) {
		for end = 2; end < len(text) && text[end] != '"' && text[end] != 0; end++ {
			if text[end] == '\\' && end+1 < len(text) && text[end+1] != 0 {
				end++
			}
		}
		if !strings.HasPrefix(text[end:], `"`) {
			return 0
		}
		end++
	}
	if end == 1 || !strings.HasPrefix(text[end:], "]") {
		return 0
	}
	return end + 1
}

func isName(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r == '.' || r == '[' || r == ']' || r == '"' })
}

func resourceAddress(module, mode, kind, name string) (a Address, err error) {
	if len(module)+len(kind)+len(name) > MaxAddress {
		return a, fmt.Errorf("its address is over %d bytes long", MaxAddress)
	}
	if mode == "" || strings.Trim(mode, "abcdefghijklmnopqrstuvwxyz") != "" {
		return a, fmt.Errorf(`its "mode" is %s, and not managed or data`, diag.Quote(mode))
	}
	if module != "" {
		if a, err = ParseAddress(module); err != nil || a.block != "" {
			return a, fmt.Errorf(`its "module", %s, is not a module's address`, diag.Quote(module))
		}
	}
	if len(a.modules) > MaxModuleDepth {
		return a, fmt.Errorf("it is more than %d modules deep", MaxModuleDepth)
	}
	for _, field := range [][2]string{{"type", kind}, {"name", name}} {
		if !isName(field[1]) {
			return a, fmt.Errorf("its %q, %s, is not a name", field[0], diag.Quote(field[1]))
		}
	}
	if a.block = kind + "." + name; mode != Managed {
		a.block = mode + "." + a.block
	}
	return a, nil
}

// keySuffix spells a key, given as JSON, as the engines do in an address.
func keySuffix(key string) string {
	v := gjson.Parse(key)
	switch v.Type {
	case gjson.Number:
		return "[" + key + "]"
	case gjson.String:
		return `["` + escapeKey(v.Str) + `"]`
	default:
		return ""
	}
}

var keyEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "${", "$${", "%{", "%%{")

func escapeKey(key string) string {
	var out strings.Builder
	for _, r := range keyEscapes.Replace(key) {
		switch {
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	return out.String()
}

func (a Address) String() string { return a.keyedTo(len(a.modules)) + a.key }

// keyedTo spells the address with the keys of only its first n modules.
func (a Address) keyedTo(n int) string {
	if len(a.modules) == 0 {
		return a.block
	}
	text := make([]byte, 0, 128)
	for i, m := range a.modules {
		if text = append(append(text, "module."...), m.name...); i < n {
			text = append(text, m.key...)
		}
		text = append(text, '.')
	}
	return strings.TrimSuffix(string(append(text, a.block...)), ".")
}

// Resource is the address without its instance's key.
func (a Address) Resource() string { return a.keyedTo(len(a.modules)) }

// Split returns the fields by which a state names the resource. For a module, only the first is set.
func (a Address) Split() (module, mode, resourceType, name string) {
	module = Address{modules: a.modules}.String()
	switch words := strings.Split(a.block, "."); len(words) {
	case 2:
		return module, Managed, words[0], words[1]
	case 3:
		return module, words[0], words[1], words[2]
	}
	return module, "", "", ""
}

// Covers reports whether the instance or resource at another address is, or is within, this one.
func (a Address) Covers(other Address) bool {
	if len(a.modules) > len(other.modules) {
		return false
	}
	for i, m := range a.modules {
		if theirs := other.modules[i]; m.name != theirs.name || cmp.Or(m.key, theirs.key) != theirs.key {
			return false
		}
	}
	return a.block == "" || len(a.modules) == len(other.modules) && a.block == other.block && cmp.Or(a.key, other.key) == other.key
}

// Modules lists the modules that the address is or lies in, the outermost first. One that has a key is listed without
// it, which stands for all of its instances, and then with it.
func (a Address) Modules() []string {
	var all []string
	for i, m := range a.modules {
		text := Address{modules: a.modules[:i+1]}.String()
		if m.key != "" {
			all = append(all, strings.TrimSuffix(text, m.key))
		}
		all = append(all, text)
	}
	return all
}
