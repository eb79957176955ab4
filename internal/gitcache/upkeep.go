package gitcache

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"stategraph/internal/git"
)

const (
	// keepFor is how long a commit outlasts its last use, wherever the forge's refs have moved.
	keepFor = 45 * 24 * time.Hour
	// grace protects what a running fetch or merge has written and not yet kept.
	grace = 24 * time.Hour

	fetchesPerUpkeep = 32
	maxTips          = 64
	maxPackFiles     = 60
	// maxLooseSample is for one of the 256 directories of loose objects, so about 2,000 in all.
	maxLooseSample = 8
)

// scheduleUpkeep tidies the mirror in the background, now and then.
func (m *Mirror) scheduleUpkeep() {
	if m.fetches.Add(1)%fetchesPerUpkeep != 1 {
		return
	}
	// A count in memory alone would never be reached by a server that restarts often, so the first fetch looks too.
	if !m.needsRepack() && len(list(m.path(tipsDir))) <= maxTips || !m.tidying.CompareAndSwap(false, true) {
		return
	}
	m.cache.inBackground(func(ctx context.Context) {
		defer m.tidying.Store(false)
		m.dropOldTips()
		if !m.needsRepack() {
			return
		}
		if err := m.repack(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "could not repack a mirror", "repository", m.id, "error", err)
		}
	})
}

func (m *Mirror) needsRepack() bool {
	return len(list(m.path("objects/17"))) > maxLooseSample || len(list(m.path("objects/pack"))) > maxPackFiles
}

// newestFirst describes the entries of one of the mirror's directories.
func (m *Mirror) newestFirst(dir string) []fs.FileInfo {
	var infos []fs.FileInfo
	for _, entry := range list(m.path(dir)) {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

func (m *Mirror) dropOldTips() {
	tips := m.newestFirst(tipsDir)
	for _, tip := range tips[min(maxTips, len(tips)):] {
		_ = os.Remove(m.path(tipsDir, tip.Name()))
	}
}

// expire removes the entries of dir that have the suffix and have not changed for age. What it cannot remove
// waits for the next time.
func (m *Mirror) expire(dir, suffix string, age time.Duration) {
	for _, info := range m.newestFirst(dir) {
		if strings.HasSuffix(info.Name(), suffix) && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(m.path(dir, info.Name()))
		}
	}
}

// repack gathers all that is still wanted into one pack. Fetches and reads carry on meanwhile.
func (m *Mirror) repack(ctx context.Context) error {
	m.expire(keptDir, "", keepFor)
	m.expire(tipsDir, "", keepFor)
	// Left by a killed git.
	m.expire(incomingDir, "", grace)
	m.expire("objects/pack", ".keep", grace)

	// The kept commits are refs for as long as git needs to see them.
	var refs strings.Builder
	for _, entry := range list(m.path(keptDir)) {
		if commit := entry.Name(); git.IsCommitID(commit) {
			fmt.Fprintf(&refs, "%s refs/kept/%[1]s\n", commit)
		}
	}
	if err := m.replaceFile(m.path("packed-refs"), refs.String()); err != nil {
		return err
	}
	defer func() { _ = os.Remove(m.path("packed-refs")) }()

	cutoff := time.Now().Add(-grace).Format(time.RFC3339)
	repack := m.command("repack", "-d", "-n", "--quiet", "--cruft", "--cruft-expiration="+cutoff)
	repack.Config = append(repack.Config, "pack.threads=1", "pack.windowMemory=256m")
	generation := m.generation.Load()
	for _, cmd := range []git.Command{repack, m.command("prune", "--expire="+cutoff)} {
		if err := m.pastFalseAlarms(ctx, cmd.Run); err != nil {
			return m.blame(generation, err)
		}
	}
	return nil
}
