package history

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

const app Target = "app/main"

// story builds a history. Its methods do what a sound system would, and a test then spoils one thing.
type story struct {
	History
	serial int
}

func (s *story) next() int { s.serial++; return s.serial }

func (s *story) pull(n int) *Pull { return &s.Pulls[n-1] }

func (s *story) say(n int, body string) {
	s.pull(n).Comments = append(s.pull(n).Comments, Comment{Body: "<!-- stategraph:" + uuid.NewString() + " -->\n" + body})
}

func (s *story) unsay(n int) { s.pull(n).Comments = s.pull(n).Comments[:len(s.pull(n).Comments)-1] }

func (s *story) last(n int) *Comment { return &s.pull(n).Comments[len(s.pull(n).Comments)-1] }

// open opens the next pull request, whose mark is m and its number.
func (s *story) open() {
	n := len(s.Pulls) + 1
	s.Pulls = append(s.Pulls, Pull{Number: n, State: vcs.Open, Statuses: []Status{{Name: "stategraph plan", Final: true, OnHead: true}}})
	s.Ledger = append(s.Ledger, Event{Kind: Marked, Pull: n, Target: app, Value: fmt.Sprint("m", n)})
	s.say(n, "## Plan: 1 to add\n\nCommit `abc` · [Full log](http://x/runs/"+uuid.NewString()+")")
}

func (s *story) command(n int, verb Verb) (author string) {
	author = fmt.Sprint("dev", s.next())
	s.Ledger = append(s.Ledger, Event{Kind: Commanded, Pull: n, Value: string(verb), Who: author})
	s.pull(n).Comments = append(s.pull(n).Comments, Comment{Author: author, Body: "stategraph " + string(verb), Verb: verb, Acknowledged: true, Sent: true})
	return author
}

// start has an engine begin, and returns what ends it in some way.
func (s *story) start(n int, value string) (end func(Kind)) {
	e := Event{Pull: n, Target: app, Engine: s.next()}
	write := func(kind Kind, value string) { e.Kind, e.Value = kind, value; s.Ledger = append(s.Ledger, e) }
	if s.States[app] != "" {
		write(Destroyed, s.States[app])
	}
	write(Started, value)
	s.States[app], s.Locks = value, []Lock{{Pull: n, Target: app}}
	return func(kind Kind) { write(kind, "") }
}

func result(headline, author, run, outcome, more string) string {
	return fmt.Sprintf("## %s\n\nCommit `abc` · asked for by `%s` · [Full log](http://x/runs/%s)\n\n| `app` | %s | 1 |\n\n%s", headline, author, run, outcome, more)
}

func (s *story) succeeded(n int, author string) {
	s.say(n, result("Apply succeeded", author, uuid.NewString(), "✅ Applied", ""))
}

func (s *story) lost(n int, author string) {
	run := uuid.NewString()
	s.say(n, result("Apply outcome unknown", author, run, "❓ Unknown", "The worker `w` stopped answering"))
	s.say(n, result("Apply failed", author, run, "❌ Failed", "An operator confirmed. No result was reported, so what was applied is unknown."))
}

func (s *story) apply(n int, value string) {
	author := s.command(n, Apply)
	s.start(n, value)(Ended)
	s.succeeded(n, author)
}

func (s *story) merge(n int) {
	s.Ledger, s.pull(n).State, s.Locks = append(s.Ledger, Event{Kind: Merged, Pull: n}), vcs.Merged, nil
}

func (s *story) unlock(n int) {
	s.command(n, Unlock)
	s.say(n, fmt.Sprintf("## Unlock\n\n- #%d no longer holds `app`.", n))
	s.Locks = nil
}

func (s *story) pending(n int, status Status) {
	s.pull(n).Statuses = append(s.pull(n).Statuses, status)
}

var awaitingApply = Status{Name: "stategraph apply", Description: "Not applied yet", OnHead: true}

