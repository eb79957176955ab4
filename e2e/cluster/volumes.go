//go:build system && linux

package cluster

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const tokenMount = "/var/run/secrets/kubernetes.io/serviceaccount"

// mount writes a container's volumes under its root, and returns the variables that lead a program to them.
func (p *pod) mount(spec corev1.Container) (env []string, err error) {
	if err := os.MkdirAll(p.path("/"), 0o700); err != nil {
		return nil, err
	}
	for _, m := range spec.VolumeMounts {
		volumes := p.object.Spec.Volumes
		files, err := p.files(volumes[slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == m.Name })])
		if err != nil {
			return nil, err
		}
		if content, isFile := files[m.SubPath]; isFile {
			err = writeFiles(p.path("/"), map[string][]byte{m.MountPath: content})
		} else {
			err = errors.Join(os.MkdirAll(p.path(m.MountPath), 0o700), writeFiles(p.path(m.MountPath), files))
		}
		if err != nil {
			return nil, err
		}
		switch m.MountPath {
		case "/tmp":
			env = append(env, "TMPDIR="+p.path("/tmp"))
		case tokenMount: // A client reads a pod's token only from that very path.
			env = append(env, "KUBECONFIG="+p.path(tokenMount+"/kubeconfig"))
		}
	}
	return env, nil
}

func (p *pod) files(v corev1.Volume) (map[string][]byte, error) {
	switch {
	case v.EmptyDir != nil:
		return nil, nil
	case v.Secret != nil:
		data, err := p.secret(v.Secret.SecretName, v.Secret.Optional)
		return pick(data, v.Secret.Items), err
	case v.ConfigMap != nil:
		data, err := p.configMap(v.ConfigMap.Name, v.ConfigMap.Optional)
		return pick(data, v.ConfigMap.Items), err
	case v.Projected != nil:
		return p.project(v.Projected.Sources)
	}
	return nil, fmt.Errorf("%s: the stand-in has no volume of the kind of %s", p.object.Name, v.Name)
}

func (p *pod) project(sources []corev1.VolumeProjection) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, source := range sources {
		var data map[string][]byte
		var err error
		switch {
		case source.ServiceAccountToken != nil:
			account, err := p.node.cluster.Admin.As(p.node.ctx, p.object.Namespace, p.object.Spec.ServiceAccountName)
			return map[string][]byte{"kubeconfig": p.node.cluster.kubeconfig(account, p.object.Namespace)}, err
		case source.Secret != nil:
			data, err = p.secret(source.Secret.Name, source.Secret.Optional)
			data = pick(data, source.Secret.Items)
		case source.ConfigMap != nil:
			data, err = p.configMap(source.ConfigMap.Name, source.ConfigMap.Optional)
			data = pick(data, source.ConfigMap.Items)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(files, data)
	}
	return files, nil
}

func pick(data map[string][]byte, items []corev1.KeyToPath) map[string][]byte {
	if len(items) == 0 {
		return data
	}
	files := map[string][]byte{}
	for _, item := range items {
		if content, found := data[item.Key]; found {
			files[item.Path] = content
		}
	}
	return files
}

func (p *pod) secret(name string, optional *bool) (map[string][]byte, error) {
	secret, err := Get[corev1.Secret](p.node.ctx, p.node.cluster.Admin, Core(p.object.Namespace, "secrets/"+name))
	return secret.Data, unlessOptional(err, optional)
}

func (p *pod) configMap(name string, optional *bool) (map[string][]byte, error) {
	configMap, err := Get[corev1.ConfigMap](p.node.ctx, p.node.cluster.Admin, Core(p.object.Namespace, "configmaps/"+name))
	data := map[string][]byte{}
	for key, value := range configMap.Data {
		data[key] = []byte(value)
	}
	return data, unlessOptional(err, optional)
}

func unlessOptional(err error, optional *bool) error {
	if apierrors.IsNotFound(err) && optional != nil && *optional {
		return nil
	}
	return err
}
