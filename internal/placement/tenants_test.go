package placement

import (
	"strings"
	"testing"

	"stategraph/config"
	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// Every rule but the last two is wide open, so that only the tenant keeps a run out.
const tenantsFile = `
pools:
  vpc: {token_env: A, labels: [linux], allow: &all [{repos: ["*:**"]}]}
  labs-main: {tenant: labs, default: true, token_env: B, labels: [linux], allow: *all}
  labs-gpu: {tenant: labs, token_env: C, allow: *all}
  shop-arm: {tenant: shop, token_env: D, allow: *all}
  bank-main: {tenant: bank, default: true, token_env: E, allow: [{repos: ["*:**"], dirs: ["prod/**"]}]}
  mill-main: {tenant: mill, default: true, token_env: F, allow: [{repos: ["*:**"], dirs: ["**"]}]}
environments:
  production: {tenant: default, pool: vpc, allow: *all}
  staging: {allow: *all}
  trial: {tenant: labs, allow: *all}
  training: {tenant: labs, pool: labs-gpu, allow: *all}
  till: {tenant: kiosk, allow: *all}
`

func useBy(tenant string) Use {
	return Use{Tenant: tenant, Installation: "forge", Repo: "acme/infra", Dir: "app", DestBranch: "main"}
}

func (b Bindings) ask(tenant, environment, labels string) Grant {
	return b.Grant(config.Workflow{Environment: environment, RunsOn: config.RunsOn{Labels: strings.Fields(labels)}}, nil, useBy(tenant))
}

func TestATenantGetsItsOwnPlaces(t *testing.T) {
	b := must.Get(Parse("b.yml", []byte(tenantsFile)))
	for _, c := range []struct {
		tenant, environment, labels string
		want                        Place
	}{
		{"default", "", "", Place{}},
		{"default", "", "linux", Place{Pool: "vpc"}},
		{"default", "production", "", Place{"vpc", "production"}},
		{"labs", "", "", Place{Pool: "labs-main"}},
		{"labs", "", "self-hosted", Place{Pool: "labs-main"}},
		{"labs", "", "linux", Place{Pool: "labs-main"}},
		{"labs", "trial", "", Place{"labs-main", "trial"}},
		{"labs", "training", "", Place{"labs-gpu", "training"}},
		{"shop", "", "shop-arm", Place{Pool: "shop-arm"}},
	} {
		verify.Equal(t, b.ask(c.tenant, c.environment, c.labels), Grant{Place: c.want})
	}
	verify.Equal(t, b.ask("shop", "", "").NoPlan, noDefaultPool("shop").Error())
	verify.Equal(t, b.ask("kiosk", "till", "").NoApply, noDefaultPool("kiosk").Error())
}

func TestAnotherTenantsPlaceIsAsIfItDidNotExist(t *testing.T) {
	b, without := must.Get(Parse("b.yml", []byte(tenantsFile))), Bindings{}
	for _, c := range []struct{ tenant, environment, labels string }{
		{"default", "", "labs-main"}, {"default", "trial", ""}, {"default", "training", ""},
		{"shop", "", "vpc"}, {"shop", "", "linux"}, {"shop", "staging", ""}, {"shop", "production", ""}, {"shop", "training", "labs-gpu"},
	} {
		got := b.ask(c.tenant, c.environment, c.labels)
		if got.NoPlan == "" || got.NoApply == "" {
			t.Errorf("%v is allowed: %+v", c, got)
		}
		verify.Equal(t, got, without.ask(c.tenant, c.environment, c.labels))
	}
	verify.Equal(t, b.Check(Place{Pool: "vpc"}, protocol.Plan, useBy("labs")).Error(), without.Check(Place{Pool: "vpc"}, protocol.Plan, useBy("labs")).Error())
}

func TestABuildIsAPlanOfTheRootInTheDefaultPool(t *testing.T) {
	b := must.Get(Parse("b.yml", []byte(tenantsFile)))
	for _, c := range []struct {
		tenant  string
		fork    bool
		refusal string
	}{
		{"default", true, ""}, {"labs", false, ""}, {"mill", false, ""},
		{"labs", true, "a fork"}, {"shop", false, "no default pool"}, {"bank", false, `the pool "bank-main" may not plan`},
	} {
		use := useBy(c.tenant)
		use.Fork = c.fork
		if err := b.CheckBuild(use); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestMissingTenants(t *testing.T) {
	b := must.Get(Parse("b.yml", []byte(tenantsFile)))
	verify.Equal(t, b.Missing([]tenant.Tenant{{Name: "default"}, {Name: "labs"}, {Name: "mill"}}), []string{"bank", "kiosk", "shop"})
}

func TestParseNamesMistakesOfTenancy(t *testing.T) {
	_, err := Parse("b.yml", []byte(`pools:
  a: {default: true, token_env: A, allow: &all [{repos: [a/b]}]}
  b: {default: true, tenant: labs, token_env: B, allow: *all}
  c: {default: true, tenant: labs, token_env: C, allow: *all}
  d: {tenant: Labs, token_env: D, allow: *all}
environments:
  e: {pool: b, allow: *all}
  f: {tenant: , allow: *all}
`))
	if err == nil {
		t.Fatal("no error")
	}
	for _, want := range []string{
		"b.yml:2:7: pools.a.default is for another tenant's pool",
		"b.yml:4:7: pools.c.default is also set on b",
		"b.yml:5:7: pools.d.tenant must be a tenant's name",
		"b.yml:7:7: environments.e.pool names a pool of the tenant labs, but the environment belongs to default",
		"b.yml:8:7: environments.f.tenant must be a tenant's name",
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("missing %q in:\n%v", want, err)
		}
	}
}
