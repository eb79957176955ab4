package keyring

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"stategraph/internal/secretfile"

	"github.com/google/uuid"
)

// Sources are the secrets that can wrap the data key. An empty one is not used.
type Sources struct {
	// MasterKey is 32 bytes in base64 or hexadecimal. Once it is given, only master keys open the data keys: this
	// one, and until [Keyring.Rotate] those before it.
	MasterKey string
	// OldMasterKey only opens. It lets MasterKey be a new one.
	OldMasterKey string
	// KeyFile is the path of a file that holds such a key. Without a MasterKey it is created if missing.
	KeyFile string
	// Fallback is a secret that every replica has, the webhook secret, for one whose disk is empty.
	Fallback string
	// OldFallback only opens. It is the secret that was the Fallback before a second forge was added.
	OldFallback string
	// Visiting leaves the wraps as they are, so that a command run with other settings cannot lock the server out.
	Visiting bool
}

// fallbackRounds slows guessing, since people choose webhook secrets. It is OWASP's figure for PBKDF2-SHA256.
const fallbackRounds = 600_000

const keyRemedy = "must be 32 bytes in base64 or hexadecimal; make one with: openssl rand -base64 32"

func parseKey(text string) ([]byte, bool) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if key, err := hex.DecodeString(text); err == nil && len(key) == keySize {
		return key, true
	}
	text = strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "="))
	key, err := base64.RawStdEncoding.DecodeString(text)
	return key, err == nil && len(key) == keySize
}

func stretch(secret string, tenant uuid.UUID) ([]byte, error) {
	return pbkdf2.Key(sha256.New, secret, []byte("stategraph "+tenant.String()), fallbackRounds, keySize)
}

func newKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

// readKeyFile returns nil if there is no such file.
func readKeyFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the key file: %w", err)
	}
	key, ok := parseKey(string(data))
	if !ok {
		return nil, fmt.Errorf("the key file %s does not hold 32 bytes in base64 or hexadecimal: restore it, or move it away to fall back on the webhook secret", path)
	}
	return key, nil
}

// createKeyFile writes a whole file or none, and never replaces one: if another process is first, its key counts.
func createKeyFile(path string) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	key := newKey()
	err := secretfile.Write(path, base64.StdEncoding.EncodeToString(key), func(draft, path string) error {
		if os.Link(draft, path) == nil {
			return nil
		}
		if theirs, err := readKeyFile(path); theirs != nil || err != nil {
			key = theirs
			return err
		}
		// The file system has no hard links.
		return os.Rename(draft, path)
	})
	if err != nil {
		return nil, err
	}
	return key, nil
}
