// Package keyring encrypts values at rest and makes keyed hashes. A server's random data keys serve all tenants, and the
// database holds them only wrapped by secrets that live outside it. The newest seals, and any of them unseals.
package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A sealed value is: format (1 byte), key id (4), salt (24), then AES-256-GCM's nonce, ciphertext and tag.
const (
	format     = 1
	idEnd      = 1 + 4
	headerSize = idEnd + 24
	keySize    = 32
)

// firstKey is the id of the key that keyed hashes use, whatever is rotated: they are stored, and compared for years.
const firstKey = 1

// ErrUnseal reports a value that was changed, or was sealed with another key or context.
var ErrUnseal = errors.New("cannot decrypt the value")

// Keyring holds the server's data keys. It is safe for concurrent use.
type Keyring struct {
	pool   *pgxpool.Pool
	tenant uuid.UUID
	// holder is this process's row in key_holders, or nil for a visitor.
	holder uuid.UUID
	// secrets is behind a function so that printing or logging a Keyring cannot show them.
	secrets func() *secrets
	// connecting keeps catchUp to one connection.
	connecting sync.Mutex
}

type secrets struct {
	opener *opener
	keys   atomic.Pointer[dataKeys]
}

// dataKeys is never changed once it is in use.
type dataKeys struct {
	byID   map[uint32][]byte
	newest uint32
}

func (k *Keyring) keys() *dataKeys { return k.secrets().keys.Load() }

// use takes up keys, unless newer ones have been read meanwhile.
func (k *Keyring) use(byID map[uint32][]byte) {
	read := &dataKeys{byID, slices.Max(slices.Collect(maps.Keys(byID)))}
	for old := k.keys(); old == nil || old.newest < read.newest; old = k.keys() {
		k.secrets().keys.CompareAndSwap(old, read)
	}
}

// Seal encrypts plain. The context says what the value is and where it belongs, such as "plan/" and a row's id;
// Unseal needs the same one, so a value cannot be moved to another row.
func (k *Keyring) Seal(plain []byte, context string) []byte {
	keys := k.keys()
	return seal(keys.byID[keys.newest], keys.newest, plain, context)
}

// Unseal decrypts what Seal returned for the same context, or fails with [ErrUnseal]. Any other error means that
// a newer data key could not be fetched, and says nothing of the value.
func (k *Keyring) Unseal(sealed []byte, context string) ([]byte, error) {
	if len(sealed) < headerSize || sealed[0] != format {
		return nil, fmt.Errorf("%w: it is not in a known format", ErrUnseal)
	}
	id := binary.BigEndian.Uint32(sealed[1:idEnd])
	if id > k.keys().newest {
		// Another server has learnt of a rotation first.
		if err := k.catchUp(id); err != nil {
			return nil, err
		}
	}
	key := k.keys().byID[id]
	if key == nil {
		return nil, fmt.Errorf("%w: there is no key %d", ErrUnseal, id)
	}
	return unseal(key, sealed, context)
}

// Sign returns a keyed hash of message, as text. A rotation does not change it.
func (k *Keyring) Sign(message string) string { return sign(k.keys().byID[firstKey], message) }

// Password returns a secret for a purpose. A rotation changes it.
func (k *Keyring) Password(purpose string) string {
	keys := k.keys()
	return sign(keys.byID[keys.newest], purpose)
}

func sign(key []byte, message string) string {
	mac := hmac.New(sha256.New, derive(key, "sign"))
	mac.Write([]byte(message))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func seal(key []byte, id uint32, plain []byte, context string) []byte {
	header := make([]byte, headerSize)
	header[0] = format
	binary.BigEndian.PutUint32(header[1:], id)
	rand.Read(header[idEnd:])
	gcm := cipherFor(key, header)
	return gcm.Seal(slices.Grow(header, len(plain)+gcm.Overhead()), nil, plain, []byte(context))
}

func unseal(key, sealed []byte, context string) ([]byte, error) {
	if len(sealed) < headerSize {
		return nil, ErrUnseal
	}
	plain, err := cipherFor(key, sealed[:headerSize]).Open(nil, nil, sealed[headerSize:], []byte(context))
	if err != nil {
		return nil, ErrUnseal
	}
	return plain, nil
}

// cipherFor gives each value a key of its own, derived from its header. That authenticates the header, and lifts
// GCM's limit of 2^32 random nonces to a key.
func cipherFor(key, header []byte) cipher.AEAD {
	block := infallible(aes.NewCipher(derive(key, "seal"+string(header))))
	return infallible(cipher.NewGCMWithRandomNonce(block))
}

func derive(key []byte, purpose string) []byte {
	return infallible(hkdf.Expand(sha256.New, key, "stategraph "+purpose, keySize))
}

// infallible is for calls that fail only on sizes, which are constants here.
func infallible[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}
