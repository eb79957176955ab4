package console

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"

	"github.com/go-chi/chi/v5"
)

const (
	assetDir = "static"
	// stylesheet is all of the stylesheets, in the order of their names, so that a page needs one request for them.
	stylesheet = "console.css"
)

//go:embed static
var static embed.FS

var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

// bundle has one version for all of its files, so that a script can import another by its name.
type bundle struct {
	version string
	files   map[string][]byte
}

var assets = sync.OnceValue(func() bundle {
	files, digest := map[string][]byte{}, sha256.New()
	names, _ := fs.Glob(static, assetDir+"/*") // The files are embedded.
	for _, name := range names {
		content, _ := static.ReadFile(name)
		digest.Write(content)
		if name = path.Base(name); path.Ext(name) == ".css" {
			name = stylesheet
		}
		files[name] = append(files[name], content...)
	}
	return bundle{version: hex.EncodeToString(digest.Sum(nil)[:6]), files: files}
})

func (c *Call) asset(name string) (Link, error) {
	if assets().files[name] == nil {
		return "", fmt.Errorf("there is no asset %s", name)
	}
	return c.Root(assetDir, assets().version, name), nil
}

// serveAsset needs no session, since the sign-in page has a style too. The files are the same on every server.
func serveAsset(w http.ResponseWriter, req *http.Request) {
	name := chi.URLParam(req, "name")
	content, ok := assets().files[name]
	if !ok {
		http.NotFound(w, req)
		return
	}
	// During an upgrade, a page may come from one release and its assets from another.
	caching := "no-store"
	if chi.URLParam(req, "version") == assets().version {
		caching = "public, max-age=31536000, immutable"
	}
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("Content-Type", assetTypes[path.Ext(name)])
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(content) // It fails only for a browser that has gone.
}
