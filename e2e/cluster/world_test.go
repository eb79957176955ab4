//go:build system && linux

package cluster_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stategraph/e2e/cluster"
	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

var kube *cluster.Cluster

func TestMain(m *testing.M) {
	var err error
	if kube, err = cluster.Start(); err != nil {
		fmt.Fprintln(os.Stderr, "start the cluster:", err)
		os.Exit(1)
	}
	code := stage.Main(m)
	must.Do(kube.Stop())
	os.Exit(code)
}

const (
	release = "stategraph"
	chart   = "../../charts/stategraph"
	image   = "registry.example/stategraph"

	runLabel, kindLabel = "stategraph/run", "stategraph/kind"
)

// world is one release of the chart. Its servers and its workers each have a namespace that enforces "restricted".
type world struct {
	*testing.T
	servers, workers string
	// shell is the operator's, and keeps the gates.
	shell *stage.Shell
	forge *sandbox.Forge
	node  *cluster.Node
	key   string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{T: t, shell: &stage.Shell{T: t, Dir: t.TempDir(), Home: t.TempDir()}}
	w.servers, w.workers = w.namespace("servers-"), w.namespace("workers-")
	return w
}

func (w *world) namespace(prefix string) string {
	namespace := corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: prefix, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}}}
	w.do(http.MethodPost, "/api/v1/namespaces", namespace, &namespace)
	return namespace.Name
}

// helm installs or upgrades the release, with values over those that all tests share.
func (w *world) helm(verb, values string, flags ...string) {
	w.Helper()
	w.shell.Write("shared.yaml", fmt.Sprintf(`
image: {repository: %s}
publicURL: https://stategraph.example.com
masterKey: {name: stategraph}
database: {url: {name: stategraph}}
server: {replicas: 1, drainSeconds: 1}
workers: {namespace: %s}
log: {format: text}
`, image, w.workers))
	w.shell.Write("own.yaml", values)
	if w.forge != nil {
		flags = append(flags, "--set", "github.token.name=stategraph,github.webhookSecret.name=stategraph,github.apiURL="+w.forge.APIURL())
	}
	kube.Helm(w, append([]string{verb, release, chart, "--namespace", w.servers, "--values", w.shell.Path("shared.yaml"), "--values", w.shell.Path("own.yaml")}, flags...)...)
}

// install makes a forge, a database and a node, installs the release, and waits until its servers are ready.
func (w *world) install(values string) {
	w.Helper()
	w.forge = must.Get(sandbox.Start(sandbox.Options{Kind: sandbox.GitHub, Dir: w.TempDir()}))
	w.Cleanup(func() { w.forge.Close() })
	w.forge.AddUser("acme")
	w.secret(w.servers, "stategraph", map[string]string{
		"master-key": strings.Repeat("0", 63) + "1", "database-url": pgtest.URL(w),
		"github-token": w.forge.Token(), "github-webhook-secret": w.forge.WebhookSecret(),
	})
	w.node = kube.NewNode(w, cluster.NodeOptions{
		Namespaces: []string{w.servers, w.workers},
		Labels:     map[string]string{"network": "private"},
		Images: map[string]cluster.Image{
			image: {Entrypoint: stage.Binary(w), Env: []string{"STATEGRAPH_NO_DOWNLOADS=true", "GATES=" + w.shell.Home}},
		},
	})
	w.helm("install", values)
	w.rolledOut()
	w.forge.SetWebhookURL(w.url() + "/webhooks/github")
}

// url leads to the servers' Service.
func (w *world) url() string { return w.node.Resolve(w.servers, "http://"+release+":8080") }

// rolledOut waits until the only servers are ready ones of the latest revision.
func (w *world) rolledOut() {
	w.Helper()
	w.shell.Until("the servers have rolled out", func() bool {
		d := get[appsv1.Deployment](w, cluster.In("apps", w.servers, "deployments/"+release))
		want := *d.Spec.Replicas
		return d.Status.ObservedGeneration == d.Generation && d.Status.UpdatedReplicas == want && d.Status.ReadyReplicas == want &&
			len(w.pods(w.servers)) == int(want)
	})
}

