package postgres

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// Dump writes an archive of dataDir's private database, which answers at url. The database goes on serving.
func Dump(ctx context.Context, dataDir, url string, archive io.Writer) error {
	return runClient(ctx, dataDir, nil, archive, "pg_dump", "--format=custom", "--dbname", url)
}

// Restore loads all of an archive, or none of it, into dataDir's private database, which answers at url.
func Restore(ctx context.Context, dataDir, url string, archive io.Reader) error {
	return runClient(ctx, dataDir, archive, io.Discard, "pg_restore", "--no-owner", "--no-acl", "--single-transaction", "--dbname", url)
}

// runClient runs a program of the PostgreSQL that wrote the data: the one on PATH may be older.
func runClient(ctx context.Context, dataDir string, in io.Reader, out io.Writer, program string, args ...string) error {
	binaries, err := binariesFor(ctx, dataDir)
	if err != nil {
		return err
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, filepath.Join(binaries, program), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &said
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, strings.TrimSpace(said.String()))
	}
	return nil
}
