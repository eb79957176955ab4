package joint

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"stategraph/internal/tfstate"
)

// settings is where a terraform_remote_state looks, or where a backend block keeps its state.
type settings struct {
	backend, workspace string
	// config has what is known of the settings, and vague is true if the place may depend on the rest.
	config map[string]cty.Value
	vague  bool
}

func (m *module) settingsOf(read declaration, each map[string]cty.Value) settings {
	backend, hasBackend := stringOf(m.valueOf(read.attribute("backend"), each))
	workspace, config := m.valueOf(read.attribute("workspace"), each), m.valueOf(read.attribute("config"), each)
	s := settings{backend: backend, config: membersOf(config), vague: !hasBackend || !workspace.IsKnown() || !config.IsKnown()}
	s.workspace, _ = stringOf(workspace)
	return s.known()
}

// known drops the settings that are unknown.
func (s settings) known() settings {
	maps.DeleteFunc(s.config, func(key string, value cty.Value) bool {
		places := s.backend == "local" || slices.Contains(tfstate.PlaceKeys(s.backend), key)
		s.vague = s.vague || places && !value.IsWhollyKnown()
		return !value.IsWhollyKnown()
	})
	return s
}

func (s settings) plainConfig() cty.Value {
	config, _ := cty.ObjectVal(s.config).UnmarkDeep()
	return config
}

func (s settings) locate(origin string) tfstate.Location {
	config, err := json.Marshal(ctyjson.SimpleJSONValue{Value: s.plainConfig()})
	if s.vague || err != nil {
		return ""
	}
	return tfstate.Backend{Type: s.backend, Config: config, Workspace: s.workspace}.Locate(origin)
}

// formerBackend is where the root's own block would have its state, which is where that was imported from.
func (m *module) formerBackend() settings {
	s := settings{backend: "local", workspace: m.root.Workspace}
	for b := range m.each("terraform") {
		for _, backend := range b.inner("backend", "type") {
			attrs, _ := backend.Body.JustAttributes() // No block within one says where a state is.
			s.backend, s.config = backend.Labels[0], map[string]cty.Value{}
			for name, attr := range attrs {
				s.config[name] = m.evaluate(attr.Expr, nil)
			}
		}
	}
	return s.known()
}

// producerAt returns the index of the root whose state is at a location, or was, or else -1.
func (j *Joint) producerAt(at tfstate.Location) (n int, former bool) {
	if n = slices.IndexFunc(j.modules, func(m *module) bool { return slices.Contains(m.root.Places, at) }); n >= 0 || at == "" {
		return n, false
	}
	return slices.IndexFunc(j.modules, func(m *module) bool { return m.formerBackend().locate(m.root.Origin) == at }), true
}

// mayBeJoined reports whether any of the states is, or was, in a type of backend. That is empty if it is unknown.
func (j *Joint) mayBeJoined(backend string) bool {
	return cmp.Or(backend, "http") == "http" || slices.ContainsFunc(j.modules, func(m *module) bool { return m.formerBackend().backend == backend })
}
