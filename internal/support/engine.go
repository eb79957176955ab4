package support

import (
	"fmt"

	"stategraph/config"
	"stategraph/internal/diag"
)

// builtInVersions finds the versions that are asked of the engine "stategraph", which is part of the worker.
func builtInVersions(cfg *config.Config, settings []config.Setting) (found config.Diagnostics) {
	engines := map[string]config.EngineName{"engine.version": cfg.Engine.Name}
	for i, w := range cfg.Workflows {
		engines[fmt.Sprintf("workflows[%d].engine.version", i)] = w.Engine.Name
	}
	for _, s := range settings {
		if engines[s.Path] == config.EngineStategraph && !s.Empty {
			found = append(found, diag.Errorf(s.Pos, "%s cannot be chosen: the engine stategraph is built into the worker", s.Path).
				WithHint("remove it; tf_version pins the version of Terraform or OpenTofu"))
		}
	}
	return found
}
