// Package tfstate takes a state file apart and puts it together again, finds its dependencies and masks its secrets.
// It does no I/O.
//
// Every part keeps the JSON that it was written with, so fields that this package does not know, and numbers of any
// size, come back unchanged.
package tfstate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// The modes of a resource.
const (
	Managed = "managed"
	Data    = "data"
)

// File is a state in format 4.
type File struct {
	// JSON is the file with its outputs and resources emptied.
	JSON             string
	Lineage          string
	Serial           int64
	TerraformVersion string
	Outputs          []Output
	Resources        []Resource
}

// Output is an output of the root module.
type Output struct {
	Name      string
	JSON      string
	Sensitive bool
}

// Resource is one block within one instance of a module.
type Resource struct {
	// JSON is the resource with its instances emptied.
	JSON string
	// Module is empty for the root.
	Module, Mode, Type, Name, Provider string
	Instances                          []Instance

	address Address
}

// Instance is one object of a resource.
type Instance struct {
	JSON string
	// Key is the JSON of its count index or for_each key, or empty.
	Key string
	// Deposed is empty for the current object at an address.
	Deposed string
	Tainted bool
	// CreateBeforeDestroy is its own setting, or that of something that depends on it.
	CreateBeforeDestroy bool

	// Parts of JSON.
	attributes, marks, dependencies string
}

// Address names the resource as the engines do.
func (r *Resource) Address() string { return r.address.String() }

// Suffix is what the instance adds to its resource's address.
func (i *Instance) Suffix() string { return keySuffix(i.Key) }

// Encode writes the file as Terraform lays it out. It reads only the parts' JSON, and the outputs' names.
func (f *File) Encode() ([]byte, error) {
	compact := f.compact()
	// Indented, it could be too large to import again.
	if len(compact)*depth(compact) > MaxSize {
		return append(compact, '\n'), nil
	}
	var out bytes.Buffer
	if err := json.Indent(&out, compact, "", "  "); err != nil {
		return nil, err
	}
	return append(out.Bytes(), '\n'), nil
}

func (f *File) compact() []byte {
	return rewrite(nil, f.JSON, func(out []byte, key string, value gjson.Result) []byte {
		switch {
		case key == "outputs" && value.IsObject():
			return join(out, "{}", f.Outputs, func(out []byte, o *Output) []byte {
				return append(append(appendString(out, o.Name), ':'), o.JSON...)
			})
		case key == "resources" && value.IsArray():
			return join(out, "[]", f.Resources, appendResource)
		}
		return append(out, value.Raw...)
	})
}

func appendResource(out []byte, r *Resource) []byte {
	return rewrite(out, r.JSON, func(out []byte, key string, value gjson.Result) []byte {
		if key == "instances" && value.IsArray() {
			return join(out, "[]", r.Instances, func(out []byte, i *Instance) []byte { return append(out, i.JSON...) })
		}
		return append(out, value.Raw...)
	})
}

// Order is how a file's resources and instances stand, beside the order in which the engines write them. For each
// resource in theirs, it has its place in the file, and then those of its instances. It is nil if the two agree, so
// that a store need not number its rows, which one new resource would shift.
type Order []int

// Order returns what [Assemble] needs to put the file's parts back in their places.
func (f *File) Order() Order {
	var order Order
	places := ranking(f.Resources, compareResources)
	usual := slices.IsSorted(places)
	for _, place := range places {
		instances := ranking(f.Resources[place].Instances, compareInstances)
		usual = usual && slices.IsSorted(instances)
		order = append(append(order, place), instances...)
	}
	if usual {
		return nil
	}
	return order
}

// Assemble makes a file from the JSON of its parts, which may be listed in any order.
func Assemble(parts *File, order Order) (*File, error) {
	f, err := parse(string(parts.compact()))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(f.Outputs, func(a, b Output) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(f.Resources, compareResources)
	for _, r := range f.Resources {
		slices.SortFunc(r.Instances, compareInstances)
	}
	if order == nil {
		return f, nil
	}
	for _, r := range slices.Clone(f.Resources) {
		for n, instance := range slices.Clone(r.Instances) {
			r.Instances[order[1+n]] = instance
		}
		f.Resources[order[0]], order = r, order[1+len(r.Instances):]
	}
	return f, nil
}

// ranking lists the indices of items in sorted order.
func ranking[T any](items []T, compare func(a, b T) int) []int {
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return compare(items[a], items[b]) })
	return places
}

func compareResources(a, b Resource) int {
	return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Mode, b.Mode), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
}

// compareInstances puts no key before numbers, and numbers before strings.
func compareInstances(a, b Instance) int {
	x, y := gjson.Parse(a.Key), gjson.Parse(b.Key)
	return cmp.Or(cmp.Compare(x.Type, y.Type), cmp.Compare(x.Num, y.Num), cmp.Compare(x.Str, y.Str), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Deposed, b.Deposed))
}
