//go:build system && linux

package cluster

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stategraph/e2e/stage"
)

// container is a pod's command as this machine can run it.
type container struct{ argv, env []string }

func (p *pod) configure(spec corev1.Container, image Image) (c container, err error) {
	for _, port := range spec.Ports {
		address, err := stage.Address()
		if err != nil {
			return c, err
		}
		p.ports.Store(port.ContainerPort, address)
	}
	own, err := p.variables(spec)
	if err != nil {
		return c, err
	}
	if c.env, err = p.mount(spec); err != nil {
		return c, err
	}
	c.env = append(c.env, "PATH="+os.Getenv("PATH"), "HOSTNAME="+p.object.Name)
	c.env = append(c.env, image.Env...)
	for name, value := range own {
		c.env = append(c.env, name+"="+p.localize(spec, value))
	}

	if len(spec.Command) == 0 {
		c.argv = []string{image.Entrypoint}
	}
	for _, arg := range slices.Concat(spec.Command, spec.Args) {
		arg = expand(arg, own)
		if flag, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(flag, "-") {
			c.argv = append(c.argv, flag+"="+p.localize(spec, value))
		} else {
			c.argv = append(c.argv, p.localize(spec, arg))
		}
	}
	return c, nil
}

// localize turns a path on a volume, a port to listen on or a Service's URL into what stands for it on this machine.
func (p *pod) localize(spec corev1.Container, value string) string {
	for _, m := range spec.VolumeMounts {
		if strings.HasPrefix(value+"/", m.MountPath+"/") {
			return p.path(value)
		}
	}
	for _, port := range spec.Ports {
		if address, _ := p.ports.Load(port.ContainerPort); value == fmt.Sprintf(":%d", port.ContainerPort) {
			return address.(string)
		}
	}
	return p.node.Resolve(p.object.Namespace, value)
}

func (p *pod) variables(spec corev1.Container) (map[string]string, error) {
	variables := map[string]string{}
	for _, from := range spec.EnvFrom {
		var data map[string][]byte
		var err error
		if ref := from.SecretRef; ref != nil {
			data, err = p.secret(ref.Name, ref.Optional)
		} else {
			data, err = p.configMap(from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			variables[from.Prefix+key] = string(value)
		}
	}
	for _, v := range spec.Env {
		if v.ValueFrom == nil {
			variables[v.Name] = expand(v.Value, variables)
			continue
		}
		found, err := p.lookUp(v.Name, *v.ValueFrom)
		if err != nil {
			return nil, err
		}
		maps.Copy(variables, found)
	}
	return variables, nil
}

// lookUp returns the one variable that a source gives, or none if it is optional and missing.
func (p *pod) lookUp(name string, source corev1.EnvVarSource) (map[string]string, error) {
	var data map[string][]byte
	var key string
	var optional *bool
	var err error
	switch {
	case source.SecretKeyRef != nil:
		key, optional = source.SecretKeyRef.Key, source.SecretKeyRef.Optional
		data, err = p.secret(source.SecretKeyRef.Name, optional)
	case source.ConfigMapKeyRef != nil:
		key, optional = source.ConfigMapKeyRef.Key, source.ConfigMapKeyRef.Optional
		data, err = p.configMap(source.ConfigMapKeyRef.Name, optional)
	case source.FieldRef != nil:
		key = source.FieldRef.FieldPath
		data = map[string][]byte{
			"metadata.name": []byte(p.object.Name), "metadata.namespace": []byte(p.object.Namespace), "metadata.uid": []byte(p.object.UID),
			"spec.nodeName": []byte(nodeName), "spec.serviceAccountName": []byte(p.object.Spec.ServiceAccountName),
		}
	default:
		return nil, nil // A process here has no limits for a resourceFieldRef to tell of.
	}
	if value, found := data[key]; found {
		return map[string]string{name: string(value)}, nil
	}
	if err == nil && (optional == nil || !*optional) {
		err = fmt.Errorf("%s: the source of %s has no %s", p.object.Name, name, key)
	}
	return nil, err
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]+\)`)

// expand replaces $(NAME) where the variable is known, and $$ with $.
func expand(text string, variables map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, found := variables[match[2:len(match)-1]]; found {
			return value
		}
		return match
	})
}
