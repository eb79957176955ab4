//go:build system && linux

package cluster_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
)

const plainRoot = `resource "terraform_data" "it" {}`

// gatedRoot has a resource that counts how often it is made, and then waits at the gate of its directory's name.
func gatedRoot(dir string) string {
	return fmt.Sprintf(`resource "terraform_data" "first" {}
resource "terraform_data" "it" {
  depends_on = [terraform_data.first]
  provisioner "local-exec" { command = "echo >> $GATES/%s.made" }
  %s
}`, dir, stage.Gate(dir))
}

// gatedPlans is config that makes every plan wait at a gate.
func gatedPlans(gate string) string {
	return fmt.Sprintf(`hooks: {plan: {pre: [{type: run, cmd: [sh, -c, 'echo $$PPID > %[1]s.reached; until [ -e %[1]s.open ]; do sleep 0.05; done']}]}}`, "$GATES/"+gate)
}

func (w *world) repo(name, config string) *sandbox.Repo {
	return must.Get(w.forge.CreateRepo("acme/"+name, sandbox.Files{".stategraph/config.yml": "engine: {name: tofu}\n" + config}))
}

// pull is a pull request that adds one root.
type pull struct {
	*sandbox.Pull
	w    *world
	repo *sandbox.Repo
	dir  string
	// read is the id of the last comment that said has matched.
	read int64
}

func (w *world) open(repo *sandbox.Repo, dir, root string) *pull {
	p := &pull{w: w, repo: repo, dir: dir, Pull: must.Get(repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{dir + "/main.tf": root}}}))}
	w.Cleanup(func() {
		if w.Failed() {
			w.Logf("the comments about %s:\n%s", dir, p.conversation())
		}
	})
	return p
}

func (p *pull) conversation() string {
	var all strings.Builder
	for _, c := range p.Comments() {
		fmt.Fprintf(&all, "──── %s\n%s\n", c.Author, c.Body)
	}
	return all.String()
}

func (p *pull) say(command string) { must.Get(p.Comment(sandbox.Developer, command)) }

// said waits for Stategraph's next comment, which must match all the patterns. Markdown's escapes do not count.
func (p *pull) said(patterns ...string) {
	p.w.Helper()
	var next sandbox.Comment
	p.w.shell.Until("a comment says "+strings.Join(patterns, " and "), func() bool {
		comments := p.Comments()
		i := slices.IndexFunc(comments, func(c sandbox.Comment) bool { return c.ID > p.read && c.Author != sandbox.Developer })
		if i >= 0 {
			next = comments[i]
		}
		return i >= 0
	})
	p.read = next.ID
	stage.Matches(p.w, escape.ReplaceAllString(next.Body, "$1"), patterns...)
}

// waits returns once the status of the plan is pending, and says why.
func (p *pull) waits(why string) {
	p.w.Helper()
	p.w.shell.Until("the plan's status says "+why, func() bool {
		status := p.repo.Status(p.Head(), "stategraph plan")
		return (status.State == vcs.StatusPending || status.State == vcs.StatusRunning) && strings.Contains(status.Description, why)
	})
}

var escape = regexp.MustCompile(`\\([[:punct:]])`)

// made is how often the resource of its gated root was made.
func (p *pull) made() int {
	return strings.Count(string(must.Get(os.ReadFile(filepath.Join(p.w.shell.Home, p.dir+".made")))), "\n")
}

// applying opens a pull request with a gated root, and returns once its apply is at the gate.
func (w *world) applying(repo *sandbox.Repo, dir string) *pull {
	w.Helper()
	p := w.open(repo, dir, gatedRoot(dir))
	p.said("Plan: 2 to add")
	p.say("stategraph apply")
	w.shell.Reach(dir)
	return p
}
