package placement

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stategraph/config"
	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
)

const operatorsFile = `
pools:
  vpc:
    token_env: A
    labels: [linux, private]
    allow: [{repos: [acme/infra], dirs: ["prod/**"]}]
  arm:
    token_env: B
    labels: [linux]
    allow: [{repos: ["acme/*"], runs: [plan], forks: true}]
environments:
  production:
    pool: vpc
    allow: [{repos: [acme/infra], dirs: ["prod/**"], branches: [main]}]
  staging:
    allow: [{repos: [acme/infra]}]
`

func TestGrant(t *testing.T) {
	b, err := Parse("bindings.yml", []byte(operatorsFile))
	if err != nil {
		t.Fatal(err)
	}
	prod := Use{Tenant: tenant.OperatorName, Repo: "Acme/Infra", Dir: "prod/db", DestBranch: "main"}
	with := func(edit func(*Use)) Use {
		use := prod
		edit(&use)
		return use
	}
	dev, fork := with(func(u *Use) { u.Dir = "production" }), with(func(u *Use) { u.Fork = true })

	for name, c := range map[string]struct {
		environment, labels string
		use                 Use
		place               Place
		noPlan, noApply     string
	}{
		"nothing asked":             {use: fork},
		"any worker":                {labels: "self-hosted ubuntu-latest", use: prod},
		"a pool by name":            {labels: "vpc", use: prod, place: Place{Pool: "vpc"}},
		"all labels must fit":       {labels: "self-hosted LINUX private", use: prod, place: Place{Pool: "vpc"}},
		"the pool that allows most": {labels: "linux", use: prod, place: Place{Pool: "vpc"}},
		"a pool for plans alone":    {labels: "linux", use: dev, place: Place{Pool: "arm"}, noApply: `the pool "arm" may not apply`},
		"an unknown label":          {labels: "linux gpu", use: prod, noPlan: `"gpu"`, noApply: `"gpu"`},
		"a fork in an open pool":    {labels: "arm", use: fork, place: Place{Pool: "arm"}, noApply: "a fork"},
		"an environment's own pool": {environment: "production", use: prod, place: Place{"vpc", "production"}},
		"a stack's variable":        {environment: "${stage}uction", use: prod, place: Place{"vpc", "production"}},
		"an unknown variable":       {environment: "${tier}", use: prod, noPlan: `"tier"`, noApply: `"tier"`},
		"an empty variable":         {environment: "${blank}", use: prod, noPlan: "empty", noApply: "empty"},
		"an open brace":             {environment: "${stage", use: prod, noPlan: "brace", noApply: "brace"},
		"an escape":                 {environment: "$${stage}", use: prod, place: Place{Environment: "${stage}"}, noPlan: "no env", noApply: "no env"},
		"secrets in another pool":   {environment: "production", labels: "arm", use: prod, noPlan: "no pool", noApply: "no pool"},
		"another directory":         {environment: "production", use: dev, place: Place{"vpc", "production"}, noPlan: "no env", noApply: "no env"},
		"a fork":                    {environment: "staging", use: fork, place: Place{Environment: "staging"}, noPlan: "a fork", noApply: "a fork"},
		"another branch": {
			environment: "production", use: with(func(u *Use) { u.DestBranch = "mine" }),
			place: Place{"vpc", "production"}, noPlan: `"mine"`, noApply: `"mine"`,
		},
		"another repository": {
			environment: "staging", use: with(func(u *Use) { u.Repo = "acme/infra2" }),
			place: Place{Environment: "staging"}, noPlan: "acme/infra2", noApply: "acme/infra2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := config.Workflow{Environment: c.environment, RunsOn: config.RunsOn{Labels: strings.Fields(c.labels)}}
			g := b.Grant(w, map[string]string{"stage": "prod", "blank": ""}, c.use)
			says := func(got, want string) bool { return (got == "") == (want == "") && strings.Contains(got, want) }
			if g.Place != c.place || !says(g.NoPlan, c.noPlan) || !says(g.NoApply, c.noApply) {
				t.Errorf("got %+v", g)
			}
		})
	}

	if err := b.Check(Place{Environment: "production"}, protocol.Plan, prod); err == nil {
		t.Error("an environment that is tied to a pool went to the default one")
	}
}

