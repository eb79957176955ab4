// Package scope finds the part of a root module that a change can affect. It does no I/O.
//
// Package source turns a configuration into a [Graph]. The store keeps an [Outline] of what was last applied.
// [Choose] compares the two.
package scope

import "strings"

// Node is one block of a root module, or one input of it. A module call is one node, with all that is in it.
//
// Its address is that of the block without any key: aws_vpc.main, data.aws_ami.base, ephemeral.random_password.db,
// module.app, local.name, var.region, output.id, check.health, provider.aws or provider.aws.eu. A file is
// file("PATH"), a tree of them files("PATH") and a local module's directory source("PATH"), with paths from the root module.
type Node struct {
	Address string `json:"address"`
	// Hash ignores layout and comments. It is empty for a node that is not, or is not known to be, in a configuration.
	Hash string `json:"hash,omitempty"`
	// Needs lists the nodes that it depends on directly, in order. The two ends of a move need each other.
	Needs []string `json:"needs,omitempty"`
}

// Graph is a root module's configuration.
type Graph struct {
	Nodes map[string]Node
	// Pinned lists what the blocks that are never pruned refer to, so that every plan needs it.
	Pinned []string
	// Given holds the variables whose values come from flags or the environment, and so are in no diff.
	Given map[string]bool
	// Unproven holds the nodes that can change while their hashes stay, each with the reason. They are always seeds.
	Unproven map[string]string
	// Guards holds the outputs that have preconditions, which can stop a plan.
	Guards map[string]bool
	// Doubts says why edges may be missing. If there is any, only the whole state can be planned.
	Doubts []string
}

// Kind is a sort of node.
type Kind string

// The kinds of node. Most are also the first word of their addresses.
const (
	Resource  Kind = "resource"
	Data      Kind = "data"
	Ephemeral Kind = "ephemeral"
	Module    Kind = "module"
	Local     Kind = "local"
	Variable  Kind = "var"
	Output    Kind = "output"
	Check     Kind = "check"
	Provider  Kind = "provider"
	File      Kind = "file"
)

// KindOf tells a node's kind from its address.
func KindOf(address string) Kind {
	first, _, _ := strings.Cut(address, ".")
	if strings.Contains(first, "(") {
		return File
	}
	switch kind := Kind(first); kind {
	case Data, Ephemeral, Module, Local, Variable, Output, Check, Provider:
		return kind
	default:
		return Resource
	}
}

// Address names the node of a kind. A resource's or a data source's name is TYPE.NAME.
func (k Kind) Address(name string) string {
	// A resource's type may be a word such as "output".
	if k == Resource && KindOf(name) == Resource && !strings.HasPrefix(name, "resource.") {
		return name
	}
	return string(k) + "." + name
}

// NodeOf names the node that a resource of a state or a plan belongs to. module is empty for the root.
func NodeOf(module, mode, resourceType, name string) string {
	switch {
	case module != "":
		call := strings.TrimPrefix(module, "module.")
		if end := strings.IndexAny(call, ".["); end >= 0 {
			call = call[:end]
		}
		return Module.Address(call)
	case mode == "managed":
		return Resource.Address(resourceType + "." + name)
	default:
		return Kind(mode).Address(resourceType + "." + name)
	}
}

// NodeAt names the node that the resource or instance with an address belongs to.
func NodeAt(address string) string {
	if strings.HasPrefix(address, "module.") {
		return NodeOf(address, "", "", "")
	}
	block, _, _ := strings.Cut(address, "[")
	if strings.Count(block, ".") == 1 {
		return Resource.Address(block)
	}
	return block
}
