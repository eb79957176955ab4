package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stategraph/internal/protocol"
)

// LocalType is the type of the backend that keeps a state in a file.
const LocalType = "local"

// locatingSettings lists, for each type of backend, the settings that tell one state from another, each with the
// variable that stands in for it. No other setting leaves the worker, as any may be a credential.
var locatingSettings = map[string]map[string]string{
	"azurerm":    {"storage_account_name": "", "container_name": "", "key": ""},
	"cloud":      {"hostname": "TF_CLOUD_HOSTNAME", "organization": "TF_CLOUD_ORGANIZATION", "workspaces": ""},
	"consul":     {"path": ""},
	"cos":        {"bucket": "", "prefix": "", "key": ""},
	"gcs":        {"bucket": "", "prefix": ""},
	"http":       {"address": "TF_HTTP_ADDRESS"},
	"kubernetes": {"namespace": "KUBE_NAMESPACE", "secret_suffix": ""},
	"oss":        {"bucket": "", "prefix": "", "key": ""},
	"remote":     {"hostname": "", "organization": "", "workspaces": ""},
	"s3":         {"bucket": "", "key": "", "workspace_key_prefix": ""},
}

// backendRecord is how init records the backend, with -backend-config applied.
type backendRecord struct {
	Backend struct {
		Type   string          `json:"type"`
		Config json.RawMessage `json:"config"`
	} `json:"backend"`
	StateStore *struct{} `json:"state_store"`
}

// readBackendRecord returns the zero record for a root with no backend.
func (t *terraform) readBackendRecord(sh Shell) (record backendRecord, err error) {
	// The file shares the state's name.
	data, err := readSmallFile(filepath.Join(t.dir(sh), dataDir, stateFile))
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return record, fmt.Errorf("learn which backend is in use: %w", err)
	}
	return record, nil
}

func (t *terraform) Backend(sh Shell) (backend protocol.Backend, file string, err error) {
	selected, _ := readSmallFile(filepath.Join(t.dir(sh), selectionFile)) // The default workspace has no such file.
	workspace := cmp.Or(sh.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), defaultWorkspace)
	if file, err = t.LocalState(sh, workspace); err != nil || file != "" {
		return protocol.Backend{Type: LocalType}, file, err
	}
	record, err := t.readBackendRecord(sh)
	if err != nil {
		return backend, "", err
	}
	config, err := locating(record.Backend.Type, record.Backend.Config, sh.Getenv)
	return protocol.Backend{Type: record.Backend.Type, Config: config, Workspace: workspace}, "", err
}

// locating keeps a backend's locatingSettings.
func locating(backendType string, config json.RawMessage, getenv func(string) string) (json.RawMessage, error) {
	given, kept := jsonObject(config), map[string]json.RawMessage{}
	for name, variable := range locatingSettings[backendType] {
		var text string
		if value := given[name]; value != nil && json.Unmarshal(value, &text) != nil {
			kept[name] = value // The block of workspaces.
			continue
		}
		if text == "" && variable != "" {
			text = getenv(variable)
		}
		if name == "address" {
			text = withoutCredentials(text)
		}
		if text != "" {
			kept[name], _ = json.Marshal(text) // A string always encodes.
		}
	}
	return json.Marshal(kept)
}

func withoutCredentials(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}

// Encrypts goes by the configuration, since `state pull` decrypts without a word.
func (t *terraform) Encrypts(sh Shell) (bool, error) {
	if t.tool != Tofu {
		return false, nil
	}
	if strings.TrimSpace(sh.Getenv("TF_ENCRYPTION")) != "" {
		return true, nil
	}
	for _, file := range configurationFiles(t.dir(sh), t.tool) {
		src, err := readPlainFile(file, maxGeneratedFile)
		if err != nil {
			return false, err
		}
		if bytes.Contains(src, []byte("encryption")) && hasEncryptionBlock(src, strings.HasSuffix(file, ".json")) {
			return true, nil
		}
	}
	return false, nil
}

func hasEncryptionBlock(src []byte, inJSON bool) bool {
	if inJSON {
		settings := jsonObject(src)["terraform"]
		var blocks []json.RawMessage
		if json.Unmarshal(settings, &blocks) != nil {
			blocks = []json.RawMessage{settings}
		}
		return slices.ContainsFunc(blocks, func(block json.RawMessage) bool { return jsonObject(block)["encryption"] != nil })
	}
	return slices.ContainsFunc(hclItems(scan(src)), func(block hclsyntax.Tokens) bool {
		return len(block) > 2 && string(block[0].Bytes) == "terraform" &&
			slices.ContainsFunc(hclItems(block[2:]), func(item hclsyntax.Tokens) bool { return string(item[0].Bytes) == "encryption" })
	})
}
