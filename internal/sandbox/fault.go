package sandbox

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"time"
)

// Op is something that a client asks of a forge, whichever forge it is.
type Op string

// The operations, for faults and the call log.
const (
	// OpAny matches every operation.
	OpAny           Op = "any"
	OpGetPull       Op = "get-pull"
	OpListPulls     Op = "list-pulls"
	OpCreateComment Op = "create-comment"
	OpGetComment    Op = "get-comment"
	OpListComments  Op = "list-comments"
	OpDeleteComment Op = "delete-comment"
	OpHideComment   Op = "hide-comment"
	OpReact         Op = "react"
	OpSetStatus     Op = "set-status"
	// OpListStatuses and OpListCheckRuns are the two halves of reading a commit's checks.
	OpListStatuses   Op = "list-statuses"
	OpListCheckRuns  Op = "list-check-runs"
	OpRole           Op = "role"
	OpTeam           Op = "team"
	OpListReviews    Op = "list-reviews"
	OpRequestReviews Op = "request-reviews"
	OpMerge          Op = "merge"
	OpDeleteBranch   Op = "delete-branch"
	OpGetRepo        Op = "get-repo"
	OpGetUser        Op = "get-user"
	OpGetTeam        Op = "get-team"
	OpCreateIssue    Op = "create-issue"
	OpListIssues     Op = "list-issues"
	OpUpdateIssue    Op = "update-issue"
	// These are GitLab's alone.
	OpListPipelines Op = "list-pipelines"
	OpListVersions  Op = "list-versions"
	OpGetCommit     Op = "get-commit"
	// OpGitFetch is one request, with good credentials, of a git fetch, clone or ls-remote.
	OpGitFetch         Op = "git-fetch"
	OpFindInstallation Op = "find-installation"
	OpMintToken        Op = "mint-token"
)

func (op Op) matches(other Op) bool { return op == OpAny || op == other }

// Call is one request that the forge received.
type Call struct {
	Op     Op
	Method string
	// Path includes the query.
	Path string
	// User is whose credentials it carried; empty if they were bad.
	User string
}

// Calls lists the requests received so far, oldest first. Refused, broken and unfinished ones are included.
func (f *Forge) Calls() []Call { return read(f, func() []Call { return slices.Clone(f.calls) }) }

// CallCount counts the requests for an operation that were received so far.
func (f *Forge) CallCount(op Op) int {
	return read(f, func() (n int) {
		for _, call := range f.calls {
			if op.matches(call.Op) {
				n++
			}
		}
		return n
	})
}

type faultKind int

const (
	noFault faultKind = iota
	failFault
	failLateFault
	rateLimitFault
	dropFault
	loseFault
	blockFault
)

// Fault is a way for a call to go wrong. Make one with [Fail], [FailLate], [RateLimit], [DropConnection], [LoseResponse] or [Block].
type Fault struct {
	kind       faultKind
	status     int
	retryAfter time.Duration
	times      int
	text       string
}

// Fail answers with an HTTP status, and does not carry out the call.
func Fail(status int) Fault { return Fault{kind: failFault, status: status} }

// FailLate carries out the call, and then answers with an HTTP status, as a gateway does that has stopped waiting.
func FailLate(status int) Fault { return Fault{kind: failLateFault, status: status} }

// RateLimit answers that the client must wait, and does not carry out the call. The forge does not enforce the wait.
func RateLimit(retryAfter time.Duration) Fault {
	return Fault{kind: rateLimitFault, status: http.StatusTooManyRequests, retryAfter: retryAfter}
}

// DropConnection hangs up, and does not carry out the call. Go's HTTP client repeats by itself a GET that was
// dropped on a reused connection, which is one more hit.
func DropConnection() Fault { return Fault{kind: dropFault} }

// LoseResponse carries out the call, and hangs up before answering.
func LoseResponse() Fault { return Fault{kind: loseFault} }

// Block holds the call until [Injection.Clear], and then carries it out, unless the client has given up.
func Block() Fault { return Fault{kind: blockFault} }

// Times limits the fault to the next n calls. Without it, a fault lasts until it is cleared.
func (f Fault) Times(n int) Fault {
	f.times = n
	return f
}

// Containing limits the fault to calls that have text in their path or their JSON body, such as a status's name.
func (f Fault) Containing(text string) Fault {
	f.text = text
	return f
}

// Injection is a fault in force.
type Injection struct {
	forge   *Forge
	op      Op
	fault   Fault
	hits    int
	cleared chan struct{}
}

// Inject makes calls for an operation go wrong. When several faults match a call, the oldest takes it.
func (f *Forge) Inject(op Op, fault Fault) *Injection {
	in := &Injection{forge: f, op: op, fault: fault, cleared: make(chan struct{})}
	f.update(func() { f.injections = append(f.injections, in) })
	return in
}

// Hits counts the calls that the fault has taken, blocked ones included. [Forge.Wait] wakes on each.
func (in *Injection) Hits() int { return read(in.forge, func() int { return in.hits }) }

// Clear ends the fault and releases the calls that it blocks. It may be called more than once.
func (in *Injection) Clear() {
	f := in.forge
	f.update(func() {
		if i := slices.Index(f.injections, in); i >= 0 {
			f.injections = slices.Delete(f.injections, i, i+1)
			close(in.cleared)
		}
	})
}

func (in *Injection) takes(call Call, body []byte) bool {
	text := []byte(in.fault.text)
	return in.op.matches(call.Op) && (in.fault.times == 0 || in.hits < in.fault.times) &&
		(bytes.Contains([]byte(call.Path), text) || bytes.Contains(body, text))
}

// intercept logs a call and serves it, unless a fault takes it. refuse words a failure as the forge would.
func (f *Forge) intercept(
	w http.ResponseWriter, r *http.Request, call Call,
	refuse func(http.ResponseWriter, Fault), serve func(http.ResponseWriter),
) {
	// The server notices that the client of a blocked call has gone only once the body has been read.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil {
		http.Error(w, "The body is too large or cut short.", http.StatusRequestEntityTooLarge)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	call.Method, call.Path = r.Method, r.URL.RequestURI()

	taken := &Injection{}
	f.update(func() {
		f.calls = append(f.calls, call)
		if i := slices.IndexFunc(f.injections, func(in *Injection) bool { return in.takes(call, body) }); i >= 0 {
			taken = f.injections[i]
			taken.hits++
		}
	})
	switch taken.fault.kind {
	case noFault:
		serve(w)
	case failFault, rateLimitFault:
		refuse(w, taken.fault)
	case failLateFault:
		serve(lostResponse{})
		refuse(w, taken.fault)
	case loseFault:
		serve(lostResponse{})
		panic(http.ErrAbortHandler)
	case dropFault:
		panic(http.ErrAbortHandler)
	case blockFault:
		select {
		case <-taken.cleared:
			serve(w)
		case <-r.Context().Done():
			panic(http.ErrAbortHandler)
		}
	}
}

// lostResponse is a response that goes nowhere.
type lostResponse struct{}

func (lostResponse) Header() http.Header         { return http.Header{} }
func (lostResponse) Write(p []byte) (int, error) { return len(p), nil }
func (lostResponse) WriteHeader(int)             {}
