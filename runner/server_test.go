package runner_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/git"
	"stategraph/internal/protocol"
	"stategraph/runner"
)

const (
	poolToken = "pool-token-canary"
	// patience ends a test that hangs. No test's result depends on it.
	patience = 2 * time.Minute
)

// world is a repository, a server that speaks the worker protocol, and a worker.
type world struct {
	*testing.T
	repo, repoID, dataDir, url string
	queue                      chan *attempt
	workerLog                  syncBuffer
	// shutDown begins the worker's shutdown; drained waits for its end.
	shutDown func()
	drained  func() error

	mu       sync.Mutex
	attempts map[string]*attempt
	states   map[string][]byte
	rescued  map[string][]byte
	// intercept may answer a call, named by its last path segment, with a status.
	intercept func(call string) int
	// amend, if set, edits each assignment before it is queued.
	amend func(*protocol.Assignment)
}

// attempt is a run as the server sees it. The world's mutex guards it until done is closed.
type attempt struct {
	protocol.Assignment
	plans   [][]byte
	cancel  bool
	calls   []string
	chunks  map[int]protocol.LogChunk
	results map[int]protocol.Result
	mirrors []protocol.Mirror
	finish  protocol.Finish
	done    chan struct{}
}

func (a *attempt) log() string {
	var log strings.Builder
	printer := protocol.LogPrinter{Writer: bufio.NewWriter(&log)}
	for _, seq := range slices.Sorted(maps.Keys(a.chunks)) {
		printer.Print(a.chunks[seq])
	}
	_ = printer.Flush() // A Builder takes everything.
	return log.String()
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// newServer returns a world with no worker yet.
func newServer(t *testing.T) *world {
	w := &world{
		T: t, repo: t.TempDir(), repoID: uuid.NewString(), dataDir: t.TempDir(), queue: make(chan *attempt, 16),
		attempts: map[string]*attempt{}, states: map[string][]byte{}, rescued: map[string][]byte{},
	}
	w.git("init", "-q")
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+protocol.Prefix+"/claim", w.serveClaim)
	mux.HandleFunc("POST "+protocol.Prefix+"/runs/{run}/redeem", w.serveClaim)
	mux.HandleFunc(protocol.Prefix+"/runs/{run}/{call}", w.serveRun)
	mux.HandleFunc(protocol.Prefix+"/runs/{run}/tasks/{n}/{call}", w.serveRun)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	w.url = server.URL
	return w
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{})
	return w
}

func (w *world) startWorker(opts runner.Options) {
	opts.ServerURL, opts.Token, opts.DataDir = w.url, poolToken, w.dataDir
	opts.Downloads.NoDownloads = opts.Downloads == runner.Downloads{} // No test may reach the engines' makers.
	opts.Logger = slog.New(slog.NewTextHandler(&w.workerLog, nil))
	worker, err := runner.New(opts)
	w.must(err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- worker.Run(ctx) }()
	drained := sync.OnceValue(func() error { return receive(w.T, done) })
	w.shutDown, w.drained = cancel, drained
	w.Cleanup(func() {
		w.cancelAll()
		cancel()
		w.must(drained())
	})
}

func receive[T any](t *testing.T, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(patience):
		t.Fatal("gave up waiting")
	}
	return v
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) refused(rw http.ResponseWriter, r *http.Request, token string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	status := 0
	if r.Header.Get("Authorization") != "Bearer "+token {
		status = http.StatusUnauthorized
	} else if w.intercept != nil {
		status = w.intercept(path.Base(r.URL.Path))
	}
	if status != 0 {
		http.Error(rw, "refused by the test", status)
	}
	return status != 0
}

func (w *world) setIntercept(f func(call string) int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.intercept = f
}

// refuse answers every call of one name with a status.
func (w *world) refuse(name string, status int) {
	w.setIntercept(func(call string) int {
		if call == name {
			return status
		}
		return 0
	})
}

func (w *world) cancelAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.attempts {
		a.cancel = true
	}
}

func (w *world) serveClaim(rw http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice a client that leaves.
	if w.refused(rw, r, poolToken) {
		return
	}
	select {
	case a := <-w.queue:
		_ = json.NewEncoder(rw).Encode(a.Assignment)
	case <-r.Context().Done():
	}
}

