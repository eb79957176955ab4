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

	"stategraph/internal/tfstate"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// LocalType is the type of the backend that keeps a state in a file.
const LocalType = "local"

// standIns are the variables that stand in for a backend's settings, by TYPE.SETTING.
var standIns = map[string]string{
	"cloud.hostname": "TF_CLOUD_HOSTNAME", "cloud.organization": "TF_CLOUD_ORGANIZATION", "http.address": "TF_HTTP_ADDRESS", "kubernetes.namespace": "KUBE_NAMESPACE",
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

func (t *terraform) Backend(sh Shell) (backend tfstate.Backend, file string, err error) {
	selected, _ := readSmallFile(filepath.Join(t.dir(sh), selectionFile)) // The default workspace has no such file.
	workspace := cmp.Or(sh.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), defaultWorkspace)
	if file, err = t.LocalState(sh, workspace); err != nil || file != "" {
		return tfstate.Backend{Type: LocalType}, file, err
	}
	record, err := t.readBackendRecord(sh)
	if err != nil {
		return backend, "", err
	}
	config, err := locating(record.Backend.Type, record.Backend.Config, sh.Getenv)
	return tfstate.Backend{Type: record.Backend.Type, Config: config, Workspace: workspace}, "", err
}

// locating keeps the settings that tell one state from another. No other leaves the worker, as any may be a credential.
func locating(backendType string, config json.RawMessage, getenv func(string) string) (json.RawMessage, error) {
	given, kept := jsonObject(config), map[string]json.RawMessage{}
	for _, name := range tfstate.PlaceKeys(backendType) {
		var text string
		if value := given[name]; value != nil && json.Unmarshal(value, &text) != nil {
			kept[name] = value // The block of workspaces.
			continue
		}
		if variable := standIns[backendType+"."+name]; text == "" && variable != "" {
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
