package tfstate

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// A state marks only what the configuration did, unless its engine was recent enough to add what the provider's
// schema does. An import comes with no schema, so secrets are also known by their names and looks.
var (
	secretName = regexp.MustCompile(`(?i)password|passwd|passphrase|secret|token|credential|conn(ection)?_?str|(^|_)(pwd|psk)$|` +
		`(private|api|access|account|auth|primary|secondary|master|shared|license|admin|client|signing)[_-]?key|kube_(admin_)?config_raw`)
	// aboutSecret are the endings of names that only refer to a secret, or describe one.
	aboutSecret = regexp.MustCompile(`(?i:(^|[_-])(ids?|arns?|names?|type|ur[li]|endpoint|version|path|file|policy|status|source|method|mode|ref|` +
		`algorithm|enabled|at|time|date|validity|ttl)$|^(http_tokens|secret_suffix|(creation|idempotency)_token)$)|[a-z](Id|Arn|Name|Ref)$`)
	urlWithPassword = regexp.MustCompile(`://[^/@\s:]*:[^/@\s]+@`)
	// reference is a cloud's full name for something, which under a secret's name says only where that is kept.
	reference = regexp.MustCompile(`^(arn:|/subscriptions/|projects/|https://www\.googleapis\.com/)`)
	// identifier adds ids, regions and networks. They often pass through a secret store, and are what people search for.
	identifier = regexp.MustCompile(reference.String() + `|^(` +
		`[a-z]+(-[a-z]+)*-0[0-9a-f]{16}|(vpc|subnet|sg|i|ami|vol|rtb|igw|eni|acl|snap)-[0-9a-f]{8}|` +
		`[a-z]+-(gov-)?(north|south|east|west|central)+-?\d[a-z]?|\d+(\.\d+){3}(/\d+)?)$`)

	// secretTypes lists, by a part of a resource's type, its attributes that hold a secret under a plain name.
	secretTypes = map[string][]string{
		"password":       {"result", "bcrypt_hash"},
		"random_bytes":   {"base64", "hex"},
		"secret":         {"value", "data", "data_json", "binary_data", "plaintext_value"},
		"sensitive_file": {"content", "content_base64"},
		"ssm_parameter":  {"value"},
	}
)

// naming is what the names that lead to a value say of it.
type naming int

const (
	plain naming = iota
	// about is a name such as secret_id.
	about
	// among is a plain name within something that has a secret's.
	among
	secret
)

// guesser remembers its answers: a state has few names, each many times.
type guesser map[string]naming

// name judges a member's name, given that of what holds it.
func (g guesser) name(name string, holder naming) naming {
	n, known := g[name]
	if !known {
		if aboutSecret.MatchString(name) {
			n = about
		} else if secretName.MatchString(name) {
			n = secret
		}
		g[name] = n
	}
	if n == plain && holder >= among {
		return among
	}
	return n
}

// member is name for a member of an object. In {"name": "DB_PASSWORD", "value": ...} the name stands beside the value.
func (g guesser) member(object gjson.Result, key string, holder naming) naming {
	if key == "value" {
		if name := object.Get("name"); name.Type == gjson.String && g.name(name.Str, plain) == secret {
			return secret
		}
	}
	return g.name(key, holder)
}

func looksSecret(s string) bool {
	return strings.Contains(s, "PRIVATE KEY-----") || strings.Contains(s, "://") && urlWithPassword.MatchString(s)
}

func (m *mark) addByType(resourceType string) {
	for part, attributes := range secretTypes {
		if strings.Contains(resourceType, part) {
			for _, name := range attributes {
				m.add(Path{name})
			}
		}
	}
}

// marksSettings reports whether an instance's marked value is only a setting. The provider marks that of every
// parameter, whatever its type.
func marksSettings(r *Resource, i *Instance) bool {
	return r.Type == "aws_ssm_parameter" && strings.HasPrefix(gjson.Get(i.attributes, "type").Str, "String")
}
