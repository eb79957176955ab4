package gitcache

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"stategraph/internal/git"
	"stategraph/internal/vcs"
)

const (
	// stallTimeout ends a fetch that receives nothing.
	stallTimeout = time.Minute
	// fetchTimeout ends one that trickles. It must allow for the first fetch of a large repository.
	fetchTimeout = 30 * time.Minute
)

// ErrGone reports a commit that the forge no longer has.
var ErrGone = errors.New("the forge no longer has the commit")

var (
	saysGone = regexp.MustCompile(`not our ref|unadvertised object|couldn't find remote ref|no such remote ref`)
	// saysDamaged matches complaints about local files. Each has a space, so no branch name can match.
	saysDamaged = regexp.MustCompile(`(?m)^(error|fatal): .*(not a git repository:|bad config|is corrupt|is empty|` +
		`bad object|bad tree|[Cc]ould not read [0-9a-f]{40}|unable to (read|unpack) |missing \w+ object|cannot read existing|` +
		`failed to read |unresolved delta|packfile .* (cannot|does not)|too small|packed-refs|necessary objects)`)
)

// Fetch returns the commit that each full ref name has on the forge now, having fetched it with its history. A ref
// that the forge lacks is left out. Every call asks the forge itself, and none shares an earlier call's answer.
func (m *Mirror) Fetch(ctx context.Context, remote vcs.Remote, refs ...string) (map[string]string, error) {
	for _, ref := range refs {
		if err := checkRef(ref); err != nil {
			return nil, err
		}
	}
	return m.fetch(ctx, remote, refs)
}

// Ensure fetches those of the commits that are not here. The error wraps [ErrGone] if the forge lacks one too.
func (m *Mirror) Ensure(ctx context.Context, remote vcs.Remote, commits ...string) error {
	if err := checkIDs(commits...); err != nil {
		return err
	}
	if _, err := m.prepare(); err != nil {
		return err
	}
	for {
		generation := m.generation.Load()
		_, err := m.fetch(ctx, remote, slices.DeleteFunc(slices.Clone(commits), m.renew))
		if failure, ok := errors.AsType[*git.Error](err); ok && saysGone.MatchString(failure.Stderr) {
			return fmt.Errorf("%w: %w", ErrGone, err)
		}
		// If the mirror was replaced meanwhile, the commits that it had went with it.
		if err != nil || m.generation.Load() == generation {
			return err
		}
	}
}

// fetch brings in each of wants, which are valid ref names or commit ids, and returns their commits.
func (m *Mirror) fetch(ctx context.Context, remote vcs.Remote, wants []string) (map[string]string, error) {
	if len(wants) == 0 {
		return map[string]string{}, nil
	}
	if err := checkURL(remote.URL); err != nil {
		return nil, err
	}
	wants = slices.Compact(slices.Sorted(slices.Values(wants)))
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("not done after %v: %w", fetchTimeout, context.DeadlineExceeded))
	defer cancel()
	release, err := m.awaitTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	for attempt := 1; ; attempt++ {
		generation, err := m.prepare()
		if err != nil {
			return nil, err
		}
		commits, err := m.fetchQuickly(ctx, remote, wants)
		if err != nil {
			commits, err = m.fetchWithGit(ctx, remote, wants)
		}
		if failure, ok := errors.AsType[*git.Error](err); ok && saysDamaged.MatchString(failure.Stderr) && attempt == 1 {
			err = m.discard(generation, err)
		}
		switch replaced := m.generation.Load() != generation; {
		case replaced && attempt < 3:
			continue
		case replaced && err == nil:
			return nil, errors.New("the mirror keeps being damaged: check the disk")
		case err != nil:
			return nil, err
		}
		m.scheduleUpkeep()
		return commits, nil
	}
}

// awaitTurn limits simultaneous fetches. An empty mirror admits one, or each would download the whole history.
func (m *Mirror) awaitTurn(ctx context.Context) (release func(), err error) {
	take := func(slots chan struct{}) (func(), error) {
		select {
		case slots <- struct{}{}:
			return func() { <-slots }, nil
		case <-ctx.Done():
			return nil, fmt.Errorf("wait to fetch: %w", context.Cause(ctx))
		}
	}
	if m.empty() {
		if release, err = take(m.firstFetch); err != nil || m.empty() {
			return release, err
		}
		release()
	}
	return take(m.fetchSlots)
}

