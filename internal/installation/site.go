package installation

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"stategraph/internal/refusal"
	"stategraph/internal/vcs/adapter"
)

// ParseAddress reads where a forge's pages are, as in gitlab.example.com or http://example.com/gitlab.
func ParseAddress(text string) (*url.URL, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	// The text is left out of the error, since it may hold a password.
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" || !adapter.IsBare(u) || strings.ContainsAny(u.Host, ";,'*") {
		return nil, errors.New("a forge's address must look like https://git.example.com, with no user, query or fragment")
	}
	root := strings.TrimSuffix(path.Clean("/"+u.Path), "/")
	root = strings.TrimSuffix(strings.TrimSuffix(root, "/api/v3"), "/api/v4")
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: root}, nil
}

// Addresses are the forges that any tenant's admin may have the server call, besides github.com and gitlab.com.
type Addresses []string

// ParseAddresses reads the operator's list.
func ParseAddresses(texts []string) (list Addresses, err error) {
	for _, text := range texts {
		u, err := ParseAddress(text)
		if err != nil {
			return nil, err
		}
		list = append(list, u.String())
	}
	return list, nil
}

// For lists the addresses at which a kind of forge may be connected, its public one first.
func (list Addresses) For(k Kind) []string { return append([]string{kinds[k].publicWeb}, list...) }

// Choose reads the address that an admin gave, of which only an operator may give any. Empty is the public one.
func (list Addresses) Choose(k Kind, text string, by Admin) (*url.URL, error) {
	if text == "" {
		text = kinds[k].publicWeb
	}
	u, err := ParseAddress(text)
	switch {
	case err != nil:
		return nil, refusal.Invalid.Errorf("%v", err)
	case !by.Operator && !slices.Contains(list.For(k), u.String()):
		return nil, refusal.Forbidden.Errorf("this server connects only to %s: its operator can add another address to `--forge-urls`", strings.Join(list.For(k), ", "))
	}
	return u, nil
}
