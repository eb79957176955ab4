//go:build system && linux

package faults

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"stategraph/internal/postgres"
	"stategraph/internal/testkit/must"
)

// PostgreSQL's two ways to stop without waiting for its clients. After the second, it recovers from its log.
const (
	fastShutdown      = syscall.SIGINT
	immediateShutdown = syscall.SIGQUIT
)

// database is a PostgreSQL that commits durably, and comes back at the same address.
type database struct {
	dir     string
	private *postgres.Private
}

func startDatabase(t *testing.T, dir string) *database {
	d := &database{dir: dir}
	must.Do(d.start())
	t.Cleanup(func() {
		if err := d.private.Stop(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// link leads to the directory of the socket, which is a new one at each start.
func (d *database) link() string { return d.dir + ".socket" }

func (d *database) url() string {
	return "postgres:///postgres?" + url.Values{"host": {d.link()}, "port": {"5432"}, "user": {"stategraph"}, "sslmode": {"disable"}}.Encode()
}

func (d *database) start() error {
	private, err := postgres.StartPrivate(context.Background(), d.dir, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	d.private = private
	address, err := url.Parse(private.URL())
	if err != nil {
		return err
	}
	return os.Symlink(address.Query().Get("host"), d.link())
}

func (d *database) stop(how syscall.Signal) error {
	pidFile, err := os.ReadFile(filepath.Join(d.dir, "postgres", "postmaster.pid"))
	if err != nil {
		return err
	}
	line, _, _ := strings.Cut(string(pidFile), "\n")
	pid, err := strconv.Atoi(line)
	if err != nil {
		return err
	}
	if err := syscall.Kill(pid, how); err != nil {
		return err
	}
	<-d.private.Done()
	return errors.Join(d.private.Stop(), os.Remove(d.link()))
}
