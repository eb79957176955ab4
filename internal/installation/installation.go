// Package installation keeps the server's connections to forges, and routes each repository's calls to its own.
package installation

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/repo"
	"stategraph/internal/vcs"
)

// Installation is one connection to a forge.
type Installation struct {
	// Name qualifies the paths of its repositories. One from the server's settings is named for its forge.
	Name string
	// Tenant owns it and its repositories, for good. One from the server's settings is the operator's.
	Tenant     uuid.UUID
	TenantName string
	Forge      Kind
	// APIURL is empty for the forge's public site.
	APIURL string
	// Owner bounds a stored installation: a GitLab group's numeric id, or a GitHub account's login. One from the
	// server's settings has none, and reaches all that its credentials do.
	Owner string
	// OwnerPath is what the forge called the owner when the credentials were last set.
	OwnerPath string
	// InstallURL is the page on which an App is given repositories, if it was made from a manifest.
	InstallURL string
	// CentralConfig is the path of the repository whose config merges with each of the installation's.
	CentralConfig string
	Credentials   Credentials

	// Version grows with each change.
	Version int64
	// Failure is why its work waits, since FailedAt. It is empty while the forge takes the credentials.
	Failure  string
	FailedAt time.Time
}

// Credentials are an installation's secrets. It has a Token, or on GitHub an AppID and an AppKey.
type Credentials struct {
	Token         string `json:"token,omitempty"`
	AppID         int64  `json:"app_id,omitempty"`
	AppKey        string `json:"app_key,omitempty"`
	WebhookSecret string `json:"webhook_secret"`
}

// Secrets lists the values that must reach no log.
func (c Credentials) Secrets() []string {
	return slices.DeleteFunc([]string{c.Token, c.AppKey, c.WebhookSecret}, func(s string) bool { return s == "" })
}

// Mask takes the installation's secrets out of a text that quotes its forge.
func (in Installation) Mask(text string) string {
	for _, secret := range in.Credentials.Secrets() {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}

// Stored reports whether the installation comes from the database rather than from the server's settings.
func (in Installation) Stored() bool { return in.Name != string(in.Forge) }

func (in Installation) owner() vcs.Owner { return vcs.Owner{ID: in.Owner, Path: in.OwnerPath} }

// Remedy says how to replace the credentials.
func (in Installation) Remedy() string {
	switch {
	case !in.Stored():
		return "set " + kinds[in.Forge].variables + " anew, and restart the server"
	case in.Credentials.AppID != 0:
		return "run `stategraph admin installations update " + in.Name + " --app-key-file FILE`"
	}
	return "run `stategraph admin installations update " + in.Name + " --token-file FILE`"
}

// minSecret refuses webhook secrets that could be guessed.
const minSecret = 16

// A secret travels in a header, where spaces are trimmed and other characters are mangled.
var printable = regexp.MustCompile(`^[!-~]*$`)

// check finds what keeps an installation from being stored, without asking the forge.
func (in Installation) check() error {
	var errs []error
	require := func(ok bool, format string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf(format, args...))
		}
	}
	k, known := kinds[in.Forge]
	require(known, "%q is not a forge: use github or gitlab", in.Forge)
	errs = append(errs, checkName(in.Name))
	require(!known || in.Owner != "", "no owner is given: name %s", k.owner)
	require(len(in.Credentials.WebhookSecret) >= minSecret && printable.MatchString(in.Credentials.WebhookSecret),
		"the webhook secret must be %d or more ASCII characters, without spaces: make one with `openssl rand -hex 32`", minSecret)
	require(in.CentralConfig == "" || repo.IsPath(in.CentralConfig), "the central config must be a repository's path, such as acme/stategraph-config")
	return errors.Join(errs...)
}

func checkName(name string) error {
	if _, reserved := kinds[Kind(name)]; reserved {
		return fmt.Errorf("the name %s is kept for the installation in the server's own settings: choose another", name)
	} else if !repo.IsInstallationName(name) {
		return fmt.Errorf("%q cannot name an installation: use up to 40 of a-z, 0-9 and -, starting with a letter", name)
	}
	return nil
}
