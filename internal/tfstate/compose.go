package tfstate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Compose makes a file of other files' parts, in the engines' order. It has no check results, which the engines
// rebuild: those of a run on part of a state say nothing of the rest.
func Compose(lineage string, serial int64, terraformVersion string, outputs []Output, resources []Resource) *File {
	head := []byte(`{"version":4,`)
	if terraformVersion != "" {
		head = append(appendString(append(head, `"terraform_version":`...), terraformVersion), ',')
	}
	head = appendString(fmt.Appendf(head, `"serial":%d,"lineage":`, serial), lineage)
	return &File{
		JSON:    string(head) + `,"outputs":{},"resources":[],"check_results":null}`,
		Lineage: lineage, Serial: serial, TerraformVersion: terraformVersion,
		Outputs:   slices.SortedFunc(slices.Values(outputs), func(a, b Output) int { return cmp.Compare(a.Name, b.Name) }),
		Resources: slices.SortedFunc(slices.Values(resources), compareResources),
	}
}

// Equal reports whether two resources are written the same, with all their instances.
func (r *Resource) Equal(other *Resource) bool {
	return r.JSON == other.JSON && slices.EqualFunc(r.Instances, other.Instances, func(a, b Instance) bool { return a.JSON == b.JSON })
}

// Block is the resource's address without its modules' keys, as dependencies name it.
func (r *Resource) Block() string { return r.address.keyedTo(0) }

// Dependencies lists the blocks that the instance depends on.
func (i *Instance) Dependencies() []string {
	var blocks []string
	for _, block := range gjson.Parse(i.dependencies).ForEach {
		if block.Type == gjson.String {
			blocks = append(blocks, block.Str)
		}
	}
	return blocks
}

const createBeforeDestroy = "create_before_destroy"

// WithCreateBeforeDestroy returns the instance with that flag set or cleared.
func (i Instance) WithCreateBeforeDestroy(set bool) Instance {
	if i.CreateBeforeDestroy == set {
		return i
	}
	out := []byte{'{'}
	for key, value := range gjson.Parse(i.JSON).ForEach {
		if key.Str != createBeforeDestroy {
			out = fmt.Appendf(out, "%s:%s,", key.Raw, value.Raw)
		}
	}
	if set {
		out = fmt.Appendf(out, "%q:true,", createBeforeDestroy)
	}
	i.JSON, i.CreateBeforeDestroy = strings.TrimSuffix(string(out), ",")+"}", set
	return i
}
