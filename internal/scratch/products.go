package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxProducts bounds what a plan hands on to its apply.
const maxProducts = 512 << 20

// Product is a file that the engine wrote in a copy while it planned, such as the zip of an archive_file. The apply
// reads no data source again, and so expects to find it.
type Product struct {
	// Path is from the directory that was given to [Slot.Products].
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode"`
	Data []byte      `json:"data"`
}

// Products returns the files that have been written in the copy since it was made. from is an original path, and so
// are those that skip gets.
func (s *Slot) Products(from string, skip Filter) (products []Product, err error) {
	var size int64
	err = s.walk(skip, func(path string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() || !s.isWritten(path, info) {
			return nil
		}
		if size += info.Size(); size > maxProducts {
			return fmt.Errorf("they come to over %d MiB, reached at %s: have it written to an absolute path", maxProducts>>20, path)
		}
		data, readErr := os.ReadFile(s.Path(path))
		rel, err := filepath.Rel(from, path)
		products = append(products, Product{Path: rel, Mode: info.Mode().Perm(), Data: data})
		return errors.Join(readErr, err)
	})
	if err != nil {
		return nil, fmt.Errorf("save the files that the plan wrote: %w", err)
	}
	return products, nil
}

// Restore puts back what Products returned. It follows no link out of the copy.
func (s *Slot) Restore(from string, products []Product) error {
	if len(products) == 0 {
		return nil
	}
	root, err := os.OpenRoot(s.Path("/"))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, p := range products {
		original := filepath.Join(from, p.Path)
		path := "." + original
		err := errors.Join(root.MkdirAll(filepath.Dir(path), 0o755), root.RemoveAll(path), root.WriteFile(path, p.Data, 0o600), root.Chmod(path, p.Mode.Perm()))
		if err := errors.Join(err, s.note(original)); err != nil {
			return fmt.Errorf("put back %s, which the plan wrote: %w", p.Path, err)
		}
	}
	return nil
}
