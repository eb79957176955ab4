package graph

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
)

// Limits on what planners and appliers send.
const (
	// MaxProposal bounds the JSON of a proposal or a selection, and MaxDelivery that of a delivery.
	MaxProposal = 64 << 20
	MaxDelivery = tfstate.MaxSize + 16<<20

	maxParts = 100
	// maxNode keeps an address within what an index can hold.
	maxNode = 2000
	maxHash = 200
	// maxRemark bounds a text that is only shown. A longer one is cut.
	maxRemark = 4000
)

// checked returns a proposal with its lists in order, or refuses it.
func checked(p txn.Proposal) (txn.Proposal, error) {
	switch {
	case p.ID == uuid.Nil:
		return p, refusal.Invalid.Errorf("the plan has no id")
	case p.Digest == "" || !printable(p.Digest, maxHash):
		return p, refusal.Invalid.Errorf("the plan's digest must be text of 1 to %d bytes", maxHash)
	case len(p.Parts) == 0 || len(p.Parts) > maxParts:
		return p, refusal.Invalid.Errorf("a plan is for 1 to %d states, and this one names %d", maxParts, len(p.Parts))
	}
	// States are held in this order.
	p.Parts = slices.SortedFunc(slices.Values(p.Parts), func(a, b txn.Part) int { return bytes.Compare(a.State[:], b.State[:]) })
	for n := range p.Parts {
		if n > 0 && p.Parts[n].State == p.Parts[n-1].State {
			return p, refusal.Invalid.Errorf("the plan names the state %s twice", p.Parts[n].State)
		}
		var err error
		if p.Parts[n], err = checkedPart(p.Parts[n]); err != nil {
			return p, err
		}
	}
	return p, nil
}

func checkedPart(p txn.Part) (txn.Part, error) {
	if err := cmp.Or(checkAddresses(p.Slice.Scope), checkAddresses(p.Slice.Context), checkAddresses(p.Beside), checkAddresses(p.Later),
		checkNodes(p.Nodes), checkNodes(p.Confirmed), checkNodes(p.Read)); err != nil {
		return p, err
	}
	p.Slice = p.Slice.Sorted()
	p.Beside, p.Later = slices.DeleteFunc(sorted.Union(p.Beside), p.Slice.Writes), slices.DeleteFunc(sorted.Union(p.Later), p.Slice.Writes)
	for _, node := range p.Nodes {
		if !p.Slice.Writes(node.Address) {
			return p, refusal.Invalid.Errorf("the plan would record %s, which is not in its scope", diag.Quote(node.Address))
		}
	}
	for _, node := range p.Confirmed {
		if p.Slice.Writes(node.Address) {
			return p, refusal.Invalid.Errorf("the plan confirms %s, which is in its scope", diag.Quote(node.Address))
		}
	}
	for _, address := range p.Later {
		if kind := scope.KindOf(address); kind == scope.Resource || kind == scope.Module {
			return p, refusal.Invalid.Errorf("the plan leaves %s for later, but what holds infrastructure must be locked", diag.Quote(address))
		}
	}
	return p, nil
}

func checkNodes(nodes []scope.Node) error {
	seen := map[string]bool{}
	for _, node := range nodes {
		if err := cmp.Or(checkAddresses([]string{node.Address}), checkAddresses(node.Needs)); err != nil {
			return err
		} else if seen[node.Address] {
			return refusal.Invalid.Errorf("the plan lists %s twice", diag.Quote(node.Address))
		} else if !printable(node.Hash, maxHash) {
			return refusal.Invalid.Errorf("the hash of %s must be text of up to %d bytes", diag.Quote(node.Address), maxHash)
		}
		seen[node.Address] = true
	}
	return nil
}

func checkAddresses(addresses []string) error {
	for _, address := range addresses {
		if address == "" || !printable(address, maxNode) {
			return refusal.Invalid.Errorf("%s is not the address of a node, which is one line of 1 to %d bytes", diag.Quote(address), maxNode)
		}
	}
	return nil
}

func printable(text string, limit int) bool {
	return len(text) <= limit && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func addressesOf(nodes []scope.Node) []string {
	addresses := make([]string, len(nodes))
	for n, node := range nodes {
		addresses[n] = node.Address
	}
	return sorted.Union(addresses)
}
