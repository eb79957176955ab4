package demo

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"stategraph/internal/sandbox"
	"stategraph/internal/shellword"
)

// sample holds the repository as it starts, under repo, and the files that the story adds to it, under changes.
//
//go:embed all:sample
var sample embed.FS

const (
	repoPath   = "example/infra"
	configPath = ".stategraph/config.yml"
	meetPath   = "services/meet.sh"

	networkTeam = "network-team"
	appTeam     = "app-team"
	dataTeam    = "data-team"
	// visitor is whoever is at the prompt.
	visitor = "you"
)

// roots lists the sample's roots.
var roots = []string{"app", "network", "services"}

// sampleRepo returns the repository's first commit, set up for an engine and with a directory in which applies can meet.
func sampleRepo(engine, meetingPlace string) (sandbox.Files, error) {
	const dir = "sample/repo"
	files := sandbox.Files{}
	err := fs.WalkDir(sample, dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := sample.ReadFile(path)
		files[strings.TrimPrefix(path, dir+"/")] = string(content)
		return err
	})
	files[configPath] = strings.ReplaceAll(files[configPath], ": tofu", ": "+engine)
	files[meetPath] = strings.Replace(files[meetPath], "MEETING_PLACE", shellword.Quote(meetingPlace), 1)
	return files, err
}

// addition is a commit that adds one file. No two share a file, so they never conflict in git.
type addition struct {
	title, path, content string
}

// sampleAddition adds one of the sample's files.
func sampleAddition(title, path string) (addition, error) {
	content, err := sample.ReadFile("sample/changes/" + path)
	return addition{title, path, string(content)}, err
}

// numberedAddition adds the nth made-up resource to a root.
func numberedAddition(root string, n int) addition {
	name := fmt.Sprintf("extra_%d", n)
	return addition{
		title:   fmt.Sprintf("Add %s to %s", name, root),
		path:    fmt.Sprintf("%s/%s.tf", root, name),
		content: fmt.Sprintf("resource \"terraform_data\" %q {\n  input = %d\n}\n", name, n),
	}
}

func (a addition) root() string {
	root, _, _ := strings.Cut(a.path, "/")
	return root
}

func (a addition) by(author string) sandbox.Change {
	return sandbox.Change{Author: author, Message: a.title, Write: sandbox.Files{a.path: a.content}}
}
