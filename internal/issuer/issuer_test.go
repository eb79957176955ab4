package issuer_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stategraph/dirspace"
	"stategraph/internal/cloudauth/cloudtest"
	"stategraph/internal/issuer"
	"stategraph/internal/keyring/keytest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/seeded"
)

func TestMain(m *testing.M) {
	seeded.Rapid(100)
	os.Exit(pgtest.Main(m))
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

type world struct {
	*issuer.Issuer
	t *testing.T
}

func newWorld(t *testing.T) world {
	ctx, pool := t.Context(), pgtest.New(t)
	id := must.Get(tenant.Operator(ctx, pool))
	ring := keytest.Open(t, pool)
	iss := &issuer.Issuer{Keys: issuer.Keys{Pool: pool, Tenant: id, Keyring: ring}, Log: slog.New(slog.DiscardHandler)}
	mux := http.NewServeMux()
	mux.HandleFunc(issuer.DiscoveryRoute, iss.ServeDiscovery)
	mux.HandleFunc(issuer.KeysRoute, iss.ServeKeys)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	iss.URL = server.URL
	return world{iss, t}
}

func (w world) token() string { return must.Get(w.Token(w.t.Context(), issuer.Identity{}, "cloud")) }

func (w world) verifies(token string) bool {
	_, err := cloudtest.Verify(w.URL, token, "cloud")
	return err == nil
}

// age moves every key's time back.
func (w world) age(by time.Duration) {
	must.Get(w.Keys.Pool.Exec(w.t.Context(), `UPDATE signing_keys SET signs_from = signs_from - $1::interval`, by))
}

// signer is the token's header, which names its key.
func signer(token string) string { return strings.Split(token, ".")[0] }

func TestTokensAreShortLivedAndForOneAudience(t *testing.T) {
	w := newWorld(t)
	for audience, life := range map[string]time.Duration{"sts.amazonaws.com": 5 * time.Minute, "api://AzureADTokenExchange": time.Hour} {
		token := must.Get(w.Token(t.Context(), issuer.Identity{}, audience))
		claims := must.Get(cloudtest.Verify(w.URL, token, audience))
		equal(t, "life, with the minute of backdating", must.Get(claims.GetExpirationTime()).Sub(must.Get(claims.GetIssuedAt()).Time), life+time.Minute)
		equal(t, "good for another audience", w.verifies(token), false)
	}
}

func TestReplicasShareOneSealedKey(t *testing.T) {
	w := newWorld(t)
	tokens := make([]string, 4)
	var replicas sync.WaitGroup
	for i := range tokens {
		replicas.Go(func() { tokens[i] = world{new(*w.Issuer), t}.token() })
	}
	replicas.Wait()
	for _, token := range tokens {
		equal(t, "verifies", w.verifies(token), true)
		equal(t, "key", signer(token), signer(tokens[0]))
	}
	var private []byte
	var publicHasSecret bool
	equal(t, "error", w.Keys.Pool.QueryRow(t.Context(), `SELECT private, public ? 'd' FROM signing_keys`).Scan(&private, &publicHasSecret), nil)
	equal(t, "the private key can be read", publicHasSecret || bytes.Contains(private, []byte(`"RSA"`)), false)
}

func TestRotationBreaksNoToken(t *testing.T) {
	w := newWorld(t)
	old := w.token()
	must.Get(w.Keys.Rotate(t.Context()))
	equal(t, "the key during the notice", signer(w.token()), signer(old))

	w.age(24 * time.Hour)
	fresh := w.token()
	equal(t, "the old key still signs", signer(fresh) == signer(old), false)
	equal(t, "old and fresh verify", []bool{w.verifies(old), w.verifies(fresh)}, []bool{true, true})

	w.age(2 * time.Hour)
	equal(t, "old and fresh verify later", []bool{w.verifies(old), w.verifies(fresh)}, []bool{false, true})
}

func TestANewKeyIsPublishedBeforeItSigns(t *testing.T) {
	w := newWorld(t)
	must.Get(w.Keys.Rotate(t.Context())) // The first has nobody to wait for.
	equal(t, "verifies", w.verifies(w.token()), true)
	must.Get(w.Keys.Rotate(t.Context()))
	answer := httptest.NewRecorder()
	w.ServeKeys(answer, httptest.NewRequest(http.MethodGet, issuer.KeysRoute, nil))
	equal(t, "published keys", strings.Count(answer.Body.String(), `"kid"`), 2)
}

func TestReplaceWithdrawsTokens(t *testing.T) {
	w := newWorld(t)
	old := w.token()
	equal(t, "error", w.Keys.Replace(t.Context()), nil)
	equal(t, "old and fresh verify", []bool{w.verifies(old), w.verifies(w.token())}, []bool{false, true})
}

func TestSubject(t *testing.T) {
	id := issuer.Identity{Tenant: "default", Installation: "github", Repository: "acme/infra", Operation: "apply", Environment: "prod"}
	equal(t, "a hook", id.Subject(), "tenant=default:repo=github/acme/infra:op=apply:env=prod:hook")
	id.Fork, id.Dirspace = true, &dirspace.Key{Dir: "a/é *:env=x", Workspace: "%3A"}
	equal(t, "a fork", id.Subject(), "fork:tenant=default:repo=github/acme/infra:op=apply:env=prod:dir=a/%C3%A9%20%2A%3Aenv%3Dx:ws=%253A")
}

func TestNoNameForgesAField(t *testing.T) {
	parts := rapid.SampledFrom([]string{":", "=", "%", "%3A", "*", "?", "env", "ws", "hook", "fork", "op=apply", "/", "\n", "\xff", "é"})
	name := rapid.Map(rapid.SliceOfN(parts, 0, 6), func(s []string) string { return strings.Join(s, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := [][2]string{{"tenant"}, {"repo"}, {"op"}, {"env"}, {"dir"}, {"ws"}}
		for i := range want {
			want[i][1] = name.Draw(t, want[i][0])
		}
		id := issuer.Identity{
			Tenant: want[0][1], Installation: "github", Repository: want[1][1], Operation: want[2][1], Environment: want[3][1],
			Dirspace: &dirspace.Key{Dir: want[4][1], Workspace: want[5][1]},
		}
		want[1][1] = "github/" + want[1][1]
		var got [][2]string
		for field := range strings.SplitSeq(id.Subject(), ":") {
			key, value, _ := strings.Cut(field, "=")
			if strings.ContainsAny(value, "=*?") {
				t.Fatalf("%q holds a separator or a wildcard", value)
			}
			got = append(got, [2]string{key, must.Get(url.PathUnescape(value))})
		}
		if !cmp.Equal(got, want) {
			t.Fatalf("%s reads as %q, want %q", id.Subject(), got, want)
		}
	})
}
