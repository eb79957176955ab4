package checkout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// lender is an origin whose trees are used again.
type lender struct {
	*origin
	spares *Spares
}

func newLender(t *testing.T, initArgs ...string) lender {
	o := newOrigin(t, initArgs...)
	l := lender{o, &Spares{Store: o.store, Dir: t.TempDir(), Max: 2, Discard: func(dir string) { _ = os.RemoveAll(dir) }}}
	t.Cleanup(l.spares.Close)
	l.edit(`mkdir -p still app/deep only/child other
		for f in still/1 top app/main app/deep/file only/child/file other/file; do echo $f > $f; done; ln -s main app/link`)
	return l
}

func (l lender) shell(dir, script string) {
	l.Helper()
	cmd := exec.CommandContext(l.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		l.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// edit commits what a script does.
func (l lender) edit(script string) {
	l.shell(l.dir, script)
	l.git(l.dir, "add", "-A")
	l.git(l.dir, "commit", "-qm", "edit", "--allow-empty")
}

// borrow checks out the origin's head, and holds it to a new checkout.
func (l lender) borrow() (dir string, giveBack func()) {
	l.Helper()
	commit, dir, fresh := l.git(l.dir, "rev-parse", "HEAD"), filepath.Join(l.TempDir(), "tree"), filepath.Join(l.TempDir(), "tree")
	recycle, release, err := l.spares.Checkout(l.Context(), repoID, commit, dir, l.fetch)
	must.Do(err)
	defer must.Get(l.store.Checkout(l.Context(), repoID, commit, fresh, l.fetch))()
	verify.Equal(l.T, l.describe(dir), l.describe(fresh))
	return dir, func() {
		recycle()
		release()
	}
}

// describe gives all that a step could see of a tree, but for times.
func (l lender) describe(dir string) map[string]string {
	seen := map[string]string{}
	must.Do(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		must.Do(err)
		text, _ := os.Readlink(filepath.Join(dir, name))
		if entry.Type().IsRegular() && name != ".git/index" {
			text = string(must.Get(os.ReadFile(filepath.Join(dir, name))))
		}
		seen[name] = must.Get(entry.Info()).Mode().String() + " " + text
		return nil
	}))
	seen[".git/index"] = l.git(dir, "ls-files", "--stage", "-v") + l.git(dir, "diff-index", "HEAD")
	return seen
}

// mark identifies a file that no test touches, and so tells whether a tree was used again.
func mark(dir string) stamp { return must.Get(stampAt(0, filepath.Join(dir, "still", "1"))) }

func TestASpareBecomesWhatANewCheckoutWouldBe(t *testing.T) {
	const keepTime = `touch -r app/main "$TMP"; %s; touch -r "$TMP" app/main`
	for name, c := range map[string]struct {
		// run is done in the checkout, and then edit in the origin.
		run, edit string
		afresh    bool
	}{
		"nothing":                      {},
		"a plan":                       {run: "mkdir app/.terraform; echo secret > app/terraform.tfstate", edit: "echo new > other/file"},
		"an edit that hides its time":  {run: fmt.Sprintf(keepTime, "echo app/evil > app/main")},
		"modes and odd files":          {run: "chmod 600 top; chmod 700 other; mkfifo app/deep/pipe; git init -q only/child"},
		"a link in place of a folder":  {run: `mv app/deep "$TMP"; ln -s "$TMP" app/deep`, edit: "echo new > app/deep/file"},
		"swapped folders":              {run: "mv app/deep only/x; mv only/child app/deep; mv only/x only/child"},
		"git's own files":              {run: "git config core.autocrlf true; git update-index --skip-worktree top; mkdir .git/hooks", edit: "echo new > top"},
		"a used folder that then goes": {run: "touch only/child/new", edit: "rm -r only"},
		"files and folders trade":      {edit: "rm -r top only app/link; mkdir top app/link; touch top/file app/link/file; ln -s app only; chmod +x app/main"},
		"odd names":                    {edit: `touch -- '-a' 'b c' ':(top)*' "$(printf 'd\ne\t"')"`},
		"a new file at the root":       {run: "touch new", afresh: true},
		"new attributes":               {edit: "echo '* eol=crlf' > app/.gitattributes", afresh: true},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLender(t)
			dir, giveBack := l.borrow()
			first, outside := mark(dir), filepath.Join(t.TempDir(), "outside")
			l.shell(dir, "TMP="+outside+"; "+c.run)
			giveBack()
			l.edit(c.edit)
			dir, _ = l.borrow()
			verify.Equal(t, mark(dir) != first, c.afresh)
			if text, err := os.ReadFile(filepath.Join(outside, "file")); strings.Contains(c.run, "ln -s") && string(text) != "app/deep/file\n" {
				t.Errorf("the link was followed: %q, %v", text, err)
			}
		})
	}
}

