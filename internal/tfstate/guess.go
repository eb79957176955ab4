package tfstate

import (
	"regexp"
	"strings"
)

// A state marks only what the configuration did, unless its engine was recent enough to add what the provider's
// schema does. An import comes with no schema, so secrets are also known by their names and looks.
var (
	secretName = regexp.MustCompile(`(?i)password|passwd|passphrase|secret|token|credential|conn(ection)?_?str|(^|_)(pwd|psk)$|` +
		`(private|api|access|account|auth|primary|secondary|master|shared|license|admin|client|signing)[_-]?key|kube_(admin_)?config_raw`)
	// aboutSecret are the endings of names that only refer to a secret, or describe one.
	aboutSecret = regexp.MustCompile(`(?i:[_-](ids?|arns?|names?|type|ur[li]|endpoint|version|path|file|policy|status|source|method|` +
		`algorithm|enabled|at|time|date|validity|ttl)$|^(http_tokens|secret_suffix|(creation|idempotency)_token)$)|[a-z](Id|Arn|Name)$`)
	urlWithPassword = regexp.MustCompile(`://[^/@\s:]*:[^/@\s]+@`)
	// reference is a cloud's full name for something, which under a secret's name says only where that is kept.
	reference = regexp.MustCompile(`^(arn:|/subscriptions/|projects/|https://www\.googleapis\.com/)`)
	// identifier adds ids, regions and networks. They are not sought elsewhere merely because they stood beside a secret.
	identifier = regexp.MustCompile(reference.String() + `|` +
		`^([a-z]+(-[a-z]+)*-([0-9a-f]{8}|[0-9a-f]{17})|[a-z]{2,12}(-[a-z]+)+-?\d[a-z]?|\d+(\.\d+){3}(/\d+)?)$`)

	// secretTypes lists, by a part of a resource's type, its attributes that hold a secret under a plain name.
	secretTypes = map[string][]string{
		"password":       {"result", "bcrypt_hash"},
		"random_bytes":   {"base64", "hex"},
		"secret":         {"value", "data", "data_json", "binary_data", "plaintext_value"},
		"sensitive_file": {"content", "content_base64"},
		"ssm_parameter":  {"value"},
	}
)

// guesser remembers its answers: a state has few names, each many times.
type guesser map[string]bool

func (g guesser) namesSecret(name string) bool {
	secret, known := g[name]
	if !known {
		secret = secretName.MatchString(name) && !aboutSecret.MatchString(name)
		g[name] = secret
	}
	return secret
}

func looksSecret(s string) bool {
	return strings.Contains(s, "PRIVATE KEY-----") || strings.Contains(s, "://") && urlWithPassword.MatchString(s)
}

func marksOfType(resourceType string) (m marks) {
	for part, attributes := range secretTypes {
		if strings.Contains(resourceType, part) {
			for _, name := range attributes {
				m = append(m, Path{name})
			}
		}
	}
	return m
}
