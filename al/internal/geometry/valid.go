package geometry

import (
	"cmp"
	"slices"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Widths returns the length of a row's vector in each dense block of [Points].
func (g *Geometry) Widths() []int {
	w := make([]int, tableBlocks)
	w[kernel.Constant] = 1
	if t := g.Table; t != nil {
		w[kernel.Columns], w[kernel.Whitened] = len(t.Mean), t.Whiten.Rows()
		w[kernel.Clusters], w[kernel.Graph], w[kernel.Radius] = cmp.Or(t.Merge.Rows(), len(t.Clusters.Mean)), t.Graph.Coords.Cols(), 1
	}
	for _, t := range g.Topics {
		w = append(w, len(t.Mean), t.Axes.Rows(), min(broadTopics, t.Axes.Rows()), t.Graph.Coords.Cols())
	}
	return w
}

// Valid reports whether the parts of a decoded geometry fit together.
func (g *Geometry) Valid() bool {
	if g.Width <= 0 || g.Table != nil && !g.Table.valid(g.Width) ||
		slices.ContainsFunc(g.Topics, func(t *topics) bool { return t == nil || !t.valid(g.Width) }) {
		return false
	}
	return len(g.Texts) == 0 || len(g.Topics) > 0 && len(g.Texts) == len(g.Topics[0].Spans)
}

// spanned returns the number of columns in the spans, or −1 if they do not fit in a matrix of that width.
func spanned(width int, spans ...encoded.Span) (columns int) {
	for _, s := range spans {
		if columns += s.Hi - s.Lo; s.Lo < 0 || s.Hi <= s.Lo || s.Hi > width || columns > width {
			return -1
		}
	}
	return columns
}

func (g *table) valid(width int) bool {
	columns, axes, groups := len(g.Mean), g.Whiten.Rows(), 0
	for _, m := range g.Mixtures {
		if groups += len(m.Offsets); len(m.Offsets) == 0 || !m.Weights.Is(len(m.Offsets), axes) {
			return false
		}
	}
	return min(columns, axes, groups) > 0 && spanned(width, g.Spans...) == columns && len(g.SD) == columns && len(g.Warps) == columns &&
		g.Whiten.Is(axes, columns) && groups == len(g.Clusters.Mean) && (g.Merge.Rows() == 0 || g.Merge.Cols() == groups) && g.Graph.valid(axes)
}

func (t *topics) valid(width int) bool {
	return min(spanned(width, t.Spans...), t.Axes.Rows()) > 0 && len(t.Weights) == len(t.Spans) &&
		t.Axes.Cols() == len(t.Mean) && t.Graph.valid([]int{len(t.Mean), t.Axes.Rows()}[t.linked()]) &&
		!slices.ContainsFunc(t.Spans, func(s encoded.Span) bool { return spanned(width, s) != len(t.Mean) })
}

func (g *graph) valid(width int) bool {
	nodes := len(g.Reach)
	return min(nodes, g.Coords.Cols(), g.Shape.Degree) > 0 && nodes <= vec.MostCentres && len(g.Nodes) == width*nodes && g.Coords.Rows() == nodes
}

// Valid reports whether a decoded expansion has so many functions, on the views of a valid geometry.
func (e *Expansion) Valid(functions int, g *Geometry) bool {
	w := g.Widths()
	if len(e.Basis.Dense) != len(w) || e.Kernel == nil || len(e.Slopes) != len(e.Kernel) || len(e.Words) != 2*len(g.Texts) {
		return false
	}
	n := e.Basis.Len()
	for view, block := range e.Basis.Dense {
		if !block.Is(w[view], n) {
			return false
		}
	}
	for j, t := range e.Kernel {
		switch {
		case t.Block < 0:
			return false
		case t.View.Sparse():
			if t.Length != 0 || t.Block >= len(e.Words) || !e.Words[t.Block].Valid(functions) {
				return false
			}
		case t.Block >= len(w) || t.Relevance != nil && len(t.Relevance) != w[t.Block] || t.Length == 0 && !e.Slopes[j].Is(functions, w[t.Block]):
			return false
		}
	}
	return e.Alpha.Is(functions, n)
}

// HasBasisWords reports whether a valid expansion also has sound words for its basis rows, as [Gram] needs.
func (e *Expansion) HasBasisWords() bool {
	negative := func(element sparse.Element) bool { return element.Index < 0 }
	return len(e.Basis.Sparse) == len(e.Words) && !slices.ContainsFunc(e.Basis.Sparse, func(block []sparse.Vector) bool {
		return len(block) != e.Basis.Len() || slices.ContainsFunc(slices.Concat(block...), negative)
	})
}
