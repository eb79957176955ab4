package charts_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	core "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"stategraph/internal/cli"
	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// TestMain puts the program on PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"stategraph": func() { os.Exit(cli.Main()) }})
}

// requireFlags fails for a STATEGRAPH_* variable that the command would pass over in silence.
func requireFlags(t *testing.T, where, command string, variables []string) {
	t.Helper()
	help := must.Get(exec.Command("stategraph", command, "--help").Output())
	for _, v := range variables {
		rest, ours := strings.CutPrefix(v, "STATEGRAPH_")
		flag := "--" + strings.ToLower(strings.ReplaceAll(rest, "_", "-"))
		if ours && !regexp.MustCompile(`(?m)^ +`+flag+` `).Match(help) {
			t.Errorf("%s sets %s, but `stategraph %s` has no %s", where, v, command, flag)
		}
	}
}

func TestEveryVariableIsAFlag(t *testing.T) {
	eachExample(t, func(t *testing.T, r release) {
		variables := map[string][]string{}
		for _, pod := range r.pods() {
			container := pod.Spec.Containers[0]
			for _, v := range container.Env {
				variables[container.Args[0]] = append(variables[container.Args[0]], v.Name)
			}
		}
		for _, command := range []string{"serve", "worker"} {
			verify.Equal(t, len(variables[command]) > 0, true)
			requireFlags(t, "the chart", command, variables[command])
		}
	})
}

func TestComposeUsesRealFlags(t *testing.T) {
	var compose struct {
		Services map[string]struct {
			Command     []string
			Environment map[string]string
		}
	}
	must.Do(yaml.Unmarshal(must.Get(os.ReadFile("../compose.yaml")), &compose))
	for _, key := range []string{"server", "worker"} {
		service := compose.Services[key]
		if out, err := exec.Command("stategraph", append(service.Command, "--help")...).CombinedOutput(); err != nil {
			t.Errorf("the command of %s: %v\n%s", key, err, out)
		}
		var variables []string
		for v := range service.Environment {
			variables = append(variables, v)
		}
		requireFlags(t, "compose.yaml", service.Command[0], variables)
	}
}

// secretValue makes up what a key of a Secret holds.
func secretValue(key string) string {
	if key == "github-app-key" {
		der := x509.MarshalPKCS1PrivateKey(must.Get(rsa.GenerateKey(rand.Reader, 1024)))
		return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: der}))
	}
	return rand.Text()
}

// mountServer lays out the server's volumes under a new root, and gives the test the server's environment. Each
// mounted Secret has the one key FROM, which holds its name.
func mountServer(t *testing.T, r release) {
	root, pod := t.TempDir(), r.server().Spec
	volumes := map[string]core.Volume{}
	for _, v := range pod.Volumes {
		volumes[v.Name] = v
	}
	for _, mount := range pod.Containers[0].VolumeMounts {
		var files map[string]string
		if v := volumes[mount.Name]; v.ConfigMap != nil {
			files = r.configMaps[v.ConfigMap.Name].Data
		} else if v.Secret != nil {
			files = map[string]string{"FROM": v.Secret.SecretName}
		}
		must.Do(os.MkdirAll(root+mount.MountPath, 0o700))
		for file, text := range files {
			must.Do(os.WriteFile(filepath.Join(root, mount.MountPath, file), []byte(text), 0o400))
		}
	}
	for _, v := range pod.Containers[0].Env {
		if v.ValueFrom != nil {
			v.Value = secretValue(v.ValueFrom.SecretKeyRef.Key)
		} else if filepath.IsAbs(v.Value) {
			v.Value = root + v.Value
		}
		t.Setenv(v.Name, v.Value)
	}
}

// The server checks its settings and reads its files before it listens, so an address with no port stops it there.
func TestTheServerAcceptsItsSettings(t *testing.T) {
	eachExample(t, func(t *testing.T, r release) {
		mountServer(t, r)
		out, _ := exec.Command("stategraph", "serve", "--listen", "portless").CombinedOutput()
		if !strings.Contains(string(out), "give another address with --listen") {
			t.Errorf("the server did not get as far as listening:\n%s", out)
		}
	})
}

func TestTheBindingsSayWhatTheValuesDo(t *testing.T) {
	mountServer(t, everything())
	b := must.Get(placement.Load(os.Getenv("STATEGRAPH_BINDINGS")))
	b.PodTemplate = os.Getenv("STATEGRAPH_POD_TEMPLATE")

	for kind, secret := range map[protocol.Kind]string{protocol.Plan: "production-read", protocol.Apply: "production-write"} {
		verify.Equal(t, must.Get(b.Open("production", kind)), protocol.Environment{
			Name: "production", Secrets: map[string]string{"FROM": secret},
			Variables: map[string]string{"AWS_REGION": "eu-west-1", "CONFIRM": "yes", "ACCOUNT": "012345678901"},
		})
	}
	for place, want := range map[placement.Place][2]string{
		{}:                                       {"pool.default.yml", "pool.default.yml"},
		{Pool: "vpc", Environment: "staging"}:    {"pool.vpc.yml", "pool.vpc.yml"},
		{Pool: "vpc", Environment: "production"}: {"environment.production.yml", "apply.production.yml"},
		{Pool: "labs", Environment: "Labs.test"}: {"pool.labs.yml", "apply.Labs.test.yml"},
	} {
		verify.Equal(t, [2]string{filepath.Base(b.PodTemplateFor(place, protocol.Plan)), filepath.Base(b.PodTemplateFor(place, protocol.Apply))}, want)
	}
	verify.Equal(t, b.Pools["vpc"].MaxJobs, 5)
	verify.Equal(t, b.Pools["quick-plans"].Token, os.Getenv("POOL_TOKEN_QUICK_PLANS"))
	verify.Equal(t, b.Environments["production"].Allow, placement.Rules{
		{Repos: []string{"github:acme/infra"}, Dirs: []string{"prod/**"}, Branches: []string{"main"}},
	})
}
