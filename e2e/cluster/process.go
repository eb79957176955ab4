//go:build system && linux

package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// process is a program that does not outlive the tests.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

func startProcess(logFile, dir string, env []string, argv ...string) (*process, error) {
	log, err := os.Create(logFile)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	p := &process{cmd: exec.Command(argv[0], argv[1:]...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = dir, env, log, log
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // exitCode tells.
	}()
	return p, nil
}

func (p *process) signal(sig syscall.Signal) { _ = p.cmd.Process.Signal(sig) }

// kill ends the process and all that it has started, as the end of a container does.
func (p *process) kill() {
	if p.cmd.Process.Signal(syscall.SIGSTOP) == nil {
		killTree(p.cmd.Process.Pid)
	}
	<-p.exited
}

// killTree stops each process before it looks for its children, so that none can start another or see one die.
func killTree(pid int) {
	_ = syscall.Kill(pid, syscall.SIGSTOP) // It may have gone.
	lists, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				killTree(child)
			}
		}
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

// exitCode is how a process ended, as a container runtime reports it.
func (p *process) exitCode() int32 {
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return 128 + int32(status.Signal())
	}
	return int32(status.ExitStatus())
}