func TestASpareStaysTrueOverManyRunsAndCommits(t *testing.T) {
	l, random := newLender(t, "--object-format=sha256"), rand.New(rand.NewPCG(1, 2))
	l.edit(`echo '*1 eol=crlf' > app/.gitattributes; mkdir other/module
		git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),other/module"`)
	changes := func() (script string) {
		for range 1 + random.IntN(3) {
			dir := []string{"app/deep", "only", "other"}[random.IntN(3)] + strings.Repeat("/0", random.IntN(3))
			name := fmt.Sprintf("%s/%d", dir, random.IntN(2))
			change := []string{"echo %[1]s >> %[1]s", "rm -r %s", "chmod +x %s", "ln -s . %s"}[random.IntN(4)]
			script += fmt.Sprintf("(mkdir -p %s; %s) || true; ", dir, fmt.Sprintf(change, name))
		}
		return script
	}
	var first stamp
	for round := range 15 {
		dir, giveBack := l.borrow()
		if round == 0 {
			first = mark(dir)
		} else if mark(dir) != first {
			t.Fatalf("round %d got a new tree", round)
		}
		l.shell(dir, changes())
		giveBack()
		l.edit(changes())
	}
}

func TestAnIdleSpareIsCleanedAndStillCheckedWhenTaken(t *testing.T) {
	l := newLender(t)
	dir, giveBack := l.borrow()
	first := mark(dir)
	l.shell(dir, "echo secret > app/terraform.tfstate; echo secret >> top; git config a.b secret")
	giveBack()

	idle := l.spares.idle[0]
	idle.rest.Reset(0)
	idle.rested <- <-idle.rested
	l.shell(idle.dir, "if grep -r secret .; then exit 1; fi; echo late >> other/file")
	dir, _ = l.borrow()
	verify.Equal(t, mark(dir) == first, true)
}

func TestSparesAreBoundedAndKeptToTheirRepository(t *testing.T) {
	l := newLender(t)
	var backs []func()
	for range l.spares.Max + 1 {
		_, giveBack := l.borrow()
		backs = append(backs, giveBack)
	}
	for _, giveBack := range backs {
		giveBack()
	}
	const otherRepo = "0a1f6a3e-5b0c-4c56-9d55-0d0c3a1b2c3d"
	_, _, err := l.spares.Checkout(t.Context(), otherRepo, l.git(l.dir, "rev-parse", "HEAD"), filepath.Join(t.TempDir(), "tree"), l.fetch)
	must.Do(err)

	away := errors.New("the server is away")
	_, _, err = l.spares.Checkout(t.Context(), repoID, l.commit("unfetched"), filepath.Join(t.TempDir(), "tree"),
		func(context.Context, string, []string, func(io.Reader) error) error { return away })
	verify.Equal(t, errors.Is(err, away), true)
	verify.Equal(t, len(must.Get(os.ReadDir(l.spares.Dir))), l.spares.Max)

	l.spares.Close()
	verify.Equal(t, len(must.Get(os.ReadDir(l.spares.Dir))), 0)
}

func TestASpareGivesWayWhenTheCacheIsDamaged(t *testing.T) {
	l := newLender(t)
	dir, giveBack := l.borrow()
	l.shell(dir, "rm app/main")
	giveBack()
	must.Do(os.Remove(l.packs()[0]))
	l.borrow()
}
