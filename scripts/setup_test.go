// Package scripts_test checks the scripts and the image's recipe. scripts/setup runs against a local server that is laid
// out like the makers' own, and against a stand-in for apt.
package scripts_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func pinned(t *testing.T, variable string) string {
	t.Helper()
	script, err := os.ReadFile("setup")
	if err != nil {
		t.Fatal(err)
	}
	return string(regexp.MustCompile(variable + `=(\S+)`).FindSubmatch(script)[1])
}

func program(banner string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("#!/bin/sh\necho '" + banner + "'\n"), Mode: 0o755}
}

func pack(t *testing.T, name string, files fs.FS) []byte {
	t.Helper()
	if bare, err := fs.ReadFile(files, name); err == nil {
		return bare
	}
	var out bytes.Buffer
	var err error
	if strings.HasSuffix(name, ".zip") {
		w := zip.NewWriter(&out)
		err = errors.Join(w.AddFS(files), w.Close())
	} else {
		compressed := gzip.NewWriter(&out)
		w := tar.NewWriter(compressed)
		err = errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestReleasesAreInstalledOnlyIfTheirChecksumMatches(t *testing.T) {
	tofu, lint := pinned(t, "tofu_version"), pinned(t, "golangci_lint_version")
	lintName := fmt.Sprintf("golangci-lint-%s-%s-%s", lint, runtime.GOOS, runtime.GOARCH)
	type release struct{ tool, dir, archive, sums, member, banner string }
	releases := []release{
		{"tofu", "v" + tofu, fmt.Sprintf("tofu_%s_%s_%s.tar.gz", tofu, runtime.GOOS, runtime.GOARCH), "tofu_" + tofu + "_SHA256SUMS", "tofu", "OpenTofu v" + tofu},
		{"golangci-lint", "v" + lint, lintName + ".tar.gz", "golangci-lint-" + lint + "-checksums.txt", lintName + "/golangci-lint", "has version 2.0.0 built with go1.99"},
	}
	platform := runtime.GOOS + "_" + runtime.GOARCH
	opa := "opa_" + platform + map[string]string{"linux": "_static"}[runtime.GOOS]
	conftest := pinned(t, "conftest_version")
	conftestPlatform := strings.NewReplacer("linux", "Linux", "darwin", "Darwin", "amd64", "x86_64").Replace(platform)
	releases = append(releases,
		release{"terragrunt", "v" + pinned(t, "terragrunt_version"), "terragrunt_" + platform, "SHA256SUMS", "terragrunt_" + platform, "--dependencies"},
		release{"opa", "v" + pinned(t, "opa_version"), opa, opa + ".sha256", opa, "--v0-compatible"},
		release{"conftest", "v" + conftest, "conftest_" + conftest + "_" + conftestPlatform + ".tar.gz", "checksums.txt", "conftest", "--rego-version"})
	dashed := runtime.GOOS + "-" + runtime.GOARCH
	helm := "helm-v" + pinned(t, "helm_version") + "-" + dashed + ".tar.gz"
	releases = append(releases, release{"helm", "", helm, helm + ".sha256sum", dashed + "/helm", "v4.0.0"})
	if runtime.GOOS == "linux" {
		etcd, kubernetes := "v"+pinned(t, "etcd_version"), "v"+pinned(t, "kubernetes_version")
		name := "etcd-" + etcd + "-" + dashed
		releases = append(releases,
			release{"etcd", etcd, name + ".tar.gz", "SHA256SUMS", name + "/etcd", "etcd Version: 3.6.0"},
			release{"kube-apiserver", kubernetes + "/bin/linux/" + runtime.GOARCH, "kube-apiserver", "kube-apiserver.sha256", "kube-apiserver", "Kubernetes " + kubernetes})
	}
	// Without unzip the script would install it, which is not for a test to do.
	if _, err := exec.LookPath("unzip"); err == nil {
		v := pinned(t, "terraform_version")
		releases = append(releases, release{"terraform", v, fmt.Sprintf("terraform_%s_%s_%s.zip", v, runtime.GOOS, runtime.GOARCH), "terraform_" + v + "_SHA256SUMS", "terraform", "Terraform v" + v})
		v = pinned(t, "provider_local_version")
		name := "terraform-provider-local_" + v
		releases = append(releases, release{"provider-local", v, fmt.Sprintf("%s_%s_%s.zip", name, runtime.GOOS, runtime.GOARCH), name + "_SHA256SUMS", "terraform-provider-local_v" + v + "_x5", "a plugin"})
	}

	for _, r := range releases {
		for _, intact := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s intact=%t", r.tool, intact), func(t *testing.T) {
				archive := pack(t, r.archive, fstest.MapFS{r.member: program(r.banner)})
				sums := fmt.Appendf(nil, "%064d  another-file\n%x  %s\n", 0, sha256.Sum256(archive), r.archive)
				variable := strings.ToUpper(strings.ReplaceAll(r.tool, "-", "_")) + "_RELEASES"
				if r.tool == "kube-apiserver" {
					sums, variable = fmt.Appendf(nil, "%x", sha256.Sum256(archive)), "KUBERNETES_RELEASES"
				}
				if !intact {
					archive = pack(t, r.archive, fstest.MapFS{r.member: program(r.banner + " changed")})
				}
				server := httptest.NewServer(http.FileServerFS(fstest.MapFS{path.Join(r.dir, r.archive): {Data: archive}, path.Join(r.dir, r.sums): {Data: sums}}))
				defer server.Close()

				// An outdated tool hides the machine's own, and a broken micromamba must be passed over.
				shadow, tools := t.TempDir(), t.TempDir()
				broken := &fstest.MapFile{Data: []byte("#!/bin/sh\nexit 1\n"), Mode: 0o755}
				if err := os.CopyFS(shadow, fstest.MapFS{r.tool: program("version 1.0.0"), "micromamba": broken}); err != nil {
					t.Fatal(err)
				}
				cmd := exec.CommandContext(t.Context(), "./setup", r.tool)
				cmd.Env = append(os.Environ(), "PATH="+shadow+":"+os.Getenv("PATH"), "no_proxy=127.0.0.1",
					"SETUP_METHODS=conda release", "SETUP_TOOLS_DIR="+tools, variable+"="+server.URL)
				out, err := cmd.CombinedOutput()
				installed := filepath.Join(tools, "bin", r.tool)
				if r.tool == "provider-local" {
					installed = filepath.Join(tools, "providers/registry.terraform.io/hashicorp/local", r.dir, runtime.GOOS+"_"+runtime.GOARCH, r.member)
				}
				_, missing := os.Stat(installed)
				if (err == nil) != intact || (missing == nil) != intact || bytes.Contains(out, []byte("does not match")) == intact {
					t.Errorf("setup: %v; the tool: %v\n%s", err, missing, out)
				}
			})
		}
	}
}

