package diagram

import (
	"math"
	"slices"
)

// arc is an edge as it is laid out, from left to right.
type arc struct {
	Edge
	left, right int
}

// turned reports whether the edge closes a cycle, and so runs from right to left.
func (a arc) turned() bool { return a.From != a.left }

// orient turns the edges that close cycles. It also returns the nodes in an order that every arc follows.
func orient(n int, edges []Edge) (arcs []arc, sorted []int) {
	next, entered := make([][]int, n), make([]bool, n)
	for _, e := range edges {
		next[e.From], entered[e.To] = append(next[e.From], e.To), true
	}
	seen, place := make([]bool, n), make([]int, n)
	var visit func(int)
	visit = func(node int) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, to := range next[node] {
			visit(to)
		}
		place[node] = -len(sorted)
		sorted = append(sorted, node)
	}
	// Starting at the sources turns the edge that leads back into a cycle, rather than one along it.
	for node := range n {
		if !entered[node] {
			visit(node)
		}
	}
	for node := range n {
		visit(node)
	}
	slices.Reverse(sorted)

	for _, e := range edges {
		a := arc{Edge: e, left: e.From, right: e.To}
		if place[e.From] > place[e.To] {
			a.left, a.right = e.To, e.From
		}
		arcs = append(arcs, a)
	}
	return arcs, sorted
}

// assignColumns puts each node just after those that lead to it, or further right if that shortens more arcs than it
// lengthens.
func assignColumns(arcs []arc, sorted []int) []int {
	n := len(sorted)
	column, next, entering := make([]int, n), make([][]int, n), make([]int, n)
	for _, a := range arcs {
		next[a.left] = append(next[a.left], a.right)
		entering[a.right]++
	}
	for _, node := range sorted {
		for _, to := range next[node] {
			column[to] = max(column[to], column[node]+1)
		}
	}
	for _, node := range slices.Backward(sorted) {
		if len(next[node]) > entering[node] {
			column[node] = math.MaxInt
			for _, to := range next[node] {
				column[node] = min(column[node], column[to]-1)
			}
		}
	}
	return column
}

// parts groups the nodes that arcs join, the largest group first, and lists those that have no arc.
func parts(n int, arcs []arc) (joined [][]int, loose []int) {
	beside := make([][]int, n)
	for _, a := range arcs {
		beside[a.left], beside[a.right] = append(beside[a.left], a.right), append(beside[a.right], a.left)
	}
	seen := make([]bool, n)
	for first := range n {
		if beside[first] == nil {
			loose = append(loose, first)
		}
		if seen[first] || beside[first] == nil {
			continue
		}
		seen[first] = true
		members := []int{first}
		for i := 0; i < len(members); i++ {
			for _, other := range beside[members[i]] {
				if !seen[other] {
					seen[other], members = true, append(members, other)
				}
			}
		}
		slices.Sort(members)
		joined = append(joined, members)
	}
	slices.SortStableFunc(joined, func(a, b []int) int { return len(b) - len(a) })
	return joined, loose
}