func TestParseNamesEveryMistake(t *testing.T) {
	_, err := Parse("b.yml", []byte(`pools:
  vpc:
    allow:
      - repos: [acme/infra]
        dir: [prod]
      - dirs:
        runs: [destroy]
environments:
  "a:b":
    pool: vcp
    variables: {a-b: c}
  emptied: {pool: , allow: [{repos: [a/b]}]}
`))
	want := `b.yml:2:3: pools.vpc needs one of token_env, token_file and pod_template
b.yml:5:9: pools.vpc.allow[0].dir is not a known key; did you mean "dirs"?
b.yml:6:9: pools.vpc.allow[1].dirs is empty; list what is allowed
b.yml:6:9: pools.vpc.allow[1] needs repos
b.yml:7:16: pools.vpc.allow[1].runs[0] must be plan or apply
b.yml:9:3: environments.a:b must be named with up to 63 letters, digits, dots, dashes and underscores
b.yml:9:3: environments.a:b needs allow, with at least one rule such as {repos: [acme/infra]}
b.yml:10:5: environments.a:b.pool names no pool of this file
b.yml:11:17: environments.a:b.variables.a-b is not a variable's name; use letters, digits and underscores
b.yml:12:13: environments.emptied.pool names no pool of this file`
	if err == nil {
		t.Fatal("no error")
	}
	for line := range strings.Lines(want) {
		if !strings.Contains(err.Error(), strings.TrimSpace(line)) {
			t.Errorf("missing %q in:\n%v", line, err)
		}
	}
}

func TestParseReadsBlankFiles(t *testing.T) {
	for _, blank := range []string{"", "\ufeff", "# later\r\n", "---\n", "pools:\nenvironments:\n---\n"} {
		if b, err := Parse("b.yml", []byte(blank)); err != nil || len(b.Pools)+len(b.Environments) > 0 {
			t.Errorf("%q: %v, %v", blank, b, err)
		}
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSecrets(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"b.yml": "\ufeffpools: {vpc: {token_file: token, allow: &a [{repos: [a/b]}]}}\r\n" +
			"environments: {prod: {secrets: read.env, apply_secrets: write, allow: *a}}\r\n",
		"token":        "\ufeffthe-token\r\n",
		"read.env":     "\ufeff# keys\rexport KEY=read\r\n\r\nPASSWORD = \"a$b #c\"\r\nEMPTY=",
		"write/KEY":    "two\nlines\n",
		"write/.other": "ignored",
	})
	b, err := Load(filepath.Join(dir, "b.yml"))
	if err != nil || b.Pools["vpc"].Token != "the-token" {
		t.Fatalf("got %+v, %v", b, err)
	}
	for kind, key := range map[protocol.Kind]string{protocol.Plan: "read", protocol.Apply: "two\nlines"} {
		env, err := b.Open("prod", kind)
		if diff := cmp.Diff(map[string]string{"KEY": key, "PASSWORD": "a$b #c", "EMPTY": ""}, env.Secrets); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", kind, err, diff)
		}
	}

	for _, bad := range []string{"hunter2", "A=\"hunter2", "A B=hunter2", "A=hunter2 # why", "A=hunter2\x00", "A=" + strings.Repeat("hunter2", maxValue/6)} {
		write(t, dir, map[string]string{"read.env": "# keys\n" + bad})
		if _, err := b.Open("prod", protocol.Plan); err == nil || !strings.Contains(err.Error(), "read.env:2:") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.20q: the error must give the line but not its text: %.200v", bad, err)
		}
	}
}
