package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Timeouts for one try at a call. They end the wait on a connection that died without a word.
const (
	heartbeatCall = 5 * time.Second
	shortCall     = 15 * time.Second
	bulkCall      = 10 * time.Minute
)

// maxAnswer bounds a JSON answer, the largest of which is an Assignment.
const maxAnswer = 64 << 20

// StatusError is an answer other than success.
type StatusError struct {
	Code    int
	Message string
}

// Error gives the status and the server's line of text.
func (e *StatusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server answered %d: %s", e.Code, e.Message), ": ")
}

// HasStatus reports whether err is an answer with the given HTTP status.
func HasStatus(err error, code int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.Code == code
}

// transportError is a call that broke before its answer was whole.
type transportError struct{ error }

func (e transportError) Unwrap() error { return e.error }

// Temporary reports whether the call that gave err is worth another try.
func Temporary(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		// The server sends no 429, but a proxy in front of it may.
		return status.Code >= http.StatusInternalServerError || status.Code == http.StatusTooManyRequests
	}
	return errors.As(err, new(transportError))
}

// Backoff waits after the given number of failures in a row, for at most two seconds.
// It returns false if ctx ends first.
func Backoff(ctx context.Context, failures int) bool {
	limit := min(25*time.Millisecond<<min(failures, 10), 2*time.Second)
	select {
	case <-ctx.Done():
		return false
	case <-time.After(limit/2 + rand.N(limit/2)):
		return true
	}
}

// Client is a worker's side of the protocol. It is safe for concurrent use.
type Client struct {
	base  string
	token string
	http  *http.Client
}

// NewClient returns a Client that claims from the server at serverURL with a pool token.
func NewClient(serverURL, token string) (*Client, error) {
	if !IsServerURL(serverURL) {
		// The URL is not quoted, since it may hold a password.
		return nil, errors.New("the server's URL must look like https://stategraph.example.com, with no user or query")
	}
	if token = strings.TrimSpace(token); !IsToken(token) {
		return nil, errors.New("the worker needs a pool token: one word of printable ASCII")
	}
	return &Client{base: strings.TrimRight(serverURL, "/") + Prefix, token: token, http: NewHTTPClient()}, nil
}

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Claim asks once for a run. ok is false if none came within about ClaimWait.
func (c *Client) Claim(ctx context.Context, req ClaimRequest) (a Assignment, ok bool, err error) {
	err = c.try(ctx, call{method: http.MethodPost, path: "/claim", timeout: ClaimWait + shortCall, json: req, read: decodeInto(&a)})
	return a, err == nil && a.RunID != "", err
}

// Redeem trades the client's token, as a ticket, for its run. It tries as an [AttemptClient] does.
func (c *Client) Redeem(ctx context.Context, runID string, req RedeemRequest, patience time.Duration) (a Assignment, err error) {
	holder := c.Attempt(Assignment{RunID: runID, Token: c.token}, patience)
	err = holder.retry(ctx, call{method: http.MethodPost, path: "/redeem", timeout: shortCall, json: req, read: decodeInto(&a)})
	return a, err
}

// Attempt returns the client for an assignment. Each of its calls but Heartbeat is tried again, while its failure
// is Temporary, until patience has passed or its context ends.
func (c *Client) Attempt(a Assignment, patience time.Duration) *AttemptClient {
	return &AttemptClient{
		client:   Client{base: c.base + "/runs/" + url.PathEscape(a.RunID), token: a.Token, http: c.http},
		patience: patience,
	}
}

// AttemptClient makes the calls of one attempt at a run. It is safe for concurrent use.
type AttemptClient struct {
	client   Client
	patience time.Duration
}

// Heartbeat tries once to renew the lease.
func (c *AttemptClient) Heartbeat(ctx context.Context) (Heartbeat, error) {
	var beat Heartbeat
	err := c.client.try(ctx, call{method: http.MethodPost, path: "/heartbeat", timeout: heartbeatCall, read: decodeInto(&beat)})
	return beat, err
}

// Source hands a git pack to read, and does so afresh if the download breaks.
func (c *AttemptClient) Source(ctx context.Context, req SourceRequest, read func(io.Reader) error) error {
	return c.retry(ctx, call{method: http.MethodPost, path: "/source", timeout: bulkCall, json: req, read: read})
}

// Start asks leave to begin an apply.
func (c *AttemptClient) Start(ctx context.Context) error {
	return c.retry(ctx, call{method: http.MethodPost, path: "/start", timeout: time.Minute})
}

