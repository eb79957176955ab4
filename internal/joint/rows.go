package joint

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"stategraph/internal/tfstate"
)

// Row is what a consumer's state should say of a read, in place of the file that stood in for the producer's state.
// It may hold secrets.
type Row struct {
	// Consumer and Producer are the names of roots, and Name is the block's.
	Consumer  string          `json:"consumer"`
	Producer  string          `json:"producer"`
	Name      string          `json:"name"`
	Backend   string          `json:"backend"`
	Workspace string          `json:"workspace,omitempty"`
	Config    json.RawMessage `json:"config"`
	// Sensitive names the settings that come of sensitive variables.
	Sensitive []string `json:"sensitive,omitempty"`
}

func (r Read) row(consumer, producer *Root) Row {
	row := Row{Consumer: consumer.Name, Producer: producer.Name, Name: r.name(), Backend: r.settings.backend, Workspace: r.settings.workspace}
	row.Config, _ = ctyjson.Marshal(r.settings.plainConfig(), cty.DynamicPseudoType) // It was encoded to be located.
	for _, key := range slices.Sorted(maps.Keys(r.settings.config)) {
		if r.settings.config[key].ContainsMarked() {
			row.Sensitive = append(row.Sensitive, key)
		}
	}
	return row
}

// mendReads rewrites those of a root's resources that have read a stand-in.
func mendReads(resources []tfstate.Resource, root string, joined *tfstate.File, rows []Row) (mended []tfstate.Resource) {
	for _, r := range resources {
		standsIn := func(i tfstate.Instance) bool {
			return strings.HasPrefix(gjson.Get(i.JSON, "attributes.config.value.path").Str, Dir+"/")
		}
		if r.IsRemoteState() && slices.ContainsFunc(r.Instances, standsIn) {
			n := slices.IndexFunc(rows, func(row Row) bool { return row.Consumer == root && row.Name == r.Name })
			if n < 0 {
				continue
			}
			for k, i := range r.Instances {
				r.Instances[k].JSON = rows[n].mend(i.JSON, outputsOf(joined, rows[n].Producer))
			}
		}
		mended = append(mended, r)
	}
	return mended
}

func (r Row) mend(instance string, planned []tfstate.Output) string {
	values, types := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	for name, value := range gjson.Get(instance, "attributes.outputs.value").ForEach {
		values[name.Str] = json.RawMessage(value.Raw)
	}
	for name, t := range gjson.Get(instance, "attributes.outputs.type.1").ForEach {
		types[name.Str] = json.RawMessage(t.Raw)
	}
	for _, o := range planned {
		values[o.Name], types[o.Name] = json.RawMessage(o.Value().JSON), json.RawMessage(gjson.Get(o.JSON, "type").Raw)
	}
	instance = set(instance, "attributes.outputs.value", values, true)
	instance = set(instance, "attributes.outputs.type", []any{"object", types}, true)
	instance = set(instance, "attributes.backend", r.Backend, true)
	instance = set(instance, "attributes.config", r.Config, true)
	instance = set(instance, "attributes.workspace", nil, true)
	if r.Workspace != "" {
		instance = set(instance, "attributes.workspace", r.Workspace, true)
	}
	for _, key := range r.Sensitive {
		instance = set(instance, "sensitive_attributes.-1", []map[string]string{{"type": "get_attr", "value": "config"}, {"type": "get_attr", "value": key}}, true)
	}
	return instance
}
