// Package signin tests the ways into the built server's console.
package signin

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/idp/idptest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

var oneTimeLink = regexp.MustCompile(`http\S+/sign-in/link\?token=(\w+)`)

type server struct {
	t        *testing.T
	url, dir string
	env      []string
}

func serve(t *testing.T, env ...string) server {
	t.Parallel()
	address := must.Get(stage.Address())
	s := server{t: t, url: "http://" + address, dir: t.TempDir()}
	s.env = stage.Environ(append(env, "STATEGRAPH_DATA_DIR="+s.dir, "STATEGRAPH_DATABASE_URL="+pgtest.URL(t), "STATEGRAPH_API_BASE="+s.url)...)
	stage.Serve(t, filepath.Join(s.dir, "output"), s.env, address, "--log-level", "debug")
	s.env = append(s.env, "STATEGRAPH_API_KEY="+strings.TrimSpace(s.read("admin.key")))
	return s
}

func (s server) read(name string) string {
	return string(must.Get(os.ReadFile(filepath.Join(s.dir, name))))
}

// open returns the page that a new browser ends on.
func (s server) open(address string) string {
	req := must.Get(http.NewRequestWithContext(s.t.Context(), http.MethodGet, address, nil))
	req.Header = http.Header{"Sec-Fetch-Site": {"none"}, "Sec-Fetch-Dest": {"document"}} // as from the address bar
	resp, err := (&http.Client{Jar: must.Get(cookiejar.New(nil))}).Do(req)
	must.Do(err)
	defer resp.Body.Close()
	return string(must.Get(io.ReadAll(resp.Body)))
}

func TestServeAndTheCLIPrintLinks(t *testing.T) {
	s := serve(t)
	first := oneTimeLink.FindStringSubmatch(s.read("output"))
	second := oneTimeLink.FindStringSubmatch(stage.Run(t, s.env, 0, "console"))
	for _, link := range [][]string{first, second} {
		stage.Matches(t, s.open(link[0]), "Signed in as <b>admin<")
		stage.Matches(t, s.open(link[0]), "This link has been used")
	}
	output := s.read("output")
	verify.Equal(t, []int{strings.Count(output, first[1]), strings.Count(output, second[1]), strings.Count(output, "plain http")}, []int{1, 0, 0})
}

func TestTheLinkCanBeTurnedOffAndPlainHTTPIsWarnedOf(t *testing.T) {
	output := serve(t, "STATEGRAPH_NO_SIGN_IN_LINK=true", "STATEGRAPH_PUBLIC_URL=http://stategraph.example.com").read("output")
	stage.Matches(t, output, "the public URL is plain http")
	verify.Equal(t, oneTimeLink.FindString(output), "")
}

func TestSignInWithOpenIDConnect(t *testing.T) {
	provider := idptest.New(t)
	provider.Down.Store(true)
	s := serve(t, provider.Env()...)
	provider.Down.Store(false)
	button := s.url + "/sign-in/oidc"

	provider.Admit(idptest.User{ID: 7, Name: "carol@example.com"})
	stage.Matches(t, s.open(button), "not a member yet.*carol@example.com")
	stage.Run(t, s.env, 0, "members", "add", "carol@example.com", "--role", "read")
	stage.Matches(t, s.open(button), "Signed in as <b>carol@example.com<")

	provider.Admit(idptest.User{ID: 8, Name: "carol@example.com"})
	stage.Matches(t, s.open(button), "signs in with another account")
	stage.Run(t, s.env, 0, "admin", "reset-sign-in", "carol@example.com")
	stage.Matches(t, s.open(button), "Signed in as <b>carol@example.com<")

	// With a provider, output that is no terminal gets no link.
	verify.Equal(t, regexp.MustCompile("token=|"+idptest.ClientSecret).FindString(s.read("output")), "")
}
