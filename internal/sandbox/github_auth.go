package sandbox

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/subtle"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const githubAppID = 271828

// githubApp is the one App that the forge knows. The forge's lock guards its maps and lifetime.
type githubApp struct {
	enabled atomic.Bool
	// offered is the manifest that awaits its confirmation, made the App's own, and code what fetches its secrets once.
	offered, made manifest
	code          string
	// key is made on first use, since that takes longer than everything else in Start.
	key           func() (*rsa.PrivateKey, error)
	installations map[string]int64
	tokens        map[string]identity
	lifetime      time.Duration
}

func newGitHubApp(enabled bool) *githubApp {
	app := &githubApp{
		key:           sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) }),
		installations: map[string]int64{},
		tokens:        map[string]identity{},
		lifetime:      time.Hour,
	}
	app.enabled.Store(enabled)
	return app
}

// identity is who holds a token, and what it reaches.
type identity struct {
	user string
	// installation is zero for the plain token.
	installation int64
	// only lists the repositories of a narrowed token.
	only     []*Repo
	readOnly bool
	expires  time.Time
}

func (who identity) sees(r *Repo) bool {
	return r != nil && (who.installation == 0 || who.installation == r.installation) &&
		(who.only == nil || slices.Contains(who.only, r))
}

// AppID is the id of the GitHub App. See [Options.App].
func (f *Forge) AppID() int64 { return githubAppID }

// AppPrivateKey is the App's key as GitHub hands it out: PKCS#1 in PEM.
func (f *Forge) AppPrivateKey() ([]byte, error) {
	key, err := f.app.key()
	if err != nil {
		return nil, fmt.Errorf("generate the App's key: %w", err)
	}
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), nil
}

// ExpireTokens ends every installation token minted so far, sooner than its holder was told.
func (f *Forge) ExpireTokens() { f.update(func() { clear(f.app.tokens) }) }

// SetTokenLifetime says how long installation tokens live from now on. It starts at GitHub's one hour.
func (f *Forge) SetTokenLifetime(d time.Duration) { f.update(func() { f.app.lifetime = d }) }

// installationFor needs the lock.
func (f *Forge) installationFor(owner string) int64 {
	if f.app.enabled.Load() && f.app.installations[fold(owner)] == 0 {
		f.app.installations[fold(owner)] = f.nextID()
	}
	return f.app.installations[fold(owner)]
}

// identify accepts the plain token and live installation tokens.
func (f *Forge) identify(token string) (identity, bool) {
	if subtle.ConstantTimeCompare([]byte(token), []byte(f.Token())) == 1 {
		return identity{user: TokenOwner}, true
	}
	if who := read(f, func() identity { return f.app.tokens[token] }); time.Now().Before(who.expires) {
		return who, true
	}
	return identity{}, false
}

// identifyApp accepts a JWT that follows GitHub's rules.
func (f *Forge) identifyApp(token string) (identity, bool) {
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil || !f.app.enabled.Load() {
		return identity{}, false
	}
	key, err := f.app.key()
	var claims jwt.Claims
	if err != nil || parsed.Claims(&key.PublicKey, &claims) != nil || claims.IssuedAt == nil || claims.Expiry == nil {
		return identity{}, false
	}
	now := time.Now()
	if claims.ValidateWithLeeway(jwt.Expected{Issuer: strconv.Itoa(githubAppID), Time: now}, 0) != nil ||
		claims.Expiry.Time().After(now.Add(10*time.Minute)) {
		return identity{}, false
	}
	return identity{user: AppUser}, true
}

func (c *githubCall) findInstallation() reply {
	if c.repo.installation == 0 {
		return notFound()
	}
	return reply{http.StatusOK, c.forge.githubInstallation(c.repo.installation, c.repo.owner())}
}

func (c *githubCall) mintToken() reply {
	var ask struct {
		Names       []string          `json:"repositories"`
		IDs         []int64           `json:"repository_ids"`
		Permissions map[string]string `json:"permissions"`
	}
	if c.req.ContentLength != 0 && !c.decode(&ask) {
		return badJSON()
	}
	who := identity{
		user: AppUser, installation: c.number("installation"), readOnly: len(ask.Permissions) > 0,
		expires: time.Now().Add(c.forge.app.lifetime),
	}
	for _, level := range ask.Permissions {
		who.readOnly = who.readOnly && level == "read"
	}
	installed := false
	for _, r := range c.forge.repos {
		if r.installation == who.installation {
			installed = true
			if slices.Contains(ask.IDs, r.id) || slices.Contains(ask.Names, r.name()) {
				who.only = append(who.only, r)
			}
		}
	}
	if !installed {
		return notFound()
	}
	if len(who.only) < len(ask.IDs)+len(ask.Names) {
		return failure(http.StatusUnprocessableEntity, "A repository does not exist or is not accessible to the installation.")
	}
	token := "sandbox-installation-token-" + rand.Text()
	c.forge.app.tokens[token] = who
	return reply{http.StatusCreated, object{"token": token, "expires_at": githubTime(who.expires)}}
}
