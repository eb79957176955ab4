//go:build system && linux

package cluster

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"stategraph/internal/testkit/must"
)

type servicePort struct{ namespace, name, port string }

// Resolve turns the URL of a Service, as a pod in a namespace would write it, into one on loopback. Any other text
// comes back as it is.
func (n *Node) Resolve(namespace, text string) string {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" {
		return text
	}
	name, qualifier, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(u.Hostname(), ".cluster.local"), ".svc"), ".")
	service := servicePort{cmp.Or(qualifier, namespace), name, cmp.Or(u.Port(), "80")}
	if !slices.Contains(n.Namespaces, service.namespace) {
		return text
	}
	u.Host = n.proxy(service)
	return u.String()
}

// proxy returns an address that hands each connection to one of a Service's ready pods.
func (n *Node) proxy(service servicePort) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if address, found := n.services[service]; found {
		return address
	}
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	context.AfterFunc(n.ctx, func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go n.forward(client, service)
		}
	}()
	n.services[service] = listener.Addr().String()
	return n.services[service]
}

func (n *Node) forward(client net.Conn, service servicePort) {
	defer client.Close()
	endpoints := n.endpoints(service)
	if len(endpoints) == 0 {
		return
	}
	server, err := net.Dial("tcp", endpoints[rand.IntN(len(endpoints))])
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client) // Either side may hang up.
	}()
	_, _ = io.Copy(client, server)
}

func (n *Node) endpoints(wanted servicePort) (addresses []string) {
	service, err := Get[corev1.Service](n.ctx, n.cluster.Admin, Core(wanted.namespace, "services/"+wanted.name))
	n.check(err)
	pods, err := List[corev1.Pod](n.ctx, n.cluster.Admin, Core(wanted.namespace, "pods?labelSelector="+url.QueryEscape(labels.FormatLabels(service.Spec.Selector))))
	n.check(err)
	for _, port := range service.Spec.Ports {
		for _, p := range pods {
			if strconv.Itoa(int(port.Port)) == wanted.port && Serving(p) {
				addresses = append(addresses, n.track(p).address(port.TargetPort))
			}
		}
	}
	return addresses
}

// address is where a port of the pod's container listens, or "" if it declares none such.
func (p *pod) address(port intstr.IntOrString) string {
	for _, declared := range p.object.Spec.Containers[0].Ports {
		if port == intstr.FromString(declared.Name) || port == intstr.FromInt32(declared.ContainerPort) {
			address, _ := p.ports.Load(declared.ContainerPort)
			return address.(string)
		}
	}
	return ""
}
