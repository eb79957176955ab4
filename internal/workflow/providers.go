package workflow

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"stategraph/internal/providercache"
)

// inertVariable matches the variables that have no bearing on where an engine gets its providers: inputs,
// cloud credentials, and those that Stategraph sets.
var inertVariable = regexp.MustCompile(`^(?:(?:TF_VAR|AWS|ARM|GOOGLE|STATEGRAPH|TERRATEAM)_.*|PWD|TF_DATA_DIR|TF_PLUGIN_CACHE_DIR|TF_WORKSPACE)$`)

// initialize runs the engine's init, with the providers that the worker already has.
func (t *task) initialize(ctx context.Context, s step) error {
	plugins := t.isolation["TF_PLUGIN_CACHE_DIR"]
	if t.Providers == nil || plugins == "" {
		return t.engine.Init(ctx, s.shell, s.args, t.applies)
	}
	init := providercache.Init{Dir: t.dir, PluginDir: plugins}
	if t.Providers.Personal() || t.usesWorkersProviders(s) {
		init.Root = strings.Join([]string{t.Repo, t.Task.Dir, t.result.Engine.Name}, "\x00")
	}
	seeded := t.Providers.Seed(ctx, init)
	sh := *s.shell
	sh.env = maps.Clone(sh.env)
	maps.Copy(sh.env, seeded.Env)
	if err := t.engine.Init(ctx, &sh, s.args, t.applies); err != nil {
		return err
	}
	if err := seeded.Harvest(ctx); err != nil && ctx.Err() == nil {
		t.note("Some providers were not cached: " + err.Error())
	}
	return nil
}

// usesWorkersProviders reports whether an init gets its providers from where the worker's own settings say.
func (t *task) usesWorkersProviders(s step) bool {
	namesPlugins := func(arg string) bool { return strings.Contains(arg, "-plugin-dir") }
	if t.ranCommand || t.Task.Engine.Command != "" || slices.ContainsFunc(s.args, namesPlugins) {
		return false
	}
	own := maps.Clone(t.env.host)
	own["PATH"] = t.choice.Path(own["PATH"])
	for _, env := range []map[string]string{own, s.shell.env} {
		for name := range env {
			if own[name] != s.shell.env[name] && !inertVariable.MatchString(name) {
				return false
			}
		}
	}
	return true
}
