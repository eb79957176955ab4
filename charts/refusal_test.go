package charts_test

import (
	"strings"
	"testing"
)

// Helm and the chart both report all mistakes at once, so each case makes several.
func TestBadValuesAreRefused(t *testing.T) {
	for _, c := range []struct {
		name, example string
		// mistakes holds what to set, and a part of the message that it must cause.
		mistakes map[string]string
	}{
		{"by the schema", "everything", map[string]string{
			`replicas=2`:                                     "replicas",
			`masterKey.value="c2VjcmV0"`:                     "/masterKey",
			`publicURL="stategraph.example.com"`:             "/publicURL",
			`keep.logs=90`:                                   "/keep/logs",
			`defaultPool.mode="builtin"`:                     "/defaultPool/mode",
			`pools.Big={"allow":[{"repos":["a/b"]}]}`:        "Big",
			`pools.open={}`:                                  "/pools/open",
			`pools.vpc.allow=[{"repos":["a/b"],"dirs":[]}]`:  "/pools/vpc/allow/0/dirs",
			`pools.labs.allow=[{"repos":["a/b"],"dir":"x"}]`: "/pools/labs/allow/0",
			`pools.vpc.pod.hostNetwork=true`:                 "hostNetwork",
			`environments.staging.pool=""`:                   "/environments/staging/pool",
			`environments.staging.variables={"N":1}`:         "/environments/staging/variables/N",
			`environments.staging.secrets="../config"`:       "/environments/staging/secrets",
		}},
		{"what is missing", "trial", map[string]string{
			`image.repository=""`:             "image.repository is empty",
			`masterKey.name=""`:               "masterKey.name is empty",
			`publicURL=""`:                    "publicURL is empty",
			`database.trial.password.name=""`: "database.trial.password.name is empty",
			`github.token.name="github"`:      "github.webhookSecret.name and a token or an App go together",
			`gitlab.token.name="gitlab"`:      "gitlab.token.name and gitlab.webhookSecret.name go together",
			`signIn.github.clientID="id"`:     "signIn.github.clientID and signIn.github.clientSecret.name go together",
			`signIn.oidc.issuer="https://id"`: "signIn.oidc.issuer and signIn.oidc.clientID go together",
			`defaultPool.mode="warm"`:         "defaultPool.token.name is empty",
			`workers.createNamespace=true`:    "workers.createNamespace needs a workers.namespace",
			`metrics.port=8080`:               "metrics.port is the same as server.port",
		}},
		{"what does not go together", "everything", map[string]string{
			`database.trial.enabled=true`:                               "database.url.name and database.trial.enabled are both set",
			`github.token.name="github"`:                                "github has both a token and an App",
			`ingress.host=""`:                                           "ingress.enabled needs ingress.host",
			`metrics.enabled=false`:                                     "metrics.serviceMonitor.enabled needs metrics.enabled",
			`server.pod.terminationGracePeriodSeconds=10`:               "would cut the drain short",
			`server.pod.env=[{"name":"STATEGRAPH_NO_WORKER"}]`:          "plans on the built-in worker could read every credential",
			`defaultPool.token.name="workers"`:                          "defaultPool.token is set, but each Job gets a token of its own",
			`pools.factory.token={"name":"quick","key":"worker-token"}`: "pools.quick-plans has the same token as pools.factory",
			`pools.factory.pod={"image":"other"}`:                       "pools.factory is external",
			`pools.quick-plans.maxJobs=2`:                               "pools.quick-plans.maxJobs is only for the mode jobs",
			`pools.vpc.default=true`:                                    "pools.vpc.default is for another tenant's pool",
			`environments.production.pool="quick-plans"`:                "environments.production has a pod, which only a Job can have",
			`environments.staging.pool="labs"`:                          "environments.staging and its pool belong to different tenants",
		}},
		{"what would fall to the operator's pool", "warm", map[string]string{
			`database.url.name=""`:                                                             "there is no database",
			`pools.default={"allow":[{"repos":["a/b"]}]}`:                                      "pools.default has a reserved name",
			`environments.a={"allow":[{"repos":["a/b"]}],"pool":"vpc"}`:                        "environments.a.pool is vpc, which is not in pools",
			`environments.b={"allow":[{"repos":["a/b"]}],"tenant":"labs","pod":{"image":"i"}}`: "environments.b has a pod, which only a Job can have",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var args []string
			for set := range c.mistakes {
				args = append(args, "--set-json", set)
			}
			_, err := render(c.example, args...)
			if err == nil {
				t.Fatal("the values were accepted")
			}
			for set, want := range c.mistakes {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("for %s, the error does not say %q:\n%v", set, want, err)
				}
			}
		})
	}
}
