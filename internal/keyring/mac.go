package keyring

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
)

// MAC returns a keyed hash, for digests of secrets: with a bare one, whoever reads the database could test guesses.
// A rotation does not change it.
func (k *Keyring) MAC(purpose string) hash.Hash {
	return hmac.New(sha256.New, derive(k.keys().byID[firstKey], "mac "+purpose))
}
