// Package run keeps runs: the plans and applies that are queued, leased to workers, and remembered.
package run

import (
	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/scope"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

// State is where a run is in its life.
//
//	plan:   queued -> running -> finished
//	apply:  queued -> claimed -> running -> finished
//	                             running -> lost -> finished
//
// Until an apply is running, and at any time for a plan, an expired lease leads back to queued and the run can be aborted.
type State string

// The states of a run.
const (
	Queued State = "queued"
	// Claimed is an apply that a worker holds but has not been allowed to start.
	Claimed State = "claimed"
	Running State = "running"
	// Finished is a run whose tasks all have a result, good or bad.
	Finished State = "finished"
	// Aborted is a run that was withdrawn before it could change anything.
	Aborted State = "aborted"
	// Lost is a started apply whose worker fell silent. It may still be running, so it is never run again.
	Lost State = "lost"
)

// Active reports whether the run is waiting for a worker or in its hands.
func (s State) Active() bool { return s == Queued || s == Claimed || s == Running }

// Owner is the pull request or the drift schedule that runs belong to. One of the ids is zero.
type Owner struct {
	Repo            repo.Repository
	PullID, DriftID int64
}

// OfPull is a pull request as an owner.
func OfPull(ref pull.Ref) Owner { return Owner{Repo: ref.Repo, PullID: ref.ID} }

// Route is how a run came to be.
type Route string

// The routes. Those that a comment takes are named after its command.
const (
	ByPlan        Route = "plan"
	ByApply       Route = "apply"
	ByForce       Route = "apply-force"
	ByAutoapprove Route = "apply-autoapprove"
	ByAutoplan    Route = "autoplan"
	// ByRelease is the new plan that follows the release of a lock. It is never applied unasked.
	ByRelease Route = "release"
	// ByReplan is a plan that a member asked for again, in the console or the API. Its RequestedBy is no login.
	ByReplan Route = "replan"
	// ByAutoapply is when_modified's autoapply, on a merge, and ByStack is a stack's auto_apply.
	ByAutoapply Route = "autoapply"
	ByStack     Route = "auto_apply"
	ByDrift     Route = "drift"
)

// Run is one plan or apply of some dirspaces.
type Run struct {
	ID    uuid.UUID
	Kind  protocol.Kind
	State State

	// Revision and Round are the pull request's when the run was queued.
	Revision, Round int
	Head            string
	DestBranch      string
	// Snapshot is the pull request's tree when the run was queued.
	Snapshot vcs.Snapshot
	// AfterMerge is true if the pull request was merged by then.
	AfterMerge bool
	// FromFork is true if its code was an outsider's that nobody had merged.
	FromFork bool
	Parallel int
	Place    placement.Place

	RequestedBy string
	// CommentID is the command that asked for the run; zero if none did.
	CommentID int64
	Route     Route
	// Hooks is not read back from the database.
	Hooks protocol.Hooks

	Attempt   int
	Worker    string
	Cancelled bool
	// Error says why the run as a whole failed or was aborted.
	Error string
	// Delay says why a queued run's pod has not started, and Mishap what last befell one of its pods.
	Delay, Mishap string
	// Findings are the hooks'. Like a task's, they hold the steps only while unreported.
	Findings protocol.Findings
	// StartTick is zero until the engine may have read the state.
	StartTick int64

	// Reported is the state that the pull request was last told of.
	Reported State
	// Outdated is true once newer comments have replaced the run's own.
	Outdated bool

	Tasks []Task
}

// Unreported reports whether the run has ended in a way that the pull request has not heard of.
func (r *Run) Unreported() bool { return !r.State.Active() && r.Reported != r.State }

// Abortable reports whether the run can be withdrawn without leaving anything half done.
func (r *Run) Abortable() bool {
	return r.State.Active() && (r.Kind == protocol.Plan || r.State != Running)
}

// Task is a run's work on one dirspace.
type Task struct {
	Spec protocol.Task
	// ApplySteps are the steps that a plan is to be applied with.
	ApplySteps []protocol.Step
	// Source is the tree that it runs on. For a removed root that is an older copy, not the run's snapshot.
	Source vcs.Snapshot
	// Undoes is true when the plan puts the dirspace back as the destination has it.
	Undoes bool
	// Destroys is true for a destroy plan and for its apply.
	Destroys bool
	// Applies is the task whose plan this one applies. It is nil for an unplanned apply.
	Applies *Position
	// Slice is set for a pull request's apply that needs only a part of its state. It is not read back from the database.
	Slice *lockmgr.Slice
	// Tags are the dirspace's, for searching. An apply gets its plan's. They are not read back either.
	Tags []string

	// Result is nil until the task ends. It never holds the plan, and holds the output only while unreported.
	Result *protocol.Result
	// PlanDigest is set when the task stored a plan, and HasPlan until an apply consumes it.
	PlanDigest string
	HasPlan    bool
	// PlanLoss is set if the plan is gone although no apply consumed it.
	PlanLoss PlanLoss
	// EndTick is set when an apply that may have touched the dirspace has ended.
	EndTick int64
}

// Position identifies a task.
type Position struct {
	Run  uuid.UUID
	Task int
}

// Key is the task's dirspace.
func (t *Task) Key() dirspace.Key { return dirspace.Key{Dir: t.Spec.Dir, Workspace: t.Spec.Workspace} }

// Ended reports whether the task ended with the given outcome.
func (t *Task) Ended(as protocol.Outcome) bool { return t.Result != nil && t.Result.Outcome == as }

// Rejected reports whether the task was kept from applying for a reason of its own, which its result gives.
func (t *Task) Rejected() bool { return t.Ended(protocol.Skipped) && t.Result.Error != "" }

// FoundNothing reports whether the task saw that there is nothing to change, or to destroy.
func (t *Task) FoundNothing() bool {
	return !t.Spec.Op.Applies() && t.Ended(protocol.Succeeded) && !t.Result.HasChanges && t.Result.Resources == 0
}

// Part is the slice of a plan that needs only a part of its state, and nil for any other task.
func (t *Task) Part() *lockmgr.Slice {
	if t.Result == nil || t.Result.Scope == nil || t.Result.Scope.Slice.Whole {
		return nil
	}
	return &t.Result.Scope.Slice
}

// Owners lists what other pull requests had applied of the slice, if the task was refused for that.
func (t *Task) Owners() []scope.Ownership {
	if !t.Ended(protocol.Failed) || t.Result.Scope == nil {
		return nil
	}
	return t.Result.Scope.Owned
}

// Apply is an apply of one dirspace, by anyone, that is under way or may have changed it.
type Apply struct {
	Key dirspace.Key
	// Pull is zero for a drift reconcile.
	Pull  int
	Run   uuid.UUID
	State State
	// Started is false while it is only queued. EndTick is zero until it has ended.
	Started bool
	EndTick int64

	Succeeded  bool
	Destroys   bool
	AfterMerge bool
	DestBranch string
	// Dest is the destination's commit that it was planned on.
	Dest string
	// Slice is nil unless it is a pull request's, and needs only a part of the state.
	Slice *lockmgr.Slice
}

// Spares reports whether the apply leaves alone a part of its state that another pull request needs. A nil part is all of it.
func (a Apply) Spares(number int, part *lockmgr.Slice) bool {
	return a.Pull != number && a.Slice != nil && part != nil && len(a.Slice.Conflicts(*part)) == 0
}

// After reports whether the apply could have changed anything since a tick.
func (a Apply) After(tick int64) bool { return a.Started && (a.EndTick == 0 || a.EndTick > tick) }
