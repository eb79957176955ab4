package tfstate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	defaultWorkspace = "default"
	stategraphPrefix = "stategraph "
)

// Location is where a state lives, spelled the same from a backend block as from a terraform_remote_state that reads
// it. It holds no credentials. It is empty if it cannot be told.
type Location string

// Backend says where a state lives.
type Backend struct {
	Type string `json:"type"`
	// Config is an object of settings.
	Config    json.RawMessage `json:"config,omitempty"`
	Workspace string          `json:"workspace,omitempty"`
}

// placeKeys are the settings that tell one state from another, by the type of a remote backend.
var placeKeys = map[string][]string{
	"azurerm":    {"storage_account_name", "container_name", "key"},
	"cloud":      {"hostname", "organization", "workspaces"},
	"consul":     {"path"},
	"cos":        {"bucket", "prefix", "key"},
	"gcs":        {"bucket", "prefix"},
	"http":       {"address"},
	"kubernetes": {"namespace", "secret_suffix"},
	"oss":        {"bucket", "prefix", "key"},
	"remote":     {"hostname", "organization", "workspaces"},
	"s3":         {"bucket", "key", "workspace_key_prefix"},
}

// PlaceKeys lists the settings that [Backend.Locate] reads for a remote backend.
func PlaceKeys(backendType string) []string { return placeKeys[backendType] }

var backendRoute = regexp.MustCompile(`/api/v1/states/([^/]+)/backend/?$`)

// InStategraph is the location of a state that a Stategraph server holds, by its id or its name.
func InStategraph(ref string) Location {
	return Location(stategraphPrefix + strings.TrimSuffix(ref, ":"+defaultWorkspace))
}

// IsStategraph reports whether the location is a Stategraph server's http backend.
func (l Location) IsStategraph() bool { return strings.HasPrefix(string(l), stategraphPrefix) }

// OnDisk is the location of a file, by an absolute path with slashes.
func OnDisk(file string) Location { return Location("local " + path.Clean(file)) }

// Locate says where the backend keeps its state. dir is the root module's absolute path, with slashes, or empty.
func (b Backend) Locate(dir string) Location {
	config, workspace := gjson.ParseBytes(b.Config), cmp.Or(b.Workspace, defaultWorkspace)
	get := func(key string) string { return config.Get(key).Str }
	var place []string
	switch b.Type {
	case "local":
		file := cmp.Or(get("path"), "terraform.tfstate")
		if workspace != defaultWorkspace {
			file = path.Join(cmp.Or(get("workspace_dir"), "terraform.tfstate.d"), workspace, "terraform.tfstate")
		}
		switch {
		case path.IsAbs(file):
			return OnDisk(file)
		case dir != "":
			return OnDisk(path.Join(dir, file))
		}
	case "http":
		u, err := url.Parse(get("address"))
		if err != nil {
			return ""
		}
		// A server has several names, so its own route is known on any host.
		if m := backendRoute.FindStringSubmatch(u.EscapedPath()); m != nil {
			ref, _ := url.PathUnescape(m[1]) // Parse has checked the escapes.
			return InStategraph(ref)
		}
		place = []string{strings.ToLower(u.Host), u.Path}
	case "s3":
		key := get("key")
		if workspace != defaultWorkspace {
			key = path.Join(cmp.Or(get("workspace_key_prefix"), "env:"), workspace, key)
		}
		place = []string{get("bucket"), key}
	case "remote", "cloud":
		names := config.Get("workspaces")
		if names.IsArray() {
			names = names.Get("0")
		}
		place = []string{get("organization"), cmp.Or(get("hostname"), "app.terraform.io"), cmp.Or(names.Get("name").Str, names.Get("prefix").Str+workspace)}
		b.Type = "remote"
	default:
		for _, key := range placeKeys[b.Type] {
			place = append(place, strings.Trim(get(key), "/"))
		}
		if strings.Join(place, "") != "" {
			place = append(place, workspace)
		}
	}
	if strings.Join(place, "") == "" || slices.Contains(place, Placeholder) {
		return ""
	}
	return Location(fmt.Sprintf("%s %q", b.Type, place))
}

// IsRemoteState reports whether the resource reads another state.
func (r *Resource) IsRemoteState() bool { return r.Mode == Data && r.Type == "terraform_remote_state" }

// Value is an output's name and the JSON of its value, spelled the same in its own state as in one that reads it.
type Value struct{ Name, JSON string }

func (v Value) String() string { return v.Name + "=" + v.JSON }

// Value returns the output's name and value.
func (o Output) Value() Value { return Value{Name: o.Name, JSON: gjson.Get(o.JSON, "value").Raw} }

// Reads returns the backend that an instance of a terraform_remote_state names, and the outputs that it got.
func (i *Instance) Reads() (from Backend, outputs []Value) {
	attributes := gjson.Parse(i.attributes)
	config, _ := dynamic(attributes.Get("config"))
	if got, _ := dynamic(attributes.Get("outputs")); got.IsObject() {
		for name, value := range got.ForEach {
			outputs = append(outputs, Value{Name: name.Str, JSON: value.Raw})
		}
	}
	return Backend{Type: attributes.Get("backend").Str, Config: json.RawMessage(config.Raw), Workspace: attributes.Get("workspace").Str}, outputs
}

// RecordedBackend reads the record that init leaves in .terraform/terraform.tfstate. Without one, the backend is local.
func RecordedBackend(record []byte) Backend {
	backend := gjson.GetBytes(record, "backend")
	return Backend{Type: cmp.Or(backend.Get("type").Str, "local"), Config: json.RawMessage(backend.Get("config").Raw)}
}