// exec runs stategraph as in a server's pod.
func (w *world) exec(args ...string) string {
	w.Helper()
	return stage.Run(w, w.node.Env(w.pods(w.servers)[0]), 0, args...)
}

// query asks the graph with the CLI, and returns the rows as CSV. It gets its key as the chart's notes say.
func (w *world) query(sql string) []string {
	w.Helper()
	if w.key == "" {
		w.key = strings.TrimSpace(w.exec("admin", "reset-key", "--print"))
	}
	rows := w.shell.With("STATEGRAPH_API_BASE="+w.url()).As(w.key).SG("query", sql, "--format", "csv")
	return strings.Split(strings.TrimSpace(rows), "\n")[1:]
}

func (w *world) do(method, path string, in, out any) {
	w.Helper()
	if err := kube.Admin.Do(w.Context(), method, path, in, out); err != nil {
		w.Fatalf("%s %s: %v", method, path, err)
	}
}

// create makes an object from its YAML.
func (w *world) create(path, manifest string) {
	w.Helper()
	var object map[string]any
	must.Do(yaml.Unmarshal([]byte(manifest), &object))
	w.do(http.MethodPost, path, object, nil)
}

func (w *world) secret(namespace, name string, data map[string]string) {
	w.Helper()
	w.do(http.MethodPost, cluster.Core(namespace, "secrets"), corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: data}, nil)
}

func get[T any](w *world, path string) (object T) {
	w.Helper()
	w.do(http.MethodGet, path, nil, &object)
	return object
}

func list[T any](w *world, path string) []T {
	w.Helper()
	return get[struct{ Items []T }](w, path).Items
}

func (w *world) pods(namespace string) []corev1.Pod {
	return list[corev1.Pod](w, cluster.Core(namespace, "pods"))
}

func (w *world) jobs() []batchv1.Job {
	return list[batchv1.Job](w, cluster.In("batch", w.workers, "jobs"))
}

// runSecrets are those that a Job owns.
func (w *world) runSecrets() []corev1.Secret {
	return slices.DeleteFunc(list[corev1.Secret](w, cluster.Core(w.workers, "secrets")), func(s corev1.Secret) bool { return len(s.OwnerReferences) == 0 })
}

// started returns every pod that there has been for one kind of run, oldest first.
func (w *world) started(kind string) []corev1.Pod {
	return slices.DeleteFunc(w.node.Seen(), func(p corev1.Pod) bool { return p.Labels[kindLabel] != kind })
}

// pod waits for the nth pod of a kind of run, counting from 1.
func (w *world) pod(kind string, n int) corev1.Pod {
	w.Helper()
	w.shell.Until(fmt.Sprintf("there have been %d pods for a %s", n, kind), func() bool { return len(w.started(kind)) >= n })
	return w.started(kind)[n-1]
}

// logged waits until a pod has printed a text.
func (w *world) logged(p corev1.Pod, text string) {
	w.Helper()
	w.shell.Until(p.Name+" says "+text, func() bool { return strings.Contains(w.node.Log(p), text) })
}

// holdPods keeps the pods of runs from starting, but for those that it is given.
func (w *world) holdPods(but ...corev1.Pod) {
	w.node.Admit(func(p corev1.Pod) bool {
		return p.Labels[runLabel] == "" || slices.ContainsFunc(but, func(free corev1.Pod) bool { return free.UID == p.UID })
	})
}

func (w *world) tidy() {
	w.Helper()
	w.shell.Until("no Job, pod or Secret of a run is left", func() bool {
		return len(w.jobs())+len(w.pods(w.workers))+len(w.runSecrets()) == 0
	})
}
