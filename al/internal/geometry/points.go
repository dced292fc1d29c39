package geometry

import (
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Points holds some rows of a table in each view.
type Points struct {
	Dense  []vec.Mat         // by view up to Relevant, and then those of each of the geometry's Topics
	Sparse [][]sparse.Vector // the views Words and Phrases of each text column
}

// Len returns the number of rows.
func (p Points) Len() int { return p.Dense[kernel.Constant].Cols() }

// Size returns the number of values that they take up.
func (p Points) Size() (size int) {
	for _, block := range p.Dense {
		size += block.Rows() * block.Cols()
	}
	for _, v := range slices.Concat(p.Sparse...) {
		size += len(v)
	}
	return size
}

// mapped returns the points with each block changed.
func (p Points) mapped(dense func(vec.Mat) vec.Mat, words func([]sparse.Vector) []sparse.Vector) Points {
	p = Points{slices.Clone(p.Dense), slices.Clone(p.Sparse)}
	for v, block := range p.Dense {
		p.Dense[v] = dense(block)
	}
	for k, block := range p.Sparse {
		p.Sparse[k] = words(block)
	}
	return p
}

// Take returns a copy of the points at the given positions.
func (p Points) Take(at []int) Points {
	return p.mapped(
		func(block vec.Mat) vec.Mat { return vec.Take(block, at) },
		func(block []sparse.Vector) []sparse.Vector { return index.Take(block, at) })
}

// Range returns the points [lo, hi) without copying them.
func (p Points) Range(lo, hi int) Points {
	return p.mapped(
		func(block vec.Mat) vec.Mat { return block.Slice(0, block.Rows(), lo, hi) },
		func(block []sparse.Vector) []sparse.Vector { return block[lo:hi] })
}

// Scaled returns the points with the view Relevant: each of Columns times its scale.
func (p Points) Scaled(scales []float64) Points {
	p.Dense = slices.Clone(p.Dense)
	p.Dense[kernel.Relevant] = vec.Mat{}
	p.scale(&p.Dense[kernel.Relevant], scales)
	return p
}

// LendScaled is like [Points.Scaled], but the result lasts only for the call of use.
func (p Points) LendScaled(scales []float64, use func(Points)) {
	relevant := scratches.Get().(*vec.Mat)
	defer scratches.Put(relevant)
	p.scale(relevant, scales)
	p.Dense = slices.Clone(p.Dense)
	p.Dense[kernel.Relevant] = *relevant
	use(p)
}

func (p Points) scale(dst *vec.Mat, scales []float64) {
	dst.Resize(len(scales), p.Len())
	for j, scale := range scales {
		vec.Affine(dst.Row(j), p.Dense[kernel.Columns].Row(j), scale, 0)
	}
}

var scratches = sync.Pool{New: func() any { return new(vec.Mat) }}

// Unweighted resizes dst and stores a term's values in it, as if its weight were 1.
func Unweighted(dst *vec.Mat, t Term, a, b Points) {
	dst.Resize(a.Len(), b.Len())
	if t.Length == 0 {
		zero(*dst)
		addLinear(*dst, 1, t, a, b)
		return
	}
	// Views have lengths near 1, so −‖a − b‖²/2 loses nothing that matters as a·b − ‖a‖²/2 − ‖b‖²/2.
	x, y := a.Dense[t.Block], b.Dense[t.Block]
	across := squares(y)
	for i, square := range squares(x) {
		vec.Affine(dst.Row(i), across, -0.5, -0.5*square)
	}
	vec.MulAdd(*dst, 1, x.T(), y)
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

func addLinear(dst vec.Mat, weight float64, t Term, a, b Points) {
	if t.View.Sparse() {
		sparse.AddProducts(dst, weight, a.Sparse[t.Block], b.Sparse[t.Block])
		return
	}
	vec.MulAdd(dst, weight, a.Dense[t.Block].T(), b.Dense[t.Block])
}

func zero(m vec.Mat) {
	for i := range m.Rows() {
		clear(m.Row(i))
	}
}

// Gram returns the kernel's values, with a row for each of a and a column for
// each of b.
func Gram(k Kernel, a, b Points) vec.Mat {
	gram, scratch := vec.New(a.Len(), b.Len()), scratches.Get().(*vec.Mat)
	defer scratches.Put(scratch)
	for _, t := range k {
		if t.Length == 0 {
			addLinear(gram, t.Weight, t, a, b)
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
		term := filled(p.Len(), 1)
		if t.View.Sparse() {
			for i, v := range p.Sparse[t.Block] {
				term[i] = v.Square()
			}
		} else if t.Length == 0 {
			term = squares(p.Dense[t.Block])
		}
		vec.Axpy(diagonal, t.Weight, term)
	}
	return diagonal
}

// Expansion is the functions Σⱼ Alpha[c][j]·k(Basis[j], x), one for each c.
type Expansion struct {
	Kernel Kernel
	Basis  Points
	Alpha  vec.Mat
	Slopes []vec.Mat       // of the linear terms, which then cost nothing per basis row
	Words  []sparse.Linear // likewise, for each sparse block
}

// Expand returns the expansion with the given parts.
func Expand(k Kernel, basis Points, alpha vec.Mat) Expansion {
	e := Expansion{k, basis, alpha, make([]vec.Mat, len(k)), nil}
	for _, block := range basis.Sparse {
		e.Words = append(e.Words, sparse.Combine(alpha, block))
	}
	for j, t := range k {
		if t.Length == 0 && !t.View.Sparse() {
			e.Slopes[j] = vec.Product(alpha, basis.Dense[t.Block].T())
		}
	}
	return e
}

// Evaluate stores the functions' values in dst, with a column for each point.
func (e Expansion) Evaluate(dst vec.Mat, p Points) {
	scratch := scratches.Get().(*vec.Mat)
	defer scratches.Put(scratch)
	zero(dst)
	for j, t := range e.Kernel {
		switch {
		case t.View.Sparse():
			e.Words[t.Block].AddValues(dst, t.Weight, p.Sparse[t.Block])
		case t.Length == 0:
			vec.MulAdd(dst, t.Weight, e.Slopes[j], p.Dense[t.Block])
		default:
			Unweighted(scratch, t, e.Basis, p)
			vec.MulAdd(dst, t.Weight, e.Alpha, *scratch)
		}
	}
}

// WithoutBasisWords returns the expansion without the words of its basis rows, which [Expansion.Evaluate] does not need.
func (e Expansion) WithoutBasisWords() Expansion {
	e.Basis.Sparse = nil
	return e
}
