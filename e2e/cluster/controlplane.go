//go:build system && linux

package cluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/util/cert"

	"stategraph/e2e/stage"
)

// Each controller that is left out shortens the start. Nothing here needs a Node object or collects pods that lack one.
var controllers = []string{
	"deployment-controller", "replicaset-controller", "statefulset-controller", "job-controller",
	"garbage-collector-controller", "serviceaccount-controller", "resourcequota-controller",
}

// Cluster is a running control plane.
type Cluster struct {
	// Admin may do anything.
	Admin API

	dir       string
	processes []*process
}

// Start starts a control plane, and returns once its controllers are at work.
func Start() (*Cluster, error) {
	dir, err := os.MkdirTemp("", "stategraph-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir}
	if err := c.start(); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

// Stop ends the control plane, and removes its files.
func (c *Cluster) Stop() error {
	for _, p := range slices.Backward(c.processes) {
		p.kill()
	}
	return os.RemoveAll(c.dir)
}

func (c *Cluster) start() (err error) {
	var etcd, peer, server string
	for _, address := range []*string{&etcd, &peer, &server} {
		if *address, err = stage.Address(); err != nil {
			return err
		}
	}
	if err := c.makeCredentials("https://" + server); err != nil {
		return err
	}
	if err := c.run("etcd", "--data-dir=etcd", "--listen-client-urls=http://"+etcd, "--advertise-client-urls=http://"+etcd,
		"--listen-peer-urls=http://"+peer, "--unsafe-no-fsync"); err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(server)
	if err := c.run("kube-apiserver", "--etcd-servers=http://"+etcd, "--bind-address="+host, "--advertise-address="+host, "--secure-port="+port,
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--enable-priority-and-fairness=false",
		"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens.csv",
		"--authorization-mode=RBAC", "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		"--service-account-issuer="+c.Admin.url, "--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key"); err != nil {
		return err
	}
	if err := c.await("/readyz"); err != nil {
		return err
	}
	if err := c.run("kube-controller-manager", "--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=200", "--kube-api-burst=400", "--controllers="+strings.Join(controllers, ",")); err != nil {
		return err
	}
	return c.await(Core("default", "serviceaccounts/default"))
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) makeCredentials(url string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	signer, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	der, err := x509.MarshalECPrivateKey(signer)
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	c.Admin = API{url: url, token: rand.Text(), client: &http.Client{Transport: transport}}
	return writeFiles(c.dir, map[string][]byte{
		"tls.crt": certificate, "tls.key": key,
		"accounts.key": pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}),
		"tokens.csv":   []byte(c.Admin.token + ",admin,1,system:masters\n"),
		"kubeconfig":   c.kubeconfig(c.Admin, "default"),
	})
}

func (c *Cluster) kubeconfig(user API, namespace string) []byte {
	return fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: %q}}]
`, user.url, c.path("tls.crt"), user.token, namespace)
}

func (c *Cluster) run(argv ...string) error {
	p, err := startProcess(c.path(argv[0]+".log"), c.dir, []string{"HOME=" + c.dir}, argv...)
	if err != nil {
		return fmt.Errorf("%w: run scripts/setup kubernetes, and put .tools/bin on PATH", err)
	}
	c.processes = append(c.processes, p)
	return nil
}

// await waits until a path can be read, unless a part of the control plane exits first.
func (c *Cluster) await(path string) error {
	return stage.Until(func(ctx context.Context) (bool, error) {
		for _, p := range c.processes {
			select {
			case <-p.exited:
				log, _ := os.ReadFile(c.path(p.cmd.Args[0] + ".log"))
				return false, fmt.Errorf("%s exited:\n%s", p.cmd.Args[0], log)
			default:
			}
		}
		return c.Admin.Do(ctx, http.MethodGet, path, nil, nil) == nil, nil
	})
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
