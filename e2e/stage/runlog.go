package stage

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
)

// RunLink matches the link to a run in a comment or a status.
var RunLink = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)(/runs/[-0-9a-f]{36})`)

// LinkedLog asks the API for the log of the first run that a text links to.
func LinkedLog(t testing.TB, key, text string) string {
	t.Helper()
	link := RunLink.FindStringSubmatch(text)
	if link == nil {
		t.Fatalf("there is no link to a run in:\n%s", text)
	}
	req := must.Get(http.NewRequest(http.MethodGet, link[1]+"/api/v1"+link[2]+"/log", nil)) //nolint:noctx // A test's context has ended by its cleanup.
	req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(key))
	resp, err := http.DefaultClient.Do(req)
	must.Do(err)
	defer resp.Body.Close()
	log := string(must.Get(io.ReadAll(resp.Body)))
	if resp.StatusCode != http.StatusOK {
		t.Errorf("GET %s: %s: %s", req.URL, resp.Status, log)
	}
	return log
}
