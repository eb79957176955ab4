//go:build system && linux

package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

// NodeOptions describe a [Node].
type NodeOptions struct {
	// Namespaces are those whose pods it runs. No other node may have them.
	Namespaces []string
	// Labels are what a nodeSelector can ask for. A pod that asks for more is unschedulable.
	Labels map[string]string
	// Images are those that can be pulled, by name without the tag.
	Images map[string]Image
}

// Image stands for a container image.
type Image struct {
	// Entrypoint is a program of this machine.
	Entrypoint string
	// Env is added as it is, so it can name this machine's files.
	Env []string
}

// Node runs the pods of one test, as a scheduler, a kubelet and a Service proxy would.
type Node struct {
	NodeOptions
	t       testing.TB
	ctx     context.Context
	cluster *Cluster
	dir     string
	running sync.WaitGroup

	mu       sync.Mutex
	pods     map[types.UID]*pod
	history  []corev1.Pod
	admits   func(corev1.Pod) bool
	services map[servicePort]string
}

// NewNode starts a node that lasts as long as the test. A test that fails shows the logs of its pods.
func (c *Cluster) NewNode(t testing.TB, opts NodeOptions) *Node {
	n := &Node{NodeOptions: opts, t: t, ctx: t.Context(), cluster: c, dir: t.TempDir(), pods: map[types.UID]*pod{}, services: map[servicePort]string{}}
	for _, namespace := range opts.Namespaces {
		n.running.Go(func() { n.check(n.watch(namespace)) })
	}
	t.Cleanup(func() {
		n.running.Wait()
		for _, p := range n.history {
			if t.Failed() {
				t.Logf("the log of %s/%s:\n%s", p.Namespace, p.Name, n.Log(p))
			}
		}
	})
	return n
}

// check fails the test for an error that is not just the test's end.
func (n *Node) check(err error) {
	if err != nil && n.ctx.Err() == nil {
		n.t.Errorf("the node: %v", err)
	}
}

func (n *Node) watch(namespace string) error {
	// Without a version, the watch waits for the server's cache to catch up, of which an old etcd does not tell it.
	body, err := n.cluster.Admin.open(n.ctx, http.MethodGet, Core(namespace, "pods?watch=true&resourceVersion=0"), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for events := json.NewDecoder(body); ; {
		var event struct {
			Type   watch.EventType
			Object json.RawMessage
		}
		if err := events.Decode(&event); err != nil {
			return err
		}
		var object corev1.Pod
		if event.Type == watch.Error || json.Unmarshal(event.Object, &object) != nil {
			return fmt.Errorf("watch the pods of %s: %s", namespace, event.Object)
		}
		p := n.track(object)
		if event.Type == watch.Deleted {
			p.terminate(0)
		} else if grace := object.DeletionGracePeriodSeconds; grace != nil {
			p.terminate(*grace)
		}
	}
}

// track returns the node's side of a pod, and starts it if it is new.
func (n *Node) track(object corev1.Pod) *pod {
	n.mu.Lock()
	defer n.mu.Unlock()
	p, known := n.pods[object.UID]
	if !known {
		p = newPod(n, object)
		n.pods[object.UID] = p
		n.history = append(n.history, object)
		n.running.Go(func() { n.check(p.live()) })
	}
	return p
}

// Seen returns every pod that there has been, oldest first, as it was created.
func (n *Node) Seen() []corev1.Pod {
	n.mu.Lock()
	defer n.mu.Unlock()
	return append([]corev1.Pod(nil), n.history...)
}

// Admit makes new pods wait until a rule lets them in, as on a slow node. With nil, none waits.
func (n *Node) Admit(rule func(corev1.Pod) bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.admits = rule
}

func (n *Node) admitted(object corev1.Pod) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.admits == nil || n.admits(object)
}

// Evict kills a running pod as a kubelet that is out of memory does.
func (n *Node) Evict(object corev1.Pod) { n.track(object).blows <- evicted }

// OOMKill kills a running pod as the kernel does when it passes its memory limit.
func (n *Node) OOMKill(object corev1.Pod) { n.track(object).blows <- oomKilled }

// Signalled reports whether a pod has had its SIGTERM.
func (n *Node) Signalled(object corev1.Pod) bool { return n.track(object).signalled.Load() }

// Env is the environment of a pod that has started. A program that is run with it stands for kubectl exec.
func (n *Node) Env(object corev1.Pod) []string { return *n.track(object).env.Load() }

// Log is what a pod has printed.
func (n *Node) Log(object corev1.Pod) string {
	log, _ := os.ReadFile(n.Path(object, logFile)) // It may not have started.
	return string(log)
}

// Path is where a file in a pod's container is on this machine.
func (n *Node) Path(object corev1.Pod, path string) string {
	return filepath.Join(n.dir, string(object.UID), path)
}