func TestChromiumIsInstalledUnlessItIsASnap(t *testing.T) {
	for _, c := range []struct {
		name, version, description, says string
		ok, installs                     bool
	}{
		{name: "recent", version: "Chromium 140.0.1", ok: true},
		{name: "too old", version: "Chromium 90.0.1", says: "chromium is ready (system)", ok: true, installs: true},
		{name: "on Ubuntu", description: "Transitional package - chromium-browser -> chromium snap", says: "only as a snap"},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := func(body string) *fstest.MapFile {
				return &fstest.MapFile{Data: []byte("#!/bin/sh\n" + body + "\n"), Mode: 0o755}
			}
			shadow := t.TempDir()
			if err := os.CopyFS(shadow, fstest.MapFS{
				"browser": program(c.version), "packaged": program("Chromium 141.0.1"), "apt-cache": program(c.description),
				"apt-get": script(`case "$*" in install*" chromium") mv "${0%/*}/packaged" "$CHROMIUM" ;; esac`),
				"sudo":    script(`shift; exec "$@"`),
			}); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), "./setup", "chromium")
			cmd.Env = append(os.Environ(), "PATH="+shadow+":"+os.Getenv("PATH"), "SETUP_METHODS=system", "CHROMIUM="+filepath.Join(shadow, "browser"))
			out, err := cmd.CombinedOutput()
			_, moved := os.Stat(filepath.Join(shadow, "packaged"))
			if (err == nil) != c.ok || (moved != nil) != c.installs || !bytes.Contains(out, []byte(c.says)) {
				t.Errorf("setup: %v; the package: %v\n%s", err, moved, out)
			}
		})
	}
}
