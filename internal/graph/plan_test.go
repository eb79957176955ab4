package graph_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/internal/txn"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

func (w *world) as(by graph.Author) graph.Caller {
	return graph.Caller{Author: by, Tenant: w.tenant, May: func(graph.State) error { return nil }}
}

func (w *world) exec(sql string, args ...any) { must.Get(w.Pool.Exec(w.t.Context(), sql, args...)) }

func (w *world) infra() repo.Repository {
	return must.Get(repo.Adopt(w.t.Context(), w.Pool, w.tenant, "github", vcs.Repo{ID: 1, Path: "acme/infra", Via: "github"}))
}

func (w *world) bind(name, dir string) error {
	return verify.ErrOf(w.Bind(w.t.Context(), w.state(name), w.infra(), dir, w.ann))
}

// run makes a running run of a pull request, or of a drift schedule for the number 0.
func (w *world) run(kind string, pull int) graph.Author {
	id, in := uuid.New(), w.infra().ID
	w.exec(`INSERT INTO pull_requests (tenant_id, repository_id, number, state, author) VALUES ($1, $2, $3, 'open', 'carol') ON CONFLICT DO NOTHING`, w.tenant, in, pull)
	w.exec(`INSERT INTO drift_schedules (tenant_id, repository_id, name) VALUES ($1, $2, 'nightly') ON CONFLICT DO NOTHING`, w.tenant, in)
	w.exec(`
		INSERT INTO runs (id, tenant_id, repository_id, pull_id, drift_id, kind, state, revision, round, head, dest_branch, snapshot, after_merge, parallel,
			requested_by, comment_id, route, hooks)
		VALUES ($1, $2, $3, (SELECT id FROM pull_requests WHERE number = nullif($4, 0)), (SELECT id FROM drift_schedules WHERE $4 = 0), $5, 'running',
			1, 1, '', 'main', '{}', false, 1, 'carol', 0, '', '{}')`, id, w.tenant, in, pull, kind)
	return graph.Author{Name: "carol", Run: id}
}

// lockFor gives a pull request locks on the directory net. A nil slice is the dirspace itself.
func (w *world) lockFor(pull int, slice *lockmgr.Slice) {
	w.run("plan", pull)
	w.exec(`INSERT INTO lock_parties VALUES ($1, $2, $3, 'open', 'main') ON CONFLICT DO NOTHING`, w.tenant, w.infra().ID, pull)
	w.exec(`INSERT INTO locks (tenant_id, repository_id, holder, dir, workspace, branch, slice) VALUES ($1, $2, $3, 'net', 'default', '', $4)`, w.tenant, w.infra().ID, pull, slice)
}

func (w *world) outline(name string) scope.Outline {
	return must.Get(w.Outline(w.t.Context(), w.state(name)))
}

// records spells each as "ADDRESS=HASH<NEEDS was:BEFORE dirty xINSTANCES by:APPLIER", without what it lacks.
func (w *world) records(name string) (lines []string) {
	o := w.outline(name)
	for _, r := range o.Records {
		line := r.Address + "=" + r.Hash
		if len(r.Needs) > 0 {
			line += "<" + strings.Join(r.Needs, ",")
		}
		if r.Before != "" {
			line += " was:" + r.Before
		}
		if r.Dirty {
			line += " dirty"
		}
		if r.Resources > 0 {
			line += fmt.Sprint(" x", r.Resources)
		}
		if r.By > 0 {
			line += " by:" + o.Appliers[r.By-1].Actor
		}
		lines = append(lines, line)
	}
	return lines
}

// nodes reads words of the form ADDRESS=HASH<NEED,NEED.
func nodes(text string) (all []scope.Node) {
	for word := range strings.FieldsSeq(text) {
		word, needs, _ := strings.Cut(word, "<")
		address, hash, _ := strings.Cut(word, "=")
		all = append(all, scope.Node{Address: address, Hash: hash, Needs: strings.FieldsFunc(needs, func(r rune) bool { return r == ',' })})
	}
	return all
}

