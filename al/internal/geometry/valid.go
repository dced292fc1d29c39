package geometry

import (
	"slices"

	"github.com/querist-al/querist/al/kernel"
)

// Widths holds the length of a row's vector in each view.
type Widths [kernel.Relevant + 1]int

// Widths returns the lengths of the views.
func (g *Geometry) Widths() Widths {
	return Widths{
		kernel.Constant: 1, kernel.Columns: len(g.Mean), kernel.Whitened: g.Whiten.Rows(),
		kernel.Clusters: len(g.Clusters.Mean), kernel.Graph: g.Graph.Coords.Cols(), kernel.Radius: 1,
		kernel.Relevant: len(g.Mean),
	}
}

// Valid reports whether the parts of a decoded geometry fit together.
func (g *Geometry) Valid() bool {
	w, nodes, groups := g.Widths(), len(g.Graph.Reach), 0
	columns, axes := w[kernel.Columns], w[kernel.Whitened]
	for _, m := range g.Mixtures {
		if groups += len(m.Offsets); len(m.Offsets) == 0 || !m.Weights.Is(len(m.Offsets), axes) {
			return false
		}
	}
	return min(columns, axes, nodes, groups, w[kernel.Graph]) > 0 && len(g.SD) == columns && len(g.Warps) == columns &&
		g.Whiten.Is(axes, columns) && groups == w[kernel.Clusters] && g.Graph.Nodes.Is(axes, nodes) && g.Graph.Coords.Rows() == nodes
}

// Valid reports whether a decoded expansion has so many functions, on views of these widths.
func (e *Expansion) Valid(functions int, w Widths) bool {
	n := e.Basis.Len()
	for view, block := range e.Basis {
		if !block.Is(w[view], n) {
			return false
		}
	}
	if e.Kernel == nil || len(e.Slopes) != len(e.Kernel) || slices.ContainsFunc(e.Kernel, func(t kernel.Term) bool { return t.View < 0 || int(t.View) >= len(w) }) {
		return false
	}
	for j, t := range e.Kernel {
		if t.Length == 0 && !e.Slopes[j].Is(functions, w[t.View]) {
			return false
		}
	}
	return e.Alpha.Is(functions, n)
}
