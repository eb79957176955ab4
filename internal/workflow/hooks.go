package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stategraph/internal/engine"
	"stategraph/internal/mask"
	"stategraph/internal/protocol"
)

// Hooks runs the hooks of one run: Pre, then the run's jobs, then Post, then Close.
// A nil Hooks stands for a run without any, and takes every call but Pre and Post.
type Hooks struct {
	steps   protocol.Hooks
	session *session
	// choice is the first dirspace's engine. Once it has been supplied, engineDirs holds what was put on PATH for it.
	choice     engine.Choice
	versions   *engine.Versions
	supplied   bool
	engineDirs []string

	// mu guards what jobs, which run side by side, leave for the post hooks.
	mu      sync.Mutex
	learned *mask.Masker
	failed  bool
	results []stepResult
}

// NewHooks readies an assignment's hooks, which must have passed CheckHooks. It creates the site's Scratch.
func NewHooks(site Site, a protocol.Assignment, versions *engine.Versions) (*Hooks, error) {
	if err := os.Mkdir(site.Scratch, 0o700); err != nil {
		return nil, err
	}
	// A hook belongs to no dirspace, so it gets the first one's engine. Whether that can run is the task's affair.
	first := protocol.Task{Dir: "."}
	if len(a.Tasks) > 0 {
		first = a.Tasks[0]
	}
	choice, _ := engine.Choose(first, site.Root)

	s := newSession(site, a.Kind == protocol.Apply)
	s.reportsFailure = true
	var err error
	if s.env, err = site.baseEnvironment(choice); err != nil {
		return nil, err
	}
	s.env.values["PWD"] = site.Root
	return &Hooks{steps: a.Hooks, session: s, choice: choice, versions: versions}, nil
}

// HasPost reports whether there are post hooks.
func (h *Hooks) HasPost() bool { return h != nil && len(h.steps.Post) > 0 }

// Pre runs the pre hooks. The error's text is fit to send.
func (h *Hooks) Pre(ctx context.Context) error {
	err := h.run(ctx, "pre", h.steps.Pre)
	h.results = h.session.results(scope{Type: "run", Flow: "hooks", Subflow: "pre"})
	return err
}

// Post runs the post hooks, once every task has been recorded. The error's text is fit to send.
func (h *Hooks) Post(ctx context.Context) error {
	s := h.session
	s.masker = s.masker.Join(h.learned)
	file := filepath.Join(s.scratch, "results.json")
	data, err := json.Marshal(resultsFile{Success: !h.failed, Steps: append([]stepResult{}, h.results...)})
	if err == nil {
		err = os.WriteFile(file, data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("write the results for the post hooks: %w", err)
	}
	s.env.set("RESULTS_FILE", file)
	return h.run(ctx, "post", h.steps.Post)
}

func (h *Hooks) run(ctx context.Context, phase string, steps []protocol.Step) error {
	s := h.session
	if len(steps) > 0 {
		h.supplyEngine(ctx)
	}
	s.stepPrefix = phase + " hook: "
	_, err := s.runStepsAfter(ctx, h.failed, steps, s.runOwn)
	if err == nil {
		return nil
	}
	text := cutMiddle(s.clean(fmt.Sprintf("a %s hook failed: %v", phase, err)), maxError)
	s.note(text)
	return errors.New(text)
}

// supplyEngine puts a pinned engine on the hooks' PATH. They go on without one that cannot be had, since they may
// not need it, or may be what installs it.
func (h *Hooks) supplyEngine(ctx context.Context) {
	if h.supplied {
		return
	}
	h.supplied = true
	s := h.session
	if err := h.versions.Supply(ctx, s.shell(nil), &h.choice); err != nil && ctx.Err() == nil {
		s.note("The hooks run without the pinned engine: " + err.Error())
	}
	h.engineDirs = filepath.SplitList(h.choice.Path(""))
	s.env.values["PATH"] = h.choice.Path(s.env.values["PATH"])
}

// Record notes how a task ended, whether or not it ran. It is safe for concurrent use.
func (h *Hooks) Record(task protocol.Task, result protocol.Result) {
	if !h.HasPost() || result.Outcome == protocol.Succeeded {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failed = true
	// A task can fail outside its steps, and a hook that looks only at those must still see it.
	h.results = append(h.results, stepResult{
		Step:    "dirspace",
		Scope:   scopeOf(task),
		Payload: payload{Text: result.Error, Outcome: result.Outcome},
		Gates:   []protocol.Gate{},
	})
}

// Close stops what the hooks left running, and returns their findings.
func (h *Hooks) Close() protocol.Findings {
	if h == nil {
		return protocol.Findings{}
	}
	h.session.leftovers.stop()
	return h.session.findings()
}

// handDown gives a task what the pre hooks have learned.
func (h *Hooks) handDown(task *session) {
	if h != nil {
		task.masker, task.added = task.masker.Join(h.session.masker), slices.Clone(h.session.added)
	}
}

// passVariables does to a task's environment what the pre hooks did to theirs.
func (h *Hooks) passVariables(env environment) {
	if h == nil {
		return
	}
	for name := range h.session.changed {
		if value, set := h.session.env.values[name]; set {
			env.values[name] = value
		} else {
			delete(env.values, name)
		}
	}
	// The task may want another version than the hooks had.
	if path, set := env.values["PATH"]; set && h.session.changed["PATH"] {
		dirs := slices.DeleteFunc(filepath.SplitList(path), func(dir string) bool { return slices.Contains(h.engineDirs, dir) })
		env.values["PATH"] = strings.Join(dirs, string(filepath.ListSeparator))
	}
}

// takeUp keeps a task's secrets and steps for the post hooks.
func (h *Hooks) takeUp(t *task) {
	if h == nil {
		return
	}
	if h.learn(t.masker); !h.HasPost() {
		return
	}
	results := t.results(scopeOf(t.Task))
	for i, r := range t.records {
		if r.Type == protocol.StepPlan && !r.failed {
			results[i].Payload.HasChanges = new(t.plan.HasChanges)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.results = append(h.results, results...)
}

func (h *Hooks) learn(secrets *mask.Masker) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.learned = h.learned.Join(secrets)
}
