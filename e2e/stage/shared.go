package stage

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"stategraph/internal/postgres/pgtest"
)

// sharedServer serves all the tests of a package. It starts when one first asks for it.
type sharedServer struct {
	process  *Process
	url, key string
}

var (
	shared        sharedServer
	sharedStarted = sync.OnceValue(shared.start)
)

// SharedServer returns the address of a server that other tests are using too, and an admin's key.
func SharedServer(t testing.TB) (url, key string) {
	t.Helper()
	if err := sharedStarted(); err != nil {
		t.Fatal(err)
	}
	return shared.url, shared.key
}

func (s *sharedServer) start() error {
	binary, err := build()
	if err != nil {
		return err
	}
	database, err := pgtest.LastingURL()
	if err != nil {
		return err
	}
	address, err := Address()
	if err != nil {
		return err
	}
	dataDir, log := filepath.Join(buildDir, "data"), filepath.Join(buildDir, "log")
	if s.process, err = Start(log, Environ(), binary, "serve", "--listen", address, "--data-dir", dataDir, "--database-url", database); err != nil {
		return err
	}
	s.url = "http://" + address
	if err := s.process.AwaitReady(s.url); err != nil {
		said, _ := os.ReadFile(log)
		return fmt.Errorf("%w\n%s", err, said)
	}
	key, err := os.ReadFile(filepath.Join(dataDir, "admin.key"))
	s.key = string(key)
	return err
}

func (s *sharedServer) stop() error {
	if s.process == nil {
		return nil
	}
	return s.process.Stop()
}