// Each story begins with two open pull requests that change one target.
var stories = []struct {
	name string
	want []Rule
	tell func(s *story)
}{
	{"one after the other", nil, func(s *story) {
		s.apply(1, "m1")
		s.command(2, Apply)
		s.say(2, "## Apply refused")
		s.merge(1)
		s.apply(2, "m1,m2")
	}},
	{"past an unlock", nil, func(s *story) { s.apply(2, "m2"); s.unlock(2); s.apply(1, "m1") }},
	{"merged, and waiting for its apply", nil, func(s *story) {
		s.merge(1)
		s.Locks = []Lock{{Pull: 1, Target: app}}
		s.pending(1, awaitingApply)
	}},
	{"merged, and applied by another", nil, func(s *story) { s.merge(1); s.merge(2); s.apply(2, "m1,m2"); s.Locks = nil }},
	{"a webhook that failed has no answer", nil, func(s *story) { s.command(2, Plan); s.last(2).Acknowledged = false }},
	{"a webhook that failed was stored all the same", nil, func(s *story) {
		s.command(1, Apply)
		s.last(1).Acknowledged = false
		s.say(1, "## Apply refused")
	}},
	{"answers that fit only one way round", nil, func(s *story) {
		s.command(1, Apply)
		s.command(1, Plan)
		s.say(1, "Nothing was run: this pull request is closed.")
		s.say(1, "## Apply refused")
	}},
	{"a plan is refused in one of its roots", nil, func(s *story) {
		s.say(1, result("Plan failed in 1 of 2 dirspaces", s.command(1, Plan), uuid.NewString(), "🔒 Refused", ""))
	}},
	{"a killed engine is flagged, and its state is behind", nil, func(s *story) {
		author := s.command(1, Apply)
		s.start(1, "m1")(Cut)
		s.lost(1, author)
		s.States[app] = ""
	}},

	{"no answer", []Rule{CommandLost}, func(s *story) { s.command(1, Plan) }},
	{"one answer to two commands", []Rule{CommandLost}, func(s *story) { s.command(1, Apply); s.command(1, Apply); s.say(1, "## Apply refused") }},
	{"an answer to another verb", []Rule{CommandLost}, func(s *story) { s.command(1, Unlock); s.say(1, "## Plan refused") }},
	{"a notice from before the command", []Rule{CommandLost}, func(s *story) { s.say(1, "## The repository could not be read"); s.command(1, Plan) }},
	{"two answers", []Rule{AnsweredTwice}, func(s *story) { s.command(1, Apply); s.say(1, "## Apply refused"); s.say(1, "## Apply refused") }},
	{"an answer to what was never sent", []Rule{AnsweredTwice}, func(s *story) {
		s.command(1, Apply)
		s.last(1).Acknowledged, s.last(1).Sent = false, false
		s.say(1, "## Apply refused")
	}},
	{"one comment posted twice", []Rule{AnsweredTwice}, func(s *story) { s.pull(1).Comments = append(s.pull(1).Comments, *s.last(1)) }},
	{"two runs for one command", []Rule{AnsweredTwice, AppliedTwice}, func(s *story) {
		author := s.command(1, Apply)
		for range 2 {
			s.start(1, "m1")(Ended)
			s.succeeded(1, author)
		}
	}},
	{"one run applied twice", []Rule{AppliedTwice, Misreported}, func(s *story) { s.apply(1, "m1"); s.start(1, "m1")(Ended) }},
	{"one run applied twice, after a refusal", []Rule{Misreported}, func(s *story) {
		s.command(1, Apply)
		s.say(1, "## Apply refused")
		s.apply(1, "m1")
		s.start(1, "m1")(Ended)
	}},
	{"beside another, after an unlock", []Rule{AppliedBeside}, func(s *story) {
		author := s.command(1, Apply)
		end := s.start(1, "m1")
		s.unlock(1)
		s.apply(2, "m2")
		end(Ended)
		s.succeeded(1, author)
	}},
	{"past a lock", []Rule{PastALock}, func(s *story) {
		s.apply(1, "m1")
		s.apply(2, "m2")
		s.unlock(1)
		s.Locks = []Lock{{Pull: 2, Target: app}}
	}},
	{"an apply without its lock", []Rule{LockLost}, func(s *story) { s.apply(1, "m1"); s.Locks = nil }},
	{"closed without its lock", []Rule{LockLost}, func(s *story) { s.apply(1, "m1"); s.pull(1).State, s.Locks = vcs.Closed, nil }},
	{"a merge without its lock", []Rule{LockLost}, func(s *story) { s.merge(1) }},
	{"a lock for nothing", []Rule{LockOrphaned}, func(s *story) { s.Locks = []Lock{{Pull: 1, Target: app}} }},
	{"a lock on another root", []Rule{LockOrphaned}, func(s *story) { s.apply(1, "m1"); s.Locks = append(s.Locks, Lock{Pull: 1, Target: "db/main"}) }},
	{"a lock past its merge", []Rule{LockOrphaned}, func(s *story) { s.apply(1, "m1"); s.merge(1); s.Locks = []Lock{{Pull: 1, Target: app}} }},
	{"a lock past its unlock", []Rule{LockOrphaned}, func(s *story) { s.apply(1, "m1"); s.unlock(1); s.Locks = []Lock{{Pull: 1, Target: app}} }},
	{"a transaction that never ended", []Rule{LockOrphaned}, func(s *story) {
		s.apply(1, "m1")
		s.Locks = append(s.Locks, Lock{Pull: 1, Target: app, ByTransaction: true})
	}},
	{"still planning", []Rule{StatusStuck}, func(s *story) { s.pull(1).Statuses[0].Final = false }},
	{"still applying", []Rule{StatusStuck}, func(s *story) { s.pending(1, Status{Name: "stategraph apply", Description: "Applying", OnHead: true}) }},
	{"pending on an old head", []Rule{StatusStuck}, func(s *story) { s.pending(2, Status{Name: "stategraph apply"}) }},
	{"pending after its apply", []Rule{StatusStuck}, func(s *story) { s.apply(1, "m1"); s.pending(1, awaitingApply) }},
	{"pending after its close", []Rule{StatusStuck}, func(s *story) { s.pull(1).State = vcs.Closed; s.pending(1, awaitingApply) }},
	{"a push that was missed", []Rule{StatusStuck}, func(s *story) { s.pull(1).Statuses[0].OnHead = false }},
	{"a state that ends behind", []Rule{StateWrong}, func(s *story) { s.apply(1, "m1"); s.States[app] = "" }},
	{"a state that was behind for one apply", []Rule{StateWrong}, func(s *story) { s.apply(1, "m1"); s.merge(1); s.States[app] = ""; s.apply(2, "m1,m2") }},
	{"a state that was not recovered", []Rule{StateWrong}, func(s *story) {
		author := s.command(1, Apply)
		s.start(1, "m1")(Ended)
		s.lost(1, author)
		s.States[app] = ""
	}},
	{"a killed engine is called a success", []Rule{Misreported}, func(s *story) {
		author := s.command(1, Apply)
		s.start(1, "m1")(Cut)
		s.succeeded(1, author)
	}},
	{"an apply that ran is called refused", []Rule{Misreported, LockOrphaned}, func(s *story) { s.apply(1, "m1"); s.unsay(1); s.say(1, "## Apply refused") }},
	{"a plan fails", []Rule{RunFailed}, func(s *story) {
		s.say(1, result("Plan failed", s.command(1, Plan), uuid.NewString(), "❌ Failed", "EOF"))
	}},
}

func TestCheck(t *testing.T) {
	for _, tc := range stories {
		t.Run(tc.name, func(t *testing.T) {
			s := &story{History: History{States: map[Target]string{app: ""}}}
			s.open()
			s.open()
			tc.tell(s)
			var broken []Rule
			for _, v := range s.Check() {
				t.Log(v)
				broken = append(broken, v.Rule)
			}
			verify.Equal(t, slices.Compact(broken), tc.want)
		})
	}
}
