// Package pull keeps what the server remembers of each pull request, and the reasons to look at it again.
package pull

import (
	"cmp"

	"stategraph/dirspace"
	"stategraph/internal/protocol"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
)

// Ref identifies a pull request.
type Ref struct {
	ID     int64
	Repo   repo.Repository
	Number int
}

// Record is a pull request as it was last reconciled.
type Record struct {
	Ref
	// State is empty until the first reconcile.
	State        vcs.PullState
	Draft        bool
	Head         string
	SourceBranch string
	DestBranch   string
	Title        string
	Author       string
	URL          string

	// Revision counts changes of head or destination. A plan holds for one revision.
	Revision int
	// Round counts reasons to autoplan: revisions, reopening and leaving draft.
	Round int
	// Actor began the round. Autoplans run with their rights. It is empty until a webhook says who moved the head:
	// a guess would lend that person's rights to whoever did.
	Actor string

	// Landed is the commit that it became on its destination, once it is merged.
	Landed     string
	MergeLocks MergeLocks
	// Settled lists what has been settled since the merge, and so stays settled when the destination moves on.
	Settled []dirspace.Key
	// Provisional is true while the statuses rest on something that a push to the destination, or someone else's
	// apply, could change.
	Provisional bool
	// DestTip is where the destination was.
	DestTip string
	// Refusal is the last command that failed without a run. It shows in the statuses until something else happens.
	Refusal *Refusal
	Memory  Memory
}

// Memory is what has been asked and tried in the current revision.
type Memory struct {
	// Gates maps each gate's token to those who have approved it.
	Gates map[string][]string `json:"gates,omitempty"`
	// Tried names the plans that an unasked apply has had its one try at.
	Tried []string `json:"tried,omitempty"`
	// Hidden names the plans that were replaced before their comment was written, which therefore left them out.
	Hidden []string `json:"hidden,omitempty"`
	// Builds is true once someone who may has asked for the head's builders to run.
	Builds bool `json:"builds,omitempty"`
	// Ask is the last apply command that was accepted. It is also a request to automerge.
	Ask Ask `json:"ask,omitzero"`
	// Paused is the round in which a member's re-plan stopped all that applies or merges unasked. A command that is
	// carried out, the merge or a new round ends that.
	Paused int `json:"paused,omitempty"`
	// QueueCommit is the merge queue's commit, which needs the statuses too.
	QueueCommit string `json:"queue_commit,omitempty"`
	// Merge is nil until a merge has been seen to happen.
	Merge *Merge `json:"merge,omitempty"`
}

// Ask is who asked, and in which comment.
type Ask struct {
	User      string `json:"user"`
	CommentID int64  `json:"comment_id"`
}

// Merge is what was known when a pull request was merged, which bounds what autoapply may do.
type Merge struct {
	By string `json:"by"`
	// Reviewed maps each dirspace that had a plan posted to that plan's fingerprint.
	Reviewed map[string]string `json:"reviewed,omitempty"`
	// Later lists the dirspaces whose layers had not been reached.
	Later []dirspace.Key `json:"later,omitempty"`
}

// MergeLocks is how far a merge has come with taking its locks.
type MergeLocks string

// The stages after the empty one.
const (
	// Guessed means that the config was invalid, so only the dirspaces last known were locked.
	Guessed MergeLocks = "guessed"
	Taken   MergeLocks = "taken"
)

// Refusal is a refused plan or apply.
type Refusal struct {
	Kind    protocol.Kind `json:"kind"`
	Summary string        `json:"summary"`
}

// Observe returns the record brought up to date with the forge. actor is whoever put its head forward, if known.
func (r Record) Observe(now vcs.PullRequest, actor string) Record {
	moved := now.Head != r.Head || now.DestBranch != r.DestBranch
	reopened := now.State == vcs.Open && r.State != vcs.Open
	readied := now.State == vcs.Open && r.Draft && !now.Draft

	if moved {
		r.Revision++
		r.Settled, r.Memory = nil, Memory{}
	}
	if moved || reopened || readied {
		r.Round++
		r.Refusal = nil
	}
	if moved || actor != "" && (reopened || readied || r.Actor == "") {
		r.Actor = actor
	}
	r.State, r.Draft, r.Head, r.DestBranch = now.State, now.Draft, now.Head, now.DestBranch
	r.Title, r.Author, r.URL, r.SourceBranch = now.Title, now.Author, now.URL, now.SourceBranch
	if now.State == vcs.Merged {
		r.Landed = cmp.Or(now.MergeCommit, r.Landed)
	}
	return r
}

// Differs reports whether the forge knows of a change that the record lacks and that could call for action.
func (r Record) Differs(now vcs.PullRequest) bool {
	return r.State != now.State || r.Head != now.Head || r.DestBranch != now.DestBranch || r.Draft != now.Draft
}
