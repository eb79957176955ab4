package placement

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/internal/charset"
	"stategraph/internal/protocol"
)

// maxFile bounds the bindings and each file that they name.
const maxFile = 1 << 20

// Load reads a bindings file and the pools' tokens, and checks that every environment's secrets can be read. Paths
// are relative to the file.
func Load(file string) (Bindings, error) {
	data, err := readFile(file)
	if err != nil {
		return Bindings{}, err
	}
	b, err := Parse(file, data)
	if err != nil {
		return Bindings{}, err
	}
	beside := func(path string) string {
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(file), path)
	}

	var errs []error
	for _, name := range slices.Sorted(maps.Keys(b.Pools)) {
		pool := b.Pools[name]
		if pool.PodTemplate != "" {
			pool.PodTemplate = beside(pool.PodTemplate)
		} else if pool.Token, err = readToken(pool.TokenEnv, beside(pool.TokenFile)); err != nil {
			errs = append(errs, fmt.Errorf("%s: the pool %s: %w", file, name, err))
		}
		b.Pools[name] = pool
	}
	for _, name := range slices.Sorted(maps.Keys(b.Environments)) {
		env := b.Environments[name]
		env.Secrets, env.ApplySecrets = beside(env.Secrets), beside(env.ApplySecrets)
		env.PodTemplate, env.ApplyPodTemplate = beside(env.PodTemplate), beside(env.ApplyPodTemplate)
		b.Environments[name] = env
		if _, err := b.Open(name, protocol.Apply); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", file, err))
		}
	}
	return b, errors.Join(errs...)
}

func readToken(variable, file string) (string, error) {
	if file != "" {
		token, err := ReadText(file)
		return strings.TrimSpace(token), err
	}
	token := strings.TrimSpace(os.Getenv(variable))
	if token == "" {
		// The name is not repeated, since it may be the token itself.
		return "", errors.New("the variable that token_env names is not set")
	}
	return token, nil
}

// Open reads what a kind of run gets of an environment. It reads afresh each time, so that a secret can be
// rotated without a restart.
func (b Bindings) Open(name string, kind protocol.Kind) (protocol.Environment, error) {
	env := b.Environments[name]
	opened := protocol.Environment{Name: name, Variables: env.Variables, Secrets: map[string]string{}}
	paths := []string{env.Secrets}
	if kind == protocol.Apply {
		paths = append(paths, env.ApplySecrets)
	}
	for _, path := range paths {
		if path == "" {
			continue
		}
		if err := readSecrets(path, opened.Secrets); err != nil {
			return protocol.Environment{}, fmt.Errorf("the environment %s: %w", name, err)
		}
	}
	return opened, nil
}

// readSecrets reads a file of NAME=value lines, or a directory with a file for each secret.
func readSecrets(path string, into map[string]string) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if !info.IsDir() {
		lines, err := ReadText(path)
		if err != nil {
			return err
		}
		return parseSecrets(path, lines, into)
	}

	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		file := filepath.Join(path, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue // Kubernetes keeps a mounted Secret's versions in ..data
		}
		if !validVariable.MatchString(entry.Name()) {
			return fmt.Errorf("%s is not named as a variable; use letters, digits and underscores", file)
		}
		value, err := ReadText(file)
		if err != nil {
			return err
		}
		value = strings.TrimSuffix(value, "\n")
		if err := checkValue(value); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		into[entry.Name()] = value
	}
	return nil
}

// ReadText reads a file that the bindings name, however an editor saved it.
func ReadText(path string) (string, error) {
	data, err := readFile(path)
	return text(data), err
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s is over %d MiB", path, maxFile>>20)
	}
	return data, err
}

// text undoes what editors do to a file.
func text(data []byte) string {
	return strings.ReplaceAll(charset.Decode(data), "\r\n", "\n")
}
