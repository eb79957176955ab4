// Package oidc_test signs runs in to stand-ins for the clouds. The server, its worker, PostgreSQL, git and OpenTofu are real.
package oidc_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/cloudauth/cloudtest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

const (
	planRole  = "arn:aws:iam::111111111111:role/plan"
	applyRole = "arn:aws:iam::111111111111:role/apply"
	workRole  = "arn:aws:iam::222222222222:role/work"
	provider  = "projects/1/locations/global/workloadIdentityPools/ci/providers/stategraph"
	account   = "plan@acme.iam.gserviceaccount.com"
	azureID   = "11111111-1111-1111-1111-111111111111"

	ofRepo = "tenant=default:repo=github/acme/infra:"
	root   = "resource \"terraform_data\" \"it\" {}\n"
)

type world struct {
	*testing.T
	dir   string
	env   []string
	url   string
	cloud *cloudtest.Cloud
	repo  *sandbox.Repo
}

// newWorld starts a server for a repository with a config. The anchor keep is a step that prints the credentials,
// and saves its environment as $OUT/OPERATION.env, given the operation as $OP.
func newWorld(t *testing.T, config string) *world {
	t.Parallel()
	w := &world{T: t, dir: t.TempDir(), cloud: cloudtest.Start(t)}
	forge, err := sandbox.Start(sandbox.Options{Dir: filepath.Join(w.dir, "forge")})
	w.check(err)
	t.Cleanup(func() { forge.Close() })
	w.repo, err = forge.CreateRepo("acme/infra", sandbox.Files{".stategraph/config.yml": `engine: {name: tofu}
definitions:
  keep: &keep 'env >"$OUT/$0.env"; env | grep -E "^(AWS|GOOGLE|ARM)_"; cat "$${GOOGLE_OAUTH_ACCESS_TOKEN_FILE:-/dev/null}" | tee "$OUT/$0.file"; echo'
` + config})
	w.check(err)

	address, err := stage.Address()
	w.check(err)
	w.url = "http://" + address
	w.cloud.Register(w.url)
	w.env = stage.Environ(append(append(stage.ForgeEnv(forge), cloudtest.Environ(w.cloud.URL)...),
		"STATEGRAPH_DATABASE_URL="+pgtest.URL(t), "STATEGRAPH_DATA_DIR="+filepath.Join(w.dir, "data"), "OUT="+w.dir, "PLAN_ROLE="+planRole)...)
	stage.Serve(t, filepath.Join(w.dir, "server.log"), w.env, address, "--public-url", w.url+"/", "--repo-allowlist", "acme/*", "--allow-forks")
	forge.SetWebhookURL(w.url + "/webhooks/github")
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (w *world) read(name string) string {
	w.Helper()
	data, err := os.ReadFile(filepath.Join(w.dir, name))
	w.check(err)
	return string(data)
}

func (w *world) get(url string) string {
	w.Helper()
	resp, err := http.Get(url)
	w.check(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	w.check(err)
	return string(body)
}

// variable returns what a keep step saw.
func (w *world) variable(op, name string) string {
	w.Helper()
	_, rest, _ := strings.Cut("\n"+w.read(op+".env"), "\n"+name+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// granted checks whom a credential stands for, and the subject that it was given to.
func (w *world) granted(credential, principal, subject string) cloudtest.Grant {
	w.Helper()
	grant := w.cloud.Grant(credential)
	w.equal("the principal", grant.Principal, principal)
	w.equal("the subject", grant.Claims["sub"], subject)
	return grant
}

func (w *world) open(opts sandbox.PullOptions, dir string) *sandbox.Pull {
	w.Helper()
	opts.Change.Write = sandbox.Files{dir + "/main.tf": root}
	pull, err := w.repo.OpenPull(opts)
	w.check(err)
	return pull
}

func (w *world) say(pull *sandbox.Pull, command string) {
	w.Helper()
	_, err := pull.Comment(sandbox.Developer, command)
	w.check(err)
}

// await returns the first comment that holds a text.
func (w *world) await(pull *sandbox.Pull, text string) (body string) {
	w.Helper()
	err := stage.Until(func(context.Context) (bool, error) {
		for _, c := range pull.Comments() {
			if body = c.Body; strings.Contains(body, text) {
				return true, nil
			}
		}
		return false, nil
	})
	if err != nil {
		w.Fatalf("waiting for %q: %v\n%+v", text, err, pull.Comments())
	}
	return body
}

// log returns the log that a comment links to, having checked that no credential shows there or anywhere else.
func (w *world) log(comment string) string {
	w.Helper()
	log := stage.LinkedLog(w, w.read("data/admin.key"), comment)
	for _, secret := range w.cloud.Secrets() {
		if strings.Contains(comment+log+w.read("server.log"), secret) {
			w.Errorf("the secret %s shows:\n%s\n%s", secret, comment, log)
		}
	}
	return log
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAPlanAndItsApplySignInToEachCloud(t *testing.T) {
	w := newWorld(t, fmt.Sprintf(`hooks:
  plan:
    pre: [{type: oidc, provider: gcp, service_account: %[1]s, workload_identity_provider: %[2]s}]
workflows:
  - tag_query: ""
    plan:
      - {type: oidc, role_arn: "${PLAN_ROLE}", assume_role_arn: "%[4]s", assume_role_enabled: false}
      - {type: oidc, provider: azure, client_id: %[5]s, tenant_id: %[5]s}
      - {type: run, cmd: [sh, -c, *keep, plan], capture_output: true, visible_on: always}
      - {type: init}
      - {type: plan}
    apply:
      - {type: oidc, role_arn: "%[3]s", assume_role_arn: "%[4]s", region: eu-west-1}
      - {type: run, cmd: [sh, -c, *keep, apply]}
      - {type: init}
      - {type: apply}
`, account, provider, applyRole, workRole, azureID))
	for _, principal := range []string{planRole, provider, account, azureID + "/" + azureID} {
		w.cloud.Trust(principal, ofRepo+"op=plan:*")
	}
	w.cloud.Trust(applyRole, ofRepo+"op=apply:*")
	w.cloud.Trust(workRole, applyRole)

	pull := w.open(sandbox.PullOptions{}, "app")
	log := w.log(w.await(pull, "/runs/"))
	w.contains(log, "Signed in to AWS as "+planRole, "AWS_ACCESS_KEY_ID=***", "GOOGLE_OAUTH_ACCESS_TOKEN=***", "ARM_OIDC_TOKEN=***")
	const planSubject = ofRepo + "op=plan:env=:dir=app:ws=default"
	claims := w.granted(w.variable("plan", "AWS_SECRET_ACCESS_KEY"), planRole, planSubject).Claims
	for name, want := range map[string]string{
		"tenant": "default", "repository": "github/acme/infra", "repository_id": fmt.Sprint("github/", w.repo.Address().ID), "operation": "plan", "environment": "",
		"directory": "app", "workspace": "default", "fork": "false", "pull_request": "1", "dest_branch": sandbox.DefaultBranch, "commit": pull.Head(),
	} {
		w.equal(name, claims[name], want)
	}
	w.granted(w.variable("plan", "ARM_OIDC_TOKEN"), azureID+"/"+azureID, planSubject)
	hook := w.granted(w.variable("plan", "GOOGLE_OAUTH_ACCESS_TOKEN"), account, ofRepo+"op=plan:env=:hook")
	w.equal("a hook's directory", hook.Claims["directory"], nil)
	w.equal("the token's file", w.read("plan.file"), w.variable("plan", "GOOGLE_OAUTH_ACCESS_TOKEN"))

	// The apply must work with a key that the running server has not seen.
	before := w.get(w.url + "/.well-known/jwks.json")
	stage.Run(t, w.env, 0, "admin", "signing-key", "replace")
	w.equal("the keys are the same", w.get(w.url+"/.well-known/jwks.json") == before, false)

	w.say(pull, "stategraph apply")
	w.log(w.await(pull, "Apply complete"))
	w.granted(w.variable("apply", "AWS_SESSION_TOKEN"), workRole, ofRepo+"op=apply:env=:dir=app:ws=default")
	w.equal("the region", w.variable("apply", "AWS_REGION"), "eu-west-1")
}

func TestPoliciesKeepOutForksAndLookalikes(t *testing.T) {
	// The stack's variable would send the token nowhere, if a repository had a say in that.
	w := newWorld(t, `stacks: {names: {all: {tag_query: "", variables: {STATEGRAPH_AWS_STS_URL: "http://127.0.0.1:0"}}}}
workflows:
  - tag_query: ""
    plan: [{type: oidc, role_arn: $PLAN_ROLE}, {type: init}, {type: plan}]
`)
	w.cloud.Trust(planRole, ofRepo+"*:dir=app:*")

	lookalike := w.await(w.open(sandbox.PullOptions{}, "x:dir=app"), "/runs/")
	w.log(lookalike)
	w.contains(lookalike, "AWS refused to assume "+planRole+": AccessDenied", "trust policy", ":dir=x%3Adir%3Dapp:ws=default")

	fork := w.open(sandbox.PullOptions{Author: "outsider", Fork: true}, "app")
	w.await(fork, "comes from a fork")
	w.say(fork, "stategraph plan")
	w.contains(w.await(fork, "/runs/"), "AccessDenied", "fork:"+ofRepo+"op=plan:env=:dir=app:ws=default")
}
