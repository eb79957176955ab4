package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/scope/source"
)

// intoLanes groups the tasks that must run one after another, keeping their order: those of one directory, and those
// that read a directory which the engine "stategraph" prunes as it works.
func intoLanes(tasks []*task, cache *source.Cache) [][]*task {
	var (
		pruned = map[string]bool{}
		// joined leads from a directory towards the one that stands for its lane.
		joined = map[string]string{}
	)
	head := func(dir string) string {
		for joined[dir] != "" {
			dir = joined[dir]
		}
		return dir
	}
	for _, t := range tasks {
		if t.Engine.Name == engine.Stategraph && t.refusal == nil {
			pruned[t.dir] = true
		}
	}
	for _, t := range tasks {
		if t.refusal != nil || len(pruned) == 0 || len(pruned) == 1 && pruned[t.dir] {
			continue
		}
		for _, dir := range dirsRead(t.dir, cache) {
			if pruned[dir] && head(dir) != head(t.dir) {
				joined[head(dir)] = head(t.dir)
			}
		}
	}

	var lanes [][]*task
	index := map[string]int{}
	for _, t := range tasks {
		i, ok := index[head(t.dir)]
		if !ok {
			i, index[head(t.dir)] = len(lanes), len(lanes)
			lanes = append(lanes, nil)
		}
		lanes[i] = append(lanes[i], t)
	}
	return lanes
}

// dirsRead lists the real directories that a root's configuration comes from, as modules or through links.
func dirsRead(root string, cache *source.Cache) (dirs []string) {
	paths := []string{root}
	// One that does not load fails in its own time.
	if config, err := source.Load(os.DirFS("/"), strings.TrimPrefix(root, "/"), source.Inputs{Tofu: true, Host: true}, cache); err == nil {
		for _, path := range config.Paths {
			paths = append(paths, "/"+path)
		}
	}
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			dirs = append(dirs, resolved)
		}
		entries, _ := os.ReadDir(path) // It may be a file.
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink == 0 {
				continue
			}
			if resolved, err := filepath.EvalSymlinks(filepath.Join(path, entry.Name())); err == nil {
				dirs = append(dirs, filepath.Dir(resolved))
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
