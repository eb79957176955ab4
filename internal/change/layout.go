package change

import (
	"crypto/sha256"
	"errors"
	"strconv"

	"stategraph/dirspace"
)

var errNoContents = errors.New("a layout has no contents")

// layout is a tree's paths without its files' contents, or the ids that stand for them. Most edits leave it as it was,
// so a catalog that could be made from it alone serves every such commit.
type layout struct {
	files []dirspace.File
	// asked is true once someone has wanted contents.
	asked bool
}

// layoutOf also returns what identifies the layout.
func layoutOf(tree dirspace.Tree) (*layout, [sha256.Size]byte) {
	l, h := &layout{files: tree.Files()}, sha256.New()
	var line []byte
	for i, f := range l.files {
		l.files[i].ID = ""
		line = append(strconv.AppendBool(append(append(line[:0], f.Path...), 0), f.Link), 0)
		h.Write(line)
	}
	return l, [sha256.Size]byte(h.Sum(nil))
}

func (l *layout) Files() []dirspace.File { return l.files }

func (l *layout) Read([]dirspace.File) ([][]byte, error) {
	l.asked = true
	return nil, errNoContents
}

// catalogOfLayout returns the catalog of any commit with a tree's layout, or nil if it depends on contents.
func (a *analysis) catalogOfLayout(key catalogKey, cfg configFile, tree dirspace.Tree, opts dirspace.Options) (*dirspace.Catalog, error) {
	if cfg.Indexer.Enabled {
		return nil, nil
	}
	l, digest := layoutOf(tree)
	key.commit, key.files = "", digest
	return remember(a.catalogs, key, func() (*dirspace.Catalog, error) {
		catalog, err := dirspace.Discover(cfg.Config, l, opts)
		if l.asked {
			return nil, nil
		}
		return catalog, err
	})
}
