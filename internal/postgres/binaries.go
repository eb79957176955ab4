package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// minMajor is the oldest PostgreSQL that the schema is written for.
const minMajor = 14

// installDirs are where Debian, Red Hat, Alpine and Homebrew keep the server's programs, which is not on PATH.
var installDirs = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
}

var number = regexp.MustCompile(`\d+`)

func firstNumber(s string) int {
	n, _ := strconv.Atoi(number.FindString(s))
	return n
}

// CheckPrograms reports whether the programs for dataDir's private server are installed. It starts no server.
func CheckPrograms(ctx context.Context, dataDir string) error {
	_, err := binariesFor(ctx, dataDir)
	return err
}

// binariesFor returns the directory of the programs for dataDir's private server.
func binariesFor(ctx context.Context, dataDir string) (string, error) {
	dir, err := layoutOf(dataDir)
	if err != nil {
		return "", err
	}
	major, err := dir.major()
	if err != nil {
		return "", err
	}
	as, err := accountFor(dir.cluster())
	if err != nil {
		return "", err
	}
	return findBinaries(ctx, as, major)
}

// findBinaries returns the first directory whose postgres the account can run and that has the given major
// version; 0 accepts any that is recent enough.
func findBinaries(ctx context.Context, as account, major int) (string, error) {
	var rejected strings.Builder
	for _, dir := range binaryDirs() {
		out, err := as.command(ctx, filepath.Join(dir, "postgres"), "--version").Output()
		found := firstNumber(string(out))
		switch {
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case errors.Is(err, fs.ErrPermission) && as.other != nil:
			fmt.Fprintf(&rejected, "\n  %s: PostgreSQL will not run as root, and user %d cannot reach this directory; install it where every user can", dir, as.other.Uid)
		case err != nil:
			fmt.Fprintf(&rejected, "\n  %s: postgres --version: %v", dir, err)
		case found < minMajor || major != 0 && found != major:
			fmt.Fprintf(&rejected, "\n  %s: version %d", dir, found)
		default:
			return dir, nil
		}
	}
	if major != 0 {
		return "", fmt.Errorf("the data was written by PostgreSQL %d, which was not found: install that version, or convert the data with pg_upgrade%s", major, &rejected)
	}
	return "", fmt.Errorf("found no usable PostgreSQL %d or newer: install it (apt-get install postgresql, dnf install postgresql-server or brew install postgresql@17), or give a database URL%s",
		minMajor, &rejected)
}

// binaryDirs lists the directories that hold both postgres and initdb: those on PATH, then the well-known ones,
// newest first.
func binaryDirs() []string {
	search := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range installDirs {
		matches, _ := filepath.Glob(pattern)
		slices.SortFunc(matches, func(a, b string) int { return cmp.Compare(firstNumber(b), firstNumber(a)) })
		search = append(search, matches...)
	}
	var dirs []string
	for _, dir := range search {
		program, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
		if err != nil || !filepath.IsAbs(program) {
			continue
		}
		dir = filepath.Dir(program)
		if _, err := os.Stat(filepath.Join(dir, "initdb")); err == nil && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
