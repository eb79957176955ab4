package stage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
)

// Shell is a person's terminal: a directory, and an environment in which the CLI finds a server and runs OpenTofu.
// Its methods end the test when they fail.
type Shell struct {
	T *testing.T
	// Dir is the working directory, and Env what is added to the environment.
	Dir string
	Env []string
	// Home holds the CLI's own directories, and the gates.
	Home string
}

// NewShell returns a shell in an empty directory. Its providers come from [ProviderMirror] and any more mirrors.
func NewShell(t *testing.T, url, key string, mirrors ...string) *Shell {
	t.Helper()
	s := &Shell{T: t, Dir: must.Get(filepath.EvalSymlinks(t.TempDir())), Home: t.TempDir()}
	var methods strings.Builder
	for _, mirror := range append(mirrors, ProviderMirror(t)) {
		fmt.Fprintf(&methods, "  filesystem_mirror { path = %q }\n", mirror)
	}
	cli := filepath.Join(s.Home, "cli.tfrc")
	must.Do(os.WriteFile(cli, []byte("provider_installation {\n"+methods.String()+"}\n"), 0o600))
	s.Env = []string{
		"STATEGRAPH_API_BASE=" + url, "TF_CMD=tofu", "TF_CLI_CONFIG_FILE=" + cli, "TF_INPUT=0", "CHECKPOINT_DISABLE=1", "TF_HTTP_USERNAME=any",
		"XDG_STATE_HOME=" + filepath.Join(s.Home, "state"), "XDG_CACHE_HOME=" + filepath.Join(s.Home, "cache"), "GATES=" + s.Home,
	}
	return s.As(key)
}

// With returns the shell with more variables.
func (s *Shell) With(env ...string) *Shell {
	other := *s
	other.Env = slices.Concat(s.Env, env)
	return &other
}

// As returns the shell with another key.
func (s *Shell) As(key string) *Shell {
	return s.With("STATEGRAPH_API_KEY="+key, "TF_HTTP_PASSWORD="+strings.TrimSpace(key))
}

// In returns the shell in a directory, named from its own.
func (s *Shell) In(dir string) *Shell {
	other := *s
	other.Dir = s.Path(dir)
	must.Do(os.MkdirAll(other.Dir, 0o755))
	return &other
}

// Clone returns the shell in a copy of its directory, beside that.
func (s *Shell) Clone(name string) *Shell {
	other := s.In("../" + name)
	must.Do(os.CopyFS(other.Dir, os.DirFS(s.Dir)))
	return other
}

// Path is the absolute path of a file.
func (s *Shell) Path(name string) string { return filepath.Join(s.Dir, name) }

// Write makes or replaces a file.
func (s *Shell) Write(name, text string) {
	must.Do(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	must.Do(os.WriteFile(s.Path(name), []byte(text), 0o644))
}

// Read returns a file's text.
func (s *Shell) Read(name string) string { return string(must.Get(os.ReadFile(s.Path(name)))) }

// Edit replaces a text that a file must hold.
func (s *Shell) Edit(name, old, replacement string) {
	s.T.Helper()
	text := s.Read(name)
	if !strings.Contains(text, old) {
		s.T.Fatalf("%s does not hold %q:\n%s", name, old, text)
	}
	s.Write(name, strings.Replace(text, old, replacement, 1))
}
