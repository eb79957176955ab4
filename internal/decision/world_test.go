package decision_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/decision"
	"stategraph/internal/outbox"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/testkit/seeded"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
	"stategraph/tagquery"
)

func TestMain(m *testing.M) {
	seeded.Rapid(300)
	os.Exit(m.Run())
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// tree maps each root to the version of its main.tf.
type tree map[string]int

func (t tree) Files() (files []dirspace.File) {
	for dir := range t {
		files = append(files, dirspace.File{Path: dir + "/main.tf"})
	}
	return files
}

func (tree) Read(files []dirspace.File) ([][]byte, error) { return make([][]byte, len(files)), nil }

func key(dir string) dirspace.Key { return dirspace.Key{Dir: dir, Workspace: "default"} }

// world is one pull request, with all that the orchestrator would read and write for it kept in memory.
type world struct {
	t       failer
	config  *config.Config
	catalog *dirspace.Catalog
	// removed holds the roots that the pull request deletes.
	removed []string

	pr       vcs.PullRequest
	files    []string
	tree     tree
	commits  map[string]tree
	landed   string
	evidence policy.Evidence

	record  pull.Record
	history []*run.Run
	ledger  lockmgr.Ledger
	shown   outbox.Shown
	// others holds the applies of other pull requests, and tipApplied those of them that had this one's merge.
	others, tipApplied []run.Apply
	// clock gives ticks and comment ids.
	clock int64

	said        []string
	mergesAsked int
	// sheet is the last one that a decision left.
	sheet      pull.Sheet
	allowForks bool
}

func newWorld(t failer, yaml string, roots ...string) *world {
	w := &world{
		t: t, tree: tree{}, commits: map[string]tree{},
		pr:       vcs.PullRequest{Number: 1, Author: "author", State: vcs.Open, DestBranch: "main", DefaultBranch: "main"},
		evidence: policy.Evidence{People: map[string]policy.Person{}},
		record:   pull.Record{Ref: pull.Ref{Number: 1}},
		shown:    outbox.Shown{Comments: map[string]outbox.Posting{}},
	}
	for _, dir := range roots {
		w.tree[dir] = 0
	}
	w.person("author", vcs.RoleWrite)
	w.configure(yaml)
	return w
}

// configure changes the config, on the default branch and so in the pull request.
func (w *world) configure(yaml string) {
	w.t.Helper()
	var err error
	if w.config, err = config.Parse("config.yml", []byte(yaml)); err == nil {
		w.catalog, err = dirspace.Discover(w.config, w.tree, dirspace.Options{})
	}
	if err != nil {
		w.t.Fatalf("%v\n%s", err, yaml)
	}
}

func (w *world) person(name string, role vcs.Role, teams ...string) {
	w.evidence.People[name] = policy.Person{Name: name, Role: role, Teams: teams}
}

func (w *world) approve(name string) {
	w.evidence.Approvals = append(w.evidence.Approvals, vcs.Approval{User: name, Commit: w.pr.Head})
}

func (w *world) tick() int64 {
	w.clock++
	return w.clock
}

// push makes a head that changes some roots, and no others. Nothing is decided yet.
func (w *world) push(dirs ...string) {
	w.pr.Head, w.files = fmt.Sprint("head", w.tick()), nil
	for _, dir := range dirs {
		w.files = append(w.files, dir+"/main.tf")
		w.tree[dir]++
	}
}

func (w *world) merge(by string) {
	w.pr.State, w.pr.MergedBy, w.landed = vcs.Merged, by, w.commit()
}

func (w *world) commit() string {
	name := fmt.Sprint(w.pr.Head, w.tree)
	w.commits[name] = maps.Clone(w.tree)
	return name
}

func (w *world) since(commit string) map[string]change.Triggers {
	since := map[string]change.Triggers{}
	for name, planned := range w.commits {
		since[name] = change.Triggers{}
		for dir, version := range w.commits[commit] {
			if planned[dir] != version {
				since[name][key(dir)] = dir + "/main.tf"
			}
		}
	}
	return since
}

func (w *world) change() *change.Change {
	c := &change.Change{Rules: w.config, Config: w.config, Order: w.catalog, Files: w.files, Snapshot: vcs.Snapshot{Commit: w.commit()}}
	if c.Since = w.since(c.Snapshot.Commit); w.pr.State == vcs.Merged && w.record.MergeLocks != pull.Taken {
		c.AtMerge = w.since(w.landed)
	}
	for _, s := range w.catalog.Select(w.files, slices.Collect(maps.Keys(progress.LastApplies(w.history)))) {
		d := &change.Dirspace{
			Dirspace: s.Dirspace, Layer: s.Layer, Source: c.Snapshot, Workflow: w.config.WorkflowFor(s.Subject()),
			Subjects: []tagquery.Subject{s.Subject()}, Claim: lockmgr.Claim{Key: s.Key, OnApply: true, OnMerge: true},
			AppliesOnMerge: s.Autoapply, AppliesOnPlan: s.AutoApplyStack,
		}
		d.Claim.ByResource = d.Workflow.Engine.Name == config.EngineStategraph
		if slices.Contains(w.removed, s.Dir) {
			d.Kind = change.Removed
		}
		c.Dirspaces = append(c.Dirspaces, d)
	}
	return c
}

func (w *world) applies() []run.Apply {
	applies := slices.Clone(w.others)
	for _, r := range w.history {
		for i := range r.Tasks {
			if t := &r.Tasks[i]; r.Kind == protocol.Apply && (t.EndTick > 0 || t.Result == nil && r.State != run.Aborted) {
				applies = append(applies, run.Apply{
					Key: t.Key(), Pull: w.pr.Number, Run: r.ID, State: r.State,
					Started: r.StartTick > 0, EndTick: t.EndTick, Succeeded: t.Ended(protocol.Succeeded),
				})
			}
		}
	}
	return applies
}

func (w *world) decider() decision.Decider {
	return decision.Decider{
		AllowForks: w.allowForks,
		Report:     report.Writer{Limit: 1 << 16, LogURL: uuid.UUID.String, PullURL: func(int64) string { return "the pull request" }},
		NewID:      func() uuid.UUID { return uuid.NewSHA1(uuid.Nil, fmt.Append(nil, w.tick())) },
	}
}

func (w *world) facts() decision.Facts {
	return decision.Facts{
		Record: w.record.Observe(w.pr, w.pr.Author), Pull: w.pr, Change: w.change(), History: slices.Clone(w.history), Applies: w.applies(),
		TipApplied: w.tipApplied, Ledger: &w.ledger, Shown: w.shown, Evidence: w.evidence,
	}
}

// decide makes one decision and commits it.
func (w *world) decide(command *pull.Comment, starting *run.Run) {
	f := w.facts()
	f.Command, f.Starting = command, starting
	w.keep(w.decider().Decide(f))
}

// keep commits a decision. Its comments land at once.
func (w *world) keep(a decision.Actions) {
	w.record, w.history = a.Record, append(w.history, a.Runs.Queue...)
	if a.Sheet != nil {
		w.sheet = *a.Sheet
	}
	if r := a.Runs.Start; r != nil {
		r.StartTick = w.tick()
		for _, t := range r.Tasks {
			if t.Applies != nil {
				w.run(t.Applies.Run).Tasks[t.Applies.Task].HasPlan = false
			}
		}
	}
	for _, c := range a.Writes.Comments {
		w.shown.Comments[c.Key], w.said = outbox.Posting{ID: w.tick()}, append(w.said, c.Versions[0])
	}
	if m := a.Writes.Merge; m != nil {
		w.shown.Comments[m.Key] = outbox.Posting{}
		w.mergesAsked++
	}
}

func (w *world) reconcile() { w.decide(nil, nil) }

func (w *world) comment(text string) {
	w.decide(&pull.Comment{ID: w.tick(), Author: w.pr.Author, Line: "stategraph " + text}, nil)
}

func (w *world) transcript() string { return strings.Join(w.said, "\n") }

func (w *world) run(id uuid.UUID) *run.Run {
	return w.history[slices.IndexFunc(w.history, func(r *run.Run) bool { return r.ID == id })]
}

func (w *world) queued(kind protocol.Kind) []*run.Run {
	return slices.DeleteFunc(slices.Clone(w.history), func(r *run.Run) bool { return r.Kind != kind || r.State != run.Queued })
}

// start has a worker take a queued run, and reports whether it was let begin.
func (w *world) start(r *run.Run) bool {
	if r.Kind == protocol.Plan {
		r.State, r.StartTick = run.Running, w.tick()
	} else {
		r.State = run.Claimed
		w.decide(nil, r)
	}
	return r.State == run.Running
}

var (
	changes   = protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Fingerprint: "same"}
	noChanges = protocol.Result{Outcome: protocol.Succeeded, Fingerprint: "none"}
	failure   = protocol.Result{Outcome: protocol.Failed}
)

// report ends a started run's task, and the run with its last. Nothing is decided yet.
func (w *world) report(r *run.Run, t *run.Task, result protocol.Result) {
	if t.Result = &result; r.Kind == protocol.Apply {
		t.EndTick = w.tick()
	} else {
		t.HasPlan = result.HasChanges
	}
	if !slices.ContainsFunc(r.Tasks, func(t run.Task) bool { return t.Result == nil }) {
		r.State = run.Finished
	}
}

// work does the runs of a kind that are queued now. Each task has changes, unless results says otherwise.
func (w *world) work(kind protocol.Kind, results map[string]protocol.Result) {
	for _, r := range w.queued(kind) {
		if r.State != run.Queued || !w.start(r) {
			continue
		}
		for i := range r.Tasks {
			result, ok := results[r.Tasks[i].Spec.Dir]
			if !ok {
				result = changes
			}
			w.report(r, &r.Tasks[i], result)
		}
		w.reconcile()
	}
}
