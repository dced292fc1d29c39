package geometry

import (
	"slices"

	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Kernel is a [kernel.Sum] as it applies to one table.
type Kernel []Term

// Term is a term on one block of [Points]: a sparse or a dense one, as its view is.
type Term struct {
	kernel.Term
	Block int
	// Source tells apart what may be of more or less use as a whole: 0 for the
	// ordinary columns, and then one for each of the geometry's Topics.
	Source int
	// Relevance has the square of each column's scale for the view Relevant, whose
	// block is that of Columns. The terms of a kernel share it.
	Relevance []float64
}

// TextSource is the [Term.Source] of the text, if there is any.
const TextSource = 1

// Sources returns one more than the largest [Term.Source].
func (g *Geometry) Sources() int { return 1 + len(g.Topics) }

// Kernel returns the terms of k for each part of the table that has their view. The
// parts share the weight equally.
func (g *Geometry) Kernel(k kernel.Sum) (terms Kernel) {
	sources := float64(len(g.Topics))
	if g.Table != nil && slices.ContainsFunc(k, func(t kernel.Term) bool { return kernel.Constant < t.View && t.View <= kernel.Relevant }) {
		sources++
	}
	relevance := filled(g.Widths()[kernel.Columns], 1)
	for _, t := range k {
		add := func(block, source int, share float64) {
			terms = append(terms, Term{Term: kernel.Term{View: t.View, Weight: t.Weight * share, Length: t.Length}, Block: block, Source: source})
		}
		switch {
		case t.View == kernel.Constant:
			add(int(t.View), 0, 1)
		case t.View.Sparse():
			for column, share := range g.Texts {
				add(2*column+int(t.View-kernel.Words), TextSource, share/sources)
			}
		case t.View >= kernel.Topics:
			for i := range g.Topics {
				share := 1 / sources
				if i > 0 || g.Texts == nil {
					share *= embeddingWeight
				}
				add(tableBlocks+i*topicBlocks+int(t.View-kernel.Topics), 1+i, share)
			}
		case g.Table == nil:
		case t.View == kernel.Relevant:
			add(int(kernel.Columns), 0, 1/sources)
			terms[len(terms)-1].Relevance = relevance
		default:
			add(int(t.View), 0, 1/sources)
		}
	}
	return terms
}

// Relevance returns that of the terms, or nil if none has one.
func (k Kernel) Relevance() []float64 {
	if at := slices.IndexFunc(k, func(t Term) bool { return t.Relevance != nil }); at >= 0 {
		return k[at].Relevance
	}
	return nil
}

// addProducts adds weight times the term's dot product of each of a with each of b.
func (t Term) addProducts(dst vec.Mat, weight float64, a, b Points) {
	if t.View.Sparse() {
		sparse.AddProducts(dst, weight, a.Sparse[t.Block], b.Sparse[t.Block])
		return
	}
	x := a.Dense[t.Block]
	if t.Relevance != nil { // a is the smaller
		weighted := vec.Borrow(x.Rows(), x.Cols())
		defer weighted.Release()
		for j, relevance := range t.Relevance {
			vec.Affine(weighted.Row(j), x.Row(j), relevance, 0)
		}
		x = *weighted
	}
	vec.MulAdd(dst, weight, x.T(), b.Dense[t.Block])
}

// squares returns the term's dot product of each point with itself.
func (t Term) squares(p Points) []float64 {
	if !t.View.Sparse() && t.Relevance == nil {
		return squares(p.Dense[t.Block])
	}
	sums := make([]float64, p.Len())
	if t.View.Sparse() {
		for i, v := range p.Sparse[t.Block] {
			sums[i] = v.Square()
		}
		return sums
	}
	x, weighted := p.Dense[t.Block], make([]float64, p.Len())
	for j, relevance := range t.Relevance {
		vec.Affine(weighted, x.Row(j), relevance, 0)
		vec.AddTimes(sums, weighted, x.Row(j))
	}
	return sums
}

// Unweighted resizes dst and stores a term's values in it, as if its weight were 1.
func Unweighted(dst *vec.Mat, t Term, a, b Points) {
	dst.Resize(a.Len(), b.Len())
	if t.Length == 0 {
		zero(*dst)
		t.addProducts(*dst, 1, a, b)
		return
	}
	// Views have lengths near 1, so −‖a − b‖²/2 loses nothing that matters as a·b − ‖a‖²/2 − ‖b‖²/2.
	across := t.squares(b)
	for i, square := range t.squares(a) {
		vec.Affine(dst.Row(i), across, -0.5, -0.5*square)
	}
	t.addProducts(*dst, 1, a, b)
	for i := range dst.Rows() {
		vec.Exp(dst.Row(i), dst.Row(i), 1/(t.Length*t.Length))
	}
}

// squares returns the squared length of each column.
func squares(block vec.Mat) []float64 {
	sums := make([]float64, block.Cols())
	vec.AddColumnDots(sums, block, block)
	return sums
}

func zero(m vec.Mat) {
	for i := range m.Rows() {
		clear(m.Row(i))
	}
}

// Gram returns the kernel's values, with a row for each of a and a column for
// each of b.
func Gram(k Kernel, a, b Points) vec.Mat {
	gram, scratch := vec.New(a.Len(), b.Len()), vec.Borrow(0, 0)
	defer scratch.Release()
	for _, t := range k {
		if t.Length == 0 {
			t.addProducts(gram, t.Weight, a, b)
			continue
		}
		Unweighted(scratch, t, a, b)
		vec.Add(gram, t.Weight, *scratch)
	}
	return gram
}

// Diagonal returns the kernel's value between each point and itself.
func Diagonal(k Kernel, p Points) []float64 {
	diagonal := make([]float64, p.Len())
	for _, t := range k {
		if t.Length == 0 {
			vec.Axpy(diagonal, t.Weight, t.squares(p))
		} else {
			vec.Affine(diagonal, diagonal, 1, t.Weight)
		}
	}
	return diagonal
}