// part changes some nodes of a state as it is now. Its context is what else they need.
func (w *world) part(name, changes string) txn.Part {
	o := w.outline(name)
	p := txn.Part{State: o.State, Revision: o.Revision, Nodes: nodes(changes)}
	for _, node := range p.Nodes {
		p.Slice.Scope, p.Slice.Context = append(p.Slice.Scope, node.Address), append(p.Slice.Context, node.Needs...)
	}
	return p
}

// apply is a plan, and whoever is to apply it.
type apply struct {
	w *world
	txn.Proposal
	by      graph.Author
	attempt uuid.UUID
}

func (w *world) draft(by graph.Author, parts ...txn.Part) *apply {
	return &apply{w: w, Proposal: txn.Proposal{ID: uuid.New(), Digest: "digest", Parts: parts}, by: by, attempt: uuid.New()}
}

func (a *apply) propose() error { return a.w.Propose(a.w.t.Context(), a.w.as(a.by), a.Proposal) }

func (w *world) planned(by graph.Author, parts ...txn.Part) *apply {
	a := w.draft(by, parts...)
	must.Do(a.propose())
	return a
}

func (a *apply) admit() error {
	return a.w.Admit(a.w.t.Context(), a.w.as(a.by), txn.Admission{Plan: a.ID, Digest: a.Digest, Attempt: a.attempt, Where: "laptop:/tmp/x"})
}

func (w *world) applying(by graph.Author, parts ...txn.Part) *apply {
	a := w.planned(by, parts...)
	must.Do(a.admit())
	return a
}

// fileFor is what the engine writes for the nth part.
func (a *apply) fileFor(n, serial int, outputs tf.Object, resources ...tf.Object) json.RawMessage {
	return []byte(strings.Replace(string(tf.File(serial, outputs, resources...)), `"lineage":"test"`, `"lineage":"`+txn.Lineage(a.ID, a.Parts[n].State)+`"`, 1))
}

func (a *apply) file(serial int, resources ...tf.Object) json.RawMessage {
	return a.fileFor(0, serial, nil, resources...)
}

func (a *apply) deliver(outcome txn.Outcome, files ...json.RawMessage) error {
	return a.w.Deliver(a.w.t.Context(), a.w.as(a.by), txn.Delivery{Plan: a.ID, States: files, Outcome: outcome})
}

func (a *apply) succeed(resources ...tf.Object) {
	must.Do(a.deliver(txn.Succeeded, a.file(9, resources...)))
}

func (a *apply) abort() { must.Get(a.w.Abort(a.w.t.Context(), a.w.tenant, a.ID, a.w.bob)) }

func (a *apply) transaction() graph.Transaction {
	return must.Get(a.w.Transaction(a.w.t.Context(), a.w.tenant, a.ID))
}

// thing is a resource of one instance.
func thing(address, id string, dependencies ...string) tf.Object {
	return tf.Resource(address, tf.Instance(tf.Object{"id": id}, dependencies...))
}

// contents spells a file's instances as ADDRESS=ID, with a mark for create_before_destroy, and then its outputs.
func contents(file []byte) string {
	var words []string
	f := parsed(file)
	for _, r := range f.Resources {
		for _, i := range r.Instances {
			words = append(words, r.Address()+i.Suffix()+"="+gjson.Get(i.JSON, "attributes.id").Str+map[bool]string{true: "!"}[i.CreateBeforeDestroy])
		}
	}
	for _, o := range f.Outputs {
		words = append(words, "output."+o.Name+"="+gjson.Get(o.JSON, "value").Str)
	}
	return strings.Join(words, " ")
}

func (w *world) contents(name string) string { return contents(w.export(name, uuid.Nil)) }

// newNet is a world with the state net, bound to the directory net, in which t.b depends on t.a and t.c stands alone.
func newNet(t *testing.T) *world {
	w := newWorld(t)
	w.put("net", tf.File(1, tf.Object{"o": tf.Output("1", false)}, thing("t.a", "1"), thing("t.b", "1", "t.a"), thing("t.c", "1")))
	must.Do(w.bind("net", "net"))
	w.baseline("net", "t.a=1 t.b=1<t.a t.c=1 output.o=1")
	return w
}

func (w *world) baseline(name, configuration string) {
	p := w.part(name, configuration)
	p.Slice = lockmgr.Slice{Whole: true}
	a := w.draft(w.ann, p)
	a.Baseline = true
	must.Do(errors.Join(a.propose(), a.admit(), a.deliver(txn.Succeeded)))
}

