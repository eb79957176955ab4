package tfstate

import (
	"crypto"
	_ "crypto/md5" // Providers publish these digests of a file's content.
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stategraph/internal/mask"
)

const (
	// minSought is the shortest secret that is masked wherever it turns up. Shorter ones turn up by chance.
	minSought = 6
	// maxGuessable is the longest whose digests are masked too, since guesses can be tested against them.
	maxGuessable = 40
)

// standing is why a text is taken to be a secret.
type standing int

const (
	// unvouched came from another state, which may yet say that it is none.
	unvouched standing = iota + 1
	// earlier was one in an earlier version of the state.
	earlier
	current
)

// secrets collects a state's secrets, and then finds them in its strings.
type secrets struct {
	found map[string]standing
	// These are set once all are found. sought puts a secret's place in list, between NULs, wherever it finds it.
	list    []string
	sought  *strings.Replacer
	digests map[string]int
}

func (s *secrets) add(text string, why standing) {
	if s.sought == nil && len(text) >= minSought && !strings.Contains(Placeholder, text) && !identifier.MatchString(text) {
		s.found[text] = max(s.found[text], why)
	}
}

// suspect adds what only may be a secret, if masking it everywhere would do little harm.
func (s *secrets) suspect(text string, why standing) {
	if s.sought == nil && mask.Distinctive(text) {
		s.add(text, why)
	}
}

// close ends the collecting.
func (s *secrets) close() {
	s.list, s.digests = slices.Collect(maps.Keys(s.found)), map[string]int{}
	var pairs []string
	for n, text := range s.list {
		for _, spelled := range mask.Spellings(text) {
			pairs = append(pairs, spelled, "\x00"+strconv.Itoa(n)+"\x00")
		}
		if len(text) > maxGuessable {
			continue
		}
		for _, kind := range []crypto.Hash{crypto.MD5, crypto.SHA1, crypto.SHA256, crypto.SHA512} {
			h := kind.New()
			h.Write([]byte(text))
			s.digests[hex.EncodeToString(h.Sum(nil))], s.digests[base64.StdEncoding.EncodeToString(h.Sum(nil))] = n, n
		}
	}
	s.sought = strings.NewReplacer(pairs...)
}

// heldBy reports whether a text holds a secret, as it is or in base64, or is a digest of one.
func (s *secrets) heldBy(text string) bool {
	if len(s.list) == 0 || len(text) < minSought {
		return false
	}
	if n, isDigest := s.digests[text]; isDigest {
		s.meet(n)
		return true
	}
	if s.search(text) {
		return true
	}
	if len(text)%4 != 0 {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && s.search(string(decoded))
}

func (s *secrets) search(text string) bool {
	replaced := s.sought.Replace(text)
	if replaced == text {
		return false
	}
	for piece := range strings.SplitSeq(replaced, "\x00") {
		if n, err := strconv.Atoi(piece); err == nil && n >= 0 && n < len(s.list) {
			s.meet(n)
		}
	}
	return true
}

// meet keeps an earlier secret that the state still holds.
func (s *secrets) meet(n int) {
	if s.found[s.list[n]] == earlier {
		s.found[s.list[n]] = current
	}
}

func (s *secrets) lasting() (texts []string) {
	for text, why := range s.found {
		if why == current {
			texts = append(texts, text)
		}
	}
	return texts
}
