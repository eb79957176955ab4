// Package kube makes the few calls to Kubernetes that running Jobs needs.
//
// It uses client-go's REST client with a scheme of two groups. The typed clients would link every group of the API
// into a binary that is also a command-line tool.
package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// callTime bounds each call. Admission webhooks may take ten seconds each.
const callTime = 30 * time.Second

// Client works in one namespace. It is safe for concurrent use.
type Client struct {
	Namespace   string
	batch, core *rest.RESTClient
	dryRun      bool
}

// Connect finds the cluster through KUBECONFIG, or else the pod's service account, and calls nothing. It does not read
// ~/.kube/config, which may name any cluster. An empty namespace is that of the credentials. warn is told what the
// cluster warns of, such as a pod that its Pod Security level will refuse.
func Connect(namespace string, warn func(string)) (*Client, error) {
	rules := &clientcmd.ClientConfigLoadingRules{Precedence: filepath.SplitList(os.Getenv(clientcmd.RecommendedConfigPathEnvVar))}
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no Kubernetes cluster is set: run the server in a pod that mounts its service account's token, or set KUBECONFIG to a file that exists")
	} else if err != nil {
		return nil, fmt.Errorf("read the credentials for Kubernetes: %w", err)
	}
	own, _, err := loader.Namespace()
	if err != nil {
		return nil, fmt.Errorf("find the namespace for Jobs: %w", err)
	}
	// The caps on Jobs bound the calls, and the default of five a second would slow a burst of runs.
	config.QPS, config.Timeout, config.UserAgent = -1, callTime, "stategraph"
	config.WarningHandler = warnings(warn)

	c := &Client{Namespace: cmp.Or(namespace, own)}
	if c.batch, err = groupClient(*config, "/apis", batch.SchemeGroupVersion, batch.AddToScheme); err != nil {
		return nil, err
	}
	c.core, err = groupClient(*config, "/api", core.SchemeGroupVersion, core.AddToScheme)
	return c, err
}

func groupClient(config rest.Config, path string, group schema.GroupVersion, register func(*runtime.Scheme) error) (*rest.RESTClient, error) {
	scheme := runtime.NewScheme()
	if err := register(scheme); err != nil {
		return nil, err
	}
	config.APIPath, config.GroupVersion, config.NegotiatedSerializer = path, &group, serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(&config)
	if err != nil {
		return nil, fmt.Errorf("set up the client for Kubernetes: %w", err)
	}
	return client, nil
}

type warnings func(string)

func (w warnings) HandleWarningHeader(_ int, _, text string) { w(text) }

// Rehearsal returns a client whose writes are judged and not made.
func (c Client) Rehearsal() *Client {
	c.dryRun = true
	return &c
}

func (c *Client) request(group *rest.RESTClient, verb, resource string) *rest.Request {
	r := group.Verb(verb).Namespace(c.Namespace).Resource(resource)
	if c.dryRun && verb != http.MethodGet {
		r.Param("dryRun", meta.DryRunAll)
	}
	return r
}

// CreateJob fills job in with what the cluster made of it.
func (c *Client) CreateJob(ctx context.Context, job *batch.Job) error {
	return c.request(c.batch, http.MethodPost, "jobs").Body(job).Do(ctx).Into(job)
}

// ResumeJob lets a suspended Job make its pod.
func (c *Client) ResumeJob(ctx context.Context, name string) error {
	return c.request(c.batch, http.MethodPatch, "jobs").Name(name).SetHeader("Content-Type", string(types.MergePatchType)).
		Body([]byte(`{"spec":{"suspend":false}}`)).Do(ctx).Error()
}

// DeleteJob also deletes what the Job owns, and its pod gets its grace period. A Job that is gone already is no error.
func (c *Client) DeleteJob(ctx context.Context, name string) error {
	err := c.request(c.batch, http.MethodDelete, "jobs").Name(name).Param("propagationPolicy", string(meta.DeletePropagationBackground)).Do(ctx).Error()
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// CreateSecret is all that is done with Secrets, so the server needs no right to read one.
func (c *Client) CreateSecret(ctx context.Context, secret *core.Secret) error {
	return c.request(c.core, http.MethodPost, "secrets").Body(secret).Do(ctx).Error()
}

// Jobs lists those that have all of some labels.
func (c *Client) Jobs(ctx context.Context, with labels.Set) ([]batch.Job, error) {
	var list batch.JobList
	err := c.request(c.batch, http.MethodGet, "jobs").Param("labelSelector", with.String()).Do(ctx).Into(&list)
	return list.Items, err
}

// Pods lists those that have all of some labels.
func (c *Client) Pods(ctx context.Context, with labels.Set) ([]core.Pod, error) {
	var list core.PodList
	err := c.request(c.core, http.MethodGet, "pods").Param("labelSelector", with.String()).Do(ctx).Into(&list)
	return list.Items, err
}

// LastWarning is the message of the latest warning about an object, or empty.
func (c *Client) LastWarning(ctx context.Context, about types.UID) (string, error) {
	var (
		list core.EventList
		last core.Event
	)
	selector := fields.Set{"involvedObject.uid": string(about), "type": core.EventTypeWarning}
	err := c.request(c.core, http.MethodGet, "events").Param("fieldSelector", selector.String()).Do(ctx).Into(&list)
	for _, event := range list.Items {
		if !event.LastTimestamp.Before(&last.LastTimestamp) {
			last = event
		}
	}
	return last.Message, err
}