func TestARunRecordsNoBaseline(t *testing.T) {
	w := newNet(t)
	a := w.draft(w.run("plan", 1), w.part("net", "t.c=2"))
	a.Baseline = true
	verify.Equal(t, refusal.KindOf(a.propose()), refusal.Forbidden)
}

func TestAProposalIsRecordedOnce(t *testing.T) {
	w := newNet(t)
	a := w.planned(w.ann, w.part("net", "t.c=2 t.b=2<t.a,t.c"))
	before := w.dump()
	must.Do(a.propose())
	verify.Equal(t, w.dump(), before)
	verify.Equal(t, *a.transaction().States[0].Slice, lockmgr.Slice{Scope: []string{"t.b", "t.c"}, Context: []string{"t.a"}})
	verify.Equal(t, w.outline("net").Holds, []scope.Hold{})
	a.Digest = "other"
	w.refused(a.propose(), refusal.Conflict, "another transaction has the id")
}

func TestABadProposalIsRefused(t *testing.T) {
	w := newNet(t)
	before := w.dump()
	for text, spoil := range map[string]func(*txn.Proposal){
		"has no id":           func(p *txn.Proposal) { p.ID = uuid.Nil },
		"digest must be":      func(p *txn.Proposal) { p.Digest = "" },
		"this one names 0":    func(p *txn.Proposal) { p.Parts = nil },
		"names the state":     func(p *txn.Proposal) { p.Parts = append(p.Parts, p.Parts[0]) },
		"not the address":     func(p *txn.Proposal) { p.Parts[0].Beside = []string{"t.\x00"} },
		"of 1 to 2000 bytes":  func(p *txn.Proposal) { p.Parts[0].Nodes[0].Needs = []string{strings.Repeat("x", 2001)} },
		"the hash of":         func(p *txn.Proposal) { p.Parts[0].Nodes[0].Hash = strings.Repeat("x", 201) },
		`lists "t.c" twice`:   func(p *txn.Proposal) { p.Parts[0].Nodes = nodes("t.c=1 t.c=2") },
		"is not in its scope": func(p *txn.Proposal) { p.Parts[0].Nodes = nodes("t.a=2") },
		"confirms":            func(p *txn.Proposal) { p.Parts[0].Confirmed = nodes("t.c=2") },
		"must be locked":      func(p *txn.Proposal) { p.Parts[0].Later = []string{"t.b"} },
	} {
		a := w.draft(w.ann, w.part("net", "t.c=2"))
		spoil(&a.Proposal)
		w.refused(a.propose(), refusal.Invalid, text)
	}
	w.refused(w.draft(w.ann, txn.Part{State: uuid.New()}).propose(), refusal.NotFound, "no state with the id")
	w.refused(w.draft(w.ann, txn.Part{State: w.state("net").ID, Revision: 99}).propose(), refusal.Conflict, "never had the revision 99")
	verify.Equal(t, w.dump(), before)
}

func TestUnusedPlansAreDropped(t *testing.T) {
	w := newNet(t)
	w.put("app", tf.File(1, nil))
	known := func(a *apply) bool { return verify.ErrOf(w.Transaction(t.Context(), w.tenant, a.ID)) == nil }
	old, used := w.planned(w.ann, w.part("net", "t.c=2")), w.applying(w.ann, w.part("net", "t.d=1"))
	w.exec(`UPDATE transactions SET created_at = now() - interval '15 days'`)

	first := w.planned(w.run("plan", 7), w.part("net", "t.c=2"))
	elsewhere, another := w.planned(first.by, w.part("app", "t.c=2")), w.planned(w.run("plan", 8), w.part("net", "t.c=2"))
	second := w.planned(w.run("plan", 7), w.part("net", "t.c=3"))
	recomputing := w.planned(w.run("apply", 7), w.part("net", ""))
	verify.Equal(t, []bool{known(old), known(first)}, []bool{false, false})
	verify.Equal(t, []bool{known(used), known(elsewhere), known(another), known(second), known(recomputing)}, []bool{true, true, true, true, true})
	w.refused(old.admit(), refusal.NotFound, "unused for 14 days")
}
