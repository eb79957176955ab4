package stage

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"stategraph/internal/sandbox"
)

// Process is a running server or worker.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	err    error
}

// Environ is this process's environment without what would configure Stategraph or an engine, plus more.
func Environ(more ...string) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "STATEGRAPH_") || strings.HasPrefix(v, "TF_")
	})
	// No test may reach the engines' makers.
	return slices.Concat(env, []string{"STATEGRAPH_NO_DOWNLOADS=true"}, more)
}

// ForgeEnv connects a server to a sandbox with its plain token.
func ForgeEnv(forge *sandbox.Forge) []string {
	prefix := "STATEGRAPH_" + strings.ToUpper(string(forge.Kind()))
	return []string{
		prefix + "_API_URL=" + forge.APIURL(),
		prefix + "_TOKEN=" + forge.Token(),
		prefix + "_WEBHOOK_SECRET=" + forge.WebhookSecret(),
	}
}

// Start runs a program, adding its output to a log file.
func Start(logFile string, env []string, argv ...string) (*Process, error) {
	log, err := os.OpenFile(logFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	p := &Process{cmd: exec.Command(argv[0], argv[1:]...), exited: make(chan struct{})}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = env, log, log
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = p.cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has gone.
func (p *Process) Signal(sig syscall.Signal) { _ = p.cmd.Process.Signal(sig) }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.exited }

// Wait returns how the process ended.
func (p *Process) Wait() error {
	if err := Until(func(context.Context) (bool, error) { return p.gone(), nil }); err != nil {
		p.Signal(syscall.SIGKILL)
		return fmt.Errorf("the process did not stop: %w", err)
	}
	return p.err
}

// Stop asks the process to stop, and waits for it.
func (p *Process) Stop() error {
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

func (p *Process) gone() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// AwaitReady returns once the server at url is ready.
func (p *Process) AwaitReady(url string) error {
	return Until(func(ctx context.Context) (bool, error) {
		if p.gone() {
			return false, fmt.Errorf("the server exited: %w", p.err)
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/readyz", nil)
		if err != nil {
			return false, err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return false, nil //nolint:nilerr // not listening yet
		}
		return resp.StatusCode == http.StatusOK, resp.Body.Close()
	})
}
