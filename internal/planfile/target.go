package planfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"stategraph/internal/scope/source"
)

// kind is what a path holds.
type kind int

const (
	other kind = iota
	empty
	ours
	// stock is the engines' own plan file.
	stock
)

// engineName matches the names under which the engines or this program would read a file as something else.
var engineName = regexp.MustCompile(`(?i)\.(?:tf|tofu|tfvars)(?:\.json)?$|\.tfstate(?:\.backup)?$|^\.terraform\.lock\.hcl$|^stategraph\.json$`)

func kindOf(path string) (kind, error) {
	// Opening a pipe would block.
	info, err := os.Stat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return other, err
	case info.Size() == 0:
		return empty, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return other, err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, int64(len(source.PlanMagic))))
	if string(start) == source.PlanMagic {
		return ours, nil
	}
	if strings.HasPrefix(string(start), "PK") {
		if archive, _ := zip.NewReader(f, info.Size()); archive != nil && slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "tfplan" }) {
			return stock, nil
		}
	}
	return other, err
}

// Is reports whether a file begins as a plan file does.
func Is(path string) bool {
	kind, _ := kindOf(path)
	return kind == ours
}

// CheckTarget says why a plan must not be saved at a path. Only another plan, or an empty file, is ever replaced.
func CheckTarget(path string) error {
	if engineName.MatchString(filepath.Base(path)) {
		return fmt.Errorf("%s has the name of a configuration or state file: choose another, such as tfplan", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no directory %s: make it first", filepath.Dir(path))
	}
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return fmt.Errorf("%s cannot be written (%w): choose another directory", path, err)
	}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if kind, _ := kindOf(path); kind == other || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is there already, and is no plan file: choose another name, or remove it", path)
	}
	return nil
}
