// Package cluster tests the chart and the Job executor against a real Kubernetes control plane on loopback: etcd, the
// API server with its admission and RBAC, and the controllers. It needs Linux, and `scripts/setup helm kubernetes`.
//
// There is no container engine. A [Node] stands in for the scheduler, the kubelet and the Service proxy, and runs each
// pod's command as a local process. So the tests say nothing of the image, nor of what a pod's security context,
// resource limits and network policies do once the API server has accepted them.
package cluster
