package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"stategraph/internal/protocol"
	"stategraph/internal/toolchain"
)

// minEngineSize is less than either engine, and more than a version manager's shim, whose answer can change while it
// stays the same file.
const minEngineSize = 48 << 20

// memory returns the file that holds a program's answer, or "" if that must not outlast the process.
func (v *Versions) memory(key programKey) string {
	if v.Dir == "" || key.size < minEngineSize {
		return ""
	}
	return filepath.Join(v.Dir, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%+v", key))))
}

func (v *Versions) recall(key programKey) (found protocol.Engine, ok bool) {
	data, err := os.ReadFile(v.memory(key))
	ok = err == nil && json.Unmarshal(data, &found) == nil && versionVars[found.Name] != "" && toolchain.IsExact(found.Version)
	return found, ok
}

// memorize may fail, or leave half a file, at no more cost than asking again.
func (v *Versions) memorize(key programKey, found protocol.Engine) {
	data, err := json.Marshal(found)
	if file := v.memory(key); file != "" && err == nil && os.MkdirAll(v.Dir, 0o700) == nil {
		_ = os.WriteFile(file, data, 0o600)
	}
}
