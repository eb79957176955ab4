//go:build system && linux

package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

const (
	nodeName = "stand-in"
	logFile  = "container.log"
	// retryEvery replaces a kubelet's back-offs and a probe's period, which would only slow the tests.
	retryEvery = 50 * time.Millisecond
)

// pod is a node's side of one pod.
type pod struct {
	node   *Node
	object corev1.Pod
	blows  chan ending
	// deleted ends when the pod is to stop, and overdue when its grace period is over.
	deleted, overdue context.Context
	stop, kill       context.CancelFunc
	// ports has the loopback address for each of the container's ports.
	ports sync.Map
	// env is the container's, once it has started.
	env       atomic.Pointer[[]string]
	signalled atomic.Bool
}

func newPod(n *Node, object corev1.Pod) *pod {
	p := &pod{node: n, object: object, blows: make(chan ending, 1)}
	p.overdue, p.kill = context.WithCancel(n.ctx)
	p.deleted, p.stop = context.WithCancel(p.overdue)
	return p
}

func (p *pod) terminate(graceSeconds int64) {
	p.stop()
	time.AfterFunc(time.Duration(graceSeconds)*time.Second, p.kill)
}

// live takes a pod from its creation to its removal.
func (p *pod) live() error {
	if spec := p.object.Spec; len(spec.Containers) != 1 || len(spec.InitContainers) > 0 {
		return fmt.Errorf("%s has several containers, and the stand-in runs only one", p.object.Name)
	}
	if err := p.run(); err != nil {
		return err
	}
	<-p.deleted.Done()
	return p.call(http.MethodDelete, "", metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(p.object.UID))})
}

func (p *pod) run() error {
	if !labels.SelectorFromSet(p.object.Spec.NodeSelector).Matches(labels.Set(p.node.Labels)) {
		return p.report(unschedulable())
	}
	if !p.until(func() bool { return p.node.admitted(p.object) }) {
		return nil
	}
	binding := corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: p.object.Name}, Target: corev1.ObjectReference{Kind: "Node", Name: nodeName}}
	if err := p.call(http.MethodPost, "/binding", binding); err != nil {
		return err
	}
	spec := p.object.Spec.Containers[0]
	process, err := p.start(spec)
	if err != nil {
		return err
	}
	if process == nil {
		return p.report(ended(spec, 137, neverStarted))
	}
	defer process.kill()
	return p.supervise(spec, process)
}

// start returns the container's process, or nil if the pod was deleted before it could have one.
func (p *pod) start(spec corev1.Container) (*process, error) {
	name, _, _ := strings.Cut(spec.Image, ":")
	image, found := p.node.Images[name]
	if !found {
		err := p.report(waiting(spec, "ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q: ErrImagePull: failed to resolve reference: not found", spec.Image)))
		<-p.deleted.Done()
		return nil, err
	}
	var c container
	var err error
	configured := p.until(func() bool {
		if c, err = p.configure(spec, image); apierrors.IsNotFound(err) {
			err = p.report(waiting(spec, "CreateContainerConfigError", err.Error()))
			return err != nil
		}
		return true
	})
	if !configured || err != nil {
		return nil, err
	}
	p.env.Store(&c.env)
	return startProcess(p.path(logFile), p.path("/"), c.env, c.argv...)
}

// supervise reports on a running container until it has ended.
func (p *pod) supervise(spec corev1.Container, process *process) error {
	tick := time.NewTicker(retryEvery)
	defer tick.Stop()
	deleted, ready, how := p.deleted.Done(), spec.ReadinessProbe == nil, exited
	for err := p.report(running(spec, ready)); ; {
		if err != nil {
			return err
		}
		select {
		case <-tick.C:
			if now := p.probe(spec); now != ready {
				ready, err = now, p.report(running(spec, now))
			}
		case <-deleted:
			deleted = nil
			process.signal(syscall.SIGTERM)
			p.signalled.Store(true)
		case <-p.overdue.Done():
			process.kill()
		case how = <-p.blows:
			process.kill()
		case <-process.exited:
			if p.object.Spec.RestartPolicy != corev1.RestartPolicyNever && p.deleted.Err() == nil && how == exited {
				return fmt.Errorf("%s exited with %d, and would be restarted", p.object.Name, process.exitCode())
			}
			return p.report(ended(spec, process.exitCode(), how))
		}
	}
}

func (p *pod) probe(spec corev1.Container) bool {
	if spec.ReadinessProbe == nil {
		return true
	}
	get := cmp.Or(spec.ReadinessProbe.HTTPGet, &corev1.HTTPGetAction{})
	resp, err := prober.Get("http://" + p.address(get.Port) + get.Path)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode < http.StatusBadRequest
}

var prober = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

// until waits for a condition, and gives up if the pod is deleted.
func (p *pod) until(holds func() bool) bool {
	for !holds() {
		select {
		case <-p.deleted.Done():
			return false
		case <-time.After(retryEvery):
		}
	}
	return true
}

func (p *pod) path(inContainer string) string { return p.node.Path(p.object, inContainer) }

func (p *pod) report(status corev1.PodStatus) error {
	return p.call(http.MethodPatch, "/status", map[string]corev1.PodStatus{"status": status})
}

// call acts on the pod, which may have been removed at any time.
func (p *pod) call(method, subresource string, body any) error {
	err := p.node.cluster.Admin.Do(p.node.ctx, method, Core(p.object.Namespace, "pods/"+p.object.Name+subresource), body, nil)
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}
