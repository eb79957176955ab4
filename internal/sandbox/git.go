package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrConflict means that a pull request cannot be merged without resolving a conflict.
var ErrConflict = errors.New("merge conflict")

// gitCommand builds git's environment from nothing, so that the user's own settings have no say.
func (f *Forge) gitCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, f.gitPath, args...)
	cmd.Dir = f.dir
	// It also bounds the reading of a finished git's output, which can be slow on a busy machine.
	cmd.WaitDelay = time.Minute
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=3",
		"GIT_CONFIG_KEY_0=core.fsync", "GIT_CONFIG_VALUE_0=none",
		"GIT_CONFIG_KEY_1=uploadpack.allowAnySHA1InWant", "GIT_CONFIG_VALUE_1=true",
		"GIT_CONFIG_KEY_2=uploadpack.allowFilter", "GIT_CONFIG_VALUE_2=true",
		"GIT_AUTHOR_NAME=Sandbox", "GIT_AUTHOR_EMAIL=sandbox@example.invalid",
		"GIT_COMMITTER_NAME=Sandbox", "GIT_COMMITTER_EMAIL=sandbox@example.invalid",
	}
	return cmd
}

// gitRaw runs git on the repository and returns its output untouched.
func (r *Repo) gitRaw(stdin string, args ...string) (string, error) {
	cmd := r.forge.gitCommand(r.forge.ctx, append([]string{"--git-dir", r.dir}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w: %s", args[0], r.path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

func (r *Repo) git(stdin string, args ...string) (string, error) {
	out, err := r.gitRaw(stdin, args...)
	return strings.TrimSpace(out), err
}

// writeCommit makes a commit on top of parent, which may be empty, and moves no ref.
func (r *Repo) writeCommit(parent string, c Change) (string, error) {
	const scratch = "refs/sandbox/scratch"
	var s strings.Builder
	data := func(text string) { fmt.Fprintf(&s, "data %d\n%s\n", len(text), text) }

	fmt.Fprintf(&s, "commit %s\nmark :1\ncommitter Sandbox <sandbox@example.invalid> now\n", scratch)
	data(r.uniqueMessage(c.Message))
	if parent != "" {
		fmt.Fprintf(&s, "from %s\n", parent)
	}
	for _, path := range c.Delete {
		quoted, err := quotePath(path)
		if err != nil {
			return "", err
		}
		// fast-import would pass over a misspelt path, and the scenario would test nothing.
		if _, err := r.git("", "rev-parse", "--verify", "--quiet", parent+":"+path); err != nil {
			return "", fmt.Errorf("cannot delete %q, which is not there: %w", path, err)
		}
		fmt.Fprintf(&s, "D %s\n", quoted)
	}
	for _, set := range []struct {
		mode  string
		files Files
	}{{"100644", c.Write}, {"100755", c.Executables}, {"120000", c.Symlinks}} {
		for _, path := range slices.Sorted(maps.Keys(set.files)) {
			quoted, err := quotePath(path)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&s, "M %s inline %s\n", set.mode, quoted)
			data(set.files[path])
		}
	}
	// A reset without a commit keeps the scratch ref from ever being written.
	fmt.Fprintf(&s, "\nget-mark :1\nreset %s\n\n", scratch)
	return r.remember(r.git(s.String(), "fast-import", "--quiet", "--date-format=now"))
}

// uniqueMessage keeps two like commits that are made in the same second from sharing an id.
func (r *Repo) uniqueMessage(message string) string {
	if message == "" {
		message = "Change files"
	}
	return fmt.Sprintf("%s\n\nSandbox-Id: %d\n", message, read(r.forge, r.forge.nextID))
}

// remember notes a new commit as one that statuses may be set on.
func (r *Repo) remember(commit string, err error) (string, error) {
	if err == nil {
		r.forge.update(func() { r.commits[commit] = &commitState{} })
	}
	return commit, err
}

var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quotePath(path string) (string, error) {
	if !fs.ValidPath(path) || path == "." || strings.ContainsRune(path, 0) ||
		slices.Contains(strings.Split(fold(path), "/"), ".git") {
		return "", fmt.Errorf("%q is not a path inside a repository: write it like app/main.tf", path)
	}
	return `"` + pathEscaper.Replace(path) + `"`, nil
}

// setRefs moves refs all at once. An empty commit deletes its ref.
func (r *Repo) setRefs(refs map[string]string) error {
	var s strings.Builder
	for ref, commit := range refs {
		if commit == "" {
			fmt.Fprintf(&s, "delete %s\x00\x00", ref)
		} else {
			fmt.Fprintf(&s, "update %s\x00%s\x00\x00", ref, commit)
		}
	}
	_, err := r.git(s.String(), "update-ref", "-z", "--stdin")
	return err
}

// mergeTree returns the tree that merging two commits gives, or ErrConflict.
func (r *Repo) mergeTree(ours, theirs string) (string, error) {
	tree, err := r.git("", "merge-tree", "--write-tree", ours, theirs)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", ErrConflict
	}
	return tree, err
}

func (r *Repo) commitTree(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.remember(r.git(r.uniqueMessage(message), args...))
}

// mergeCommits merges theirs into ours, and records the result with the given parents.
func (r *Repo) mergeCommits(ours, theirs, message string, parents ...string) (string, error) {
	tree, err := r.mergeTree(ours, theirs)
	if err != nil {
		return "", err
	}
	return r.commitTree(tree, message, parents...)
}

// rebase copies the commits that head has and onto lacks, and returns the last copy.
func (r *Repo) rebase(onto, head string) (string, error) {
	log, err := r.git("", "log", "--reverse", "--topo-order", "--no-merges", "--format=%H %s", onto+".."+head, "--")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(log) {
		pick, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		// merge-tree takes no merge base before git 2.40. Giving our tree the pick's parent has the same effect.
		ours, err := r.commitTree(onto+"^{tree}", subject, pick+"^")
		if err != nil {
			return "", err
		}
		if onto, err = r.mergeCommits(ours, pick, subject, onto); err != nil {
			return "", err
		}
	}
	return onto, nil
}