func (m *Mirror) fetchWithGit(ctx context.Context, remote vcs.Remote, wants []string) (map[string]string, error) {
	namespace := incomingDir + "/" + rand.Text()
	defer func() { _ = os.RemoveAll(m.path(namespace)) }() // upkeep removes what this cannot

	cmd := m.command("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance", "--no-recurse-submodules", "--", remote.URL)
	for _, want := range wants {
		cmd.Args = append(cmd.Args, refspec(want, namespace))
	}
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=http:https")
	cmd.Config = append(cmd.Config,
		"http.followRedirects=false", // git would take the header along to the other host
		"http.lowSpeedLimit=1", fmt.Sprintf("http.lowSpeedTime=%.0f", m.stallAfter.Seconds()))
	basic := base64.StdEncoding.EncodeToString([]byte(remote.Username + ":" + remote.Password))
	if remote.Password != "" {
		cmd.Config = append(cmd.Config, "http."+remote.URL+".extraHeader=Authorization: Basic "+basic)
	}
	if err := m.pastFalseAlarms(ctx, cmd.Run); err != nil {
		if failure, ok := errors.AsType[*git.Error](err); ok {
			failure.Stderr = explain(failure.Stderr, basic, remote.Password)
		}
		return nil, err
	}

	commits := make(map[string]string, len(wants))
	for _, want := range wants {
		commit, err := m.receive(ctx, want, namespace)
		if err != nil {
			return nil, fmt.Errorf("record %s: %w", want, err)
		}
		if commit != "" {
			commits[want] = commit
		}
	}
	return commits, nil
}

// refspec fetches want into namespace. A ref becomes the narrowest pattern that matches it, refs/heads/mai*n:
// given a plain name that the forge lacks, git fails, or worse, settles for a branch or tag of that name.
func refspec(want, namespace string) string {
	if !git.IsCommitID(want) {
		_, last := utf8.DecodeLastRuneInString(want)
		want = want[:len(want)-last] + "*" + want[len(want)-last:]
	}
	return want + ":" + localRef(want, namespace)
}

func localRef(want, namespace string) string {
	return namespace + "/" + strings.TrimPrefix(want, "refs/")
}

// receive reads the ref that a fetch wrote for want, if it wrote one, and keeps its commit.
func (m *Mirror) receive(ctx context.Context, want, namespace string) (string, error) {
	file := m.path(localRef(want, namespace))
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR) || errors.Is(err, syscall.ENOTDIR) {
		// Absent on the forge, unless the whole mirror has just been deleted.
		_, err := os.Stat(m.path(keptDir))
		return "", err
	} else if err != nil {
		return "", err
	}
	commit := strings.TrimSpace(string(data))
	if err := checkIDs(commit); err != nil {
		return "", err
	}
	if mayNeedPeeling(want) {
		if commit, err = m.line(ctx, m.command("rev-parse", "--verify", commit+"^{commit}"), commit); err != nil {
			return "", err
		}
	}
	return commit, errors.Join(m.keep(commit), os.Rename(file, m.tipFile(want)))
}

// mayNeedPeeling reports a tag or a bare id, which unlike a branch can name an object that is not a commit.
func mayNeedPeeling(want string) bool {
	return strings.HasPrefix(want, "refs/tags/") || git.IsCommitID(want)
}

// explain blots out secrets, which a forge or a proxy may echo, and rewords git's most puzzling complaint.
func explain(stderr string, secrets ...string) string {
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		encoded := base64.RawStdEncoding.EncodeToString([]byte(secret))
		stderr = strings.NewReplacer(secret, "[redacted]", encoded, "[redacted]").Replace(stderr)
	}
	if strings.Contains(stderr, "terminal prompts disabled") {
		stderr += " (the forge refused the credentials)"
	}
	return stderr
}
