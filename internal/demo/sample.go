package demo

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"stategraph/internal/sandbox"
	"stategraph/internal/shellword"
)

//go:embed all:sample
var samples embed.FS

const (
	owner      = "example"
	configPath = ".stategraph/config.yml"

	networkTeam = "network-team"
	appTeam     = "app-team"
	dataTeam    = "data-team"
	// visitor is whoever is at the prompt.
	visitor = "you"
)

// roots lists those of [infra].
var roots = []string{"app", "network", "services"}

// sample names a repository. Its folder has it as it starts, under repo, and the files that are added to it, under changes.
type sample string

const (
	// infra is where the story plays, and the prompt.
	infra sample = "infra"
	// platform is seen only in the console.
	platform sample = "platform"
)

func (s sample) path() string { return owner + "/" + string(s) }

// files returns the first commit, set up for an engine and with a directory for what lies outside git.
func (s sample) files(engine, demoDir string) (sandbox.Files, error) {
	dir := "sample/" + string(s) + "/repo"
	inHCL := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "${", "$${", "%{", "%%{").Replace(demoDir)
	blanks := strings.NewReplacer(": tofu", ": "+engine, "MEETING_PLACE", shellword.Quote(demoDir), "DEMO_DIR", inHCL)
	files := sandbox.Files{}
	err := fs.WalkDir(samples, dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := samples.ReadFile(path)
		files[strings.TrimPrefix(path, dir+"/")] = blanks.Replace(string(content))
		return err
	})
	return files, err
}

// addition is a commit that adds one file. No two share a file, so they never conflict in git.
type addition struct {
	title, path, content string
}

// addition adds one of the sample's files.
func (s sample) addition(title, path string) (addition, error) {
	content, err := samples.ReadFile("sample/" + string(s) + "/changes/" + path)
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

func (a addition) branch() string { return strings.ToLower(strings.ReplaceAll(a.title, " ", "-")) }

func (a addition) by(author string) sandbox.Change {
	return sandbox.Change{Author: author, Message: a.title, Write: sandbox.Files{a.path: a.content}}
}