func (w *world) serveRun(rw http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if w.refused(rw, r, "run-token-"+r.PathValue("run")) {
		return
	}
	decode := func(v any) {
		if err := json.Unmarshal(body, v); err != nil {
			w.Errorf("%s: %v", r.URL.Path, err)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	a, call := w.attempts[r.PathValue("run")], r.Method+" "+r.PathValue("call")
	n, _ := strconv.Atoi(r.PathValue("n"))
	dirspace := a.Tasks[n].Dir + ":" + a.Tasks[n].Workspace
	if call != "POST heartbeat" && call != "POST log" {
		a.calls = append(a.calls, call)
	}
	switch call {
	case "POST heartbeat":
		_ = json.NewEncoder(rw).Encode(protocol.Heartbeat{Cancel: a.cancel})
	case "POST source":
		var req protocol.SourceRequest
		decode(&req)
		revs := strings.Join(append([]string{req.Want}, req.Have...), "\n^") + "\n"
		_ = git.Command{Dir: w.repo, Args: []string{"pack-objects", "--revs", "--stdout"}, Stdin: strings.NewReader(revs), Stdout: rw}.Run(r.Context())
	case "POST start":
		rw.WriteHeader(http.StatusNoContent)
	case "POST log":
		var chunks []protocol.LogChunk
		decode(&chunks)
		for _, chunk := range chunks {
			a.chunks[chunk.Seq] = chunk
		}
	case "GET plan":
		_, _ = rw.Write(a.plans[n])
	case "GET state":
		_, _ = rw.Write(w.states[dirspace])
	case "PUT state":
		w.states[dirspace] = body
	case "PUT rescue":
		w.rescued[dirspace] = body
	case "PUT mirror":
		var mirror protocol.Mirror
		decode(&mirror)
		a.mirrors = append(a.mirrors, mirror)
	case "PUT result":
		var result protocol.Result
		decode(&result)
		a.results[n] = result
	case "POST finish":
		decode(&a.finish)
		close(a.done)
	default:
		w.Errorf("unknown call %s", call)
	}
}

func (w *world) git(args ...string) string {
	w.Helper()
	out, err := git.Run(w.Context(), w.repo, append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	w.must(err)
	return out
}

// commit writes files, given as pairs of path and text, and returns the new commit as a source.
func (w *world) commit(files ...string) protocol.Source {
	w.Helper()
	for pair := range slices.Chunk(files, 2) {
		writeFile(w.T, filepath.Join(w.repo, pair[0]), pair[1])
	}
	w.git("add", "-A")
	w.git("commit", "-q", "--allow-empty", "-m", "Change")
	return protocol.Source{Commit: w.git("rev-parse", "HEAD"), Key: uuid.NewString()}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func planTask(source protocol.Source, dir string) protocol.Task {
	return protocol.Task{
		Op: protocol.OpPlan, Dir: dir, Workspace: "default", Source: source, Engine: protocol.Engine{Name: "tofu"}, SelectWorkspace: true,
		Steps: []protocol.Step{{Type: protocol.StepInit}, {Type: protocol.StepPlan}},
	}
}

func (w *world) submit(kind protocol.Kind, plans [][]byte, tasks []protocol.Task) *attempt {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, task := range tasks {
		tasks[i].KeptState = w.states[task.Dir+":"+task.Workspace] != nil
	}
	id := uuid.NewString()
	a := &attempt{
		Assignment: protocol.Assignment{
			RunID: id, Attempt: 1, Token: "run-token-" + id, Kind: kind, HeartbeatMillis: 50,
			Repo: "acme/infra", RepoID: w.repoID, Pull: 7, DestBranch: "main", Parallel: 4, Tasks: tasks,
		},
		plans: plans, chunks: map[int]protocol.LogChunk{}, results: map[int]protocol.Result{}, done: make(chan struct{}),
	}
	if w.amend != nil {
		w.amend(&a.Assignment)
	}
	w.attempts[id] = a
	w.queue <- a
	return a
}

func (w *world) startPlan(tasks ...protocol.Task) *attempt {
	return w.submit(protocol.Plan, nil, tasks)
}

// startApply applies all that a run planned, after the edits to each task.
func (w *world) startApply(planned *attempt, edits ...func(*protocol.Task)) *attempt {
	w.Helper()
	tasks := slices.Clone(planned.Tasks)
	var plans [][]byte
	for i := range tasks {
		result := w.succeeded(planned, i)
		sum := sha256.Sum256(result.Plan)
		tasks[i].Op, tasks[i].Engine, tasks[i].PlanDigest = protocol.OpApply, result.Engine, hex.EncodeToString(sum[:])
		tasks[i].Steps = []protocol.Step{{Type: protocol.StepInit}, {Type: protocol.StepApply}}
		for _, edit := range edits {
			edit(&tasks[i])
		}
		plans = append(plans, result.Plan)
	}
	return w.submit(protocol.Apply, plans, tasks)
}

func (w *world) wait(a *attempt) *attempt {
	w.Helper()
	receive(w.T, a.done)
	return a
}

// outcome waits for the run, and returns a task's result if it ended as wanted.
func (w *world) outcome(a *attempt, n int, want protocol.Outcome) protocol.Result {
	w.Helper()
	result := w.wait(a).results[n]
	if result.Outcome != want {
		w.Fatalf("task %d is %q, want %q: %s\nfinish: %+v\n%s", n, result.Outcome, want, result.Error, a.finish, a.log())
	}
	return result
}

func (w *world) succeeded(a *attempt, n int) protocol.Result {
	w.Helper()
	return w.outcome(a, n, protocol.Succeeded)
}

func (w *world) failed(a *attempt, n int, because ...string) protocol.Result {
	w.Helper()
	result := w.outcome(a, n, protocol.Failed)
	w.contains(result.Error, because...)
	return result
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (w *world) lacks(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			w.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

// gate is a FIFO that holds whoever reads it.
type gate struct {
	w    *world
	path string
}

func (w *world) newGate() gate {
	g := gate{w, filepath.Join(w.TempDir(), "gate")}
	w.must(syscall.Mkfifo(g.path, 0o600))
	return g
}

// resource holds an apply at the gate, after it has created terraform_data.first.
func (g gate) resource() string {
	return fmt.Sprintf(`
resource "terraform_data" "first" {}
resource "terraform_data" "held" {
  depends_on = [terraform_data.first]
  provisioner "local-exec" { command = "cat %s" }
}
`, g.path)
}

// wrapper is an engine command whose plans wait at the gate before they become the real engine.
func (g gate) wrapper() string {
	path := filepath.Join(g.w.TempDir(), "engine")
	writeFile(g.w.T, path, fmt.Sprintf("#!/bin/sh\nif [ $1 = plan ]; then read -r _ < %s; fi\nexec tofu \"$@\"\n", g.path))
	return path
}

// reached waits for a reader. Closing the file lets it go on.
func (g gate) reached() *os.File {
	g.w.Helper()
	opened := make(chan *os.File, 1)
	go func() {
		f, _ := os.OpenFile(g.path, os.O_WRONLY, 0)
		opened <- f
	}()
	f := receive(g.w.T, opened)
	g.w.Cleanup(func() { f.Close() })
	return f
}