// Log sends a piece of the log.
func (c *AttemptClient) Log(ctx context.Context, chunks ...LogChunk) error {
	return c.retry(ctx, call{method: http.MethodPost, path: "/log", timeout: shortCall, json: chunks})
}

// Plan returns the plan that a task is to apply.
func (c *AttemptClient) Plan(ctx context.Context, task int) ([]byte, error) {
	return c.download(ctx, call{method: http.MethodGet, path: taskPath(task, "plan")}, MaxPlan)
}

// State returns the state that the server keeps for a task's dirspace.
func (c *AttemptClient) State(ctx context.Context, task int) ([]byte, error) {
	return c.download(ctx, call{method: http.MethodGet, path: taskPath(task, "state")}, MaxState)
}

// PutState replaces the state that the server keeps for a task's dirspace.
func (c *AttemptClient) PutState(ctx context.Context, task int, state []byte) error {
	return c.retry(ctx, call{method: http.MethodPut, path: taskPath(task, "state"), timeout: bulkCall, raw: state})
}

// PutRescue hands over a state that the engine could not write to its backend.
func (c *AttemptClient) PutRescue(ctx context.Context, task int, state []byte) error {
	return c.retry(ctx, call{method: http.MethodPut, path: taskPath(task, "rescue"), timeout: bulkCall, raw: state})
}

// PutResult reports what a task did.
func (c *AttemptClient) PutResult(ctx context.Context, task int, result Result) error {
	return c.retry(ctx, call{method: http.MethodPut, path: taskPath(task, "result"), timeout: bulkCall, json: result})
}

// Finish ends the attempt.
func (c *AttemptClient) Finish(ctx context.Context, finish Finish) error {
	return c.retry(ctx, call{method: http.MethodPost, path: "/finish", timeout: time.Minute, json: finish})
}

func taskPath(task int, leaf string) string { return fmt.Sprintf("/tasks/%d/%s", task, leaf) }

func (c *AttemptClient) download(ctx context.Context, call call, limit int) (data []byte, err error) {
	call.timeout = bulkCall
	call.read = func(r io.Reader) (err error) {
		if data, err = io.ReadAll(io.LimitReader(r, int64(limit)+1)); len(data) > limit {
			return fmt.Errorf("the answer is over %d MiB", limit>>20)
		}
		return err
	}
	err = c.retry(ctx, call)
	return data, err
}

func (c *AttemptClient) retry(ctx context.Context, call call) error {
	deadline := time.Now().Add(c.patience)
	for failures := 1; ; failures++ {
		err := c.client.try(ctx, call)
		if !Temporary(err) || time.Now().After(deadline) || !Backoff(ctx, failures) {
			return err
		}
	}
}

// call is a request, whose body is json or raw or nothing, and the reader of its answer.
type call struct {
	method, path string
	timeout      time.Duration
	json         any
	raw          []byte
	read         func(io.Reader) error
}

func decodeInto(v any) func(io.Reader) error {
	return func(r io.Reader) error {
		if err := json.NewDecoder(io.LimitReader(r, maxAnswer)).Decode(v); err != nil {
			return fmt.Errorf("the answer is not a Stategraph server's: %w", err)
		}
		return nil
	}
}

func (c *Client) try(ctx context.Context, call call) error {
	body, contentType := call.raw, "application/octet-stream"
	if call.json != nil {
		var err error
		if body, err = json.Marshal(call.json); err != nil {
			return fmt.Errorf("encode the request: %w", err)
		}
		contentType = "application/json"
	}
	ctx, cancel := context.WithTimeout(ctx, call.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, call.method, c.base+call.path, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("build the request: %w", err)
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Content-Type", contentType)

	resp, err := c.http.Do(req)
	if err != nil {
		return transportError{err}
	}
	defer resp.Body.Close()
	if resp.StatusCode == StatusRefused {
		return readRefusal(resp.Body)
	} else if resp.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(io.LimitReader(resp.Body, 1024)) // The status is news enough if the text is lost.
		line, _, _ := strings.Cut(string(text), "\n")
		return &StatusError{Code: resp.StatusCode, Message: strings.ToValidUTF8(strings.TrimSpace(line), "")}
	}
	if call.read == nil || resp.StatusCode == http.StatusNoContent {
		return nil
	}
	answer := &watchedReader{Reader: resp.Body}
	if err = call.read(answer); err != nil && answer.broke != nil {
		return transportError{answer.broke}
	}
	return err
}

// watchedReader tells a broken download from a whole one that its consumer did not like.
type watchedReader struct {
	io.Reader
	broke error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.broke = err
	}
	return n, err
}
