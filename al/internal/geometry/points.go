package geometry

import (
	"sync"

	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Points holds some rows of a table as one block for each view.
type Points [kernel.Relevant + 1]vec.Mat

// Len returns the number of rows.
func (p Points) Len() int { return p[kernel.Constant].Cols() }

// Width returns the number of values that a row takes up.
func (p Points) Width() (width int) {
	for _, block := range p {
		width += block.Rows()
	}
	return width
}

// Take returns a copy of the points at the given positions.
func (p Points) Take(at []int) Points {
	for v, block := range p {
		p[v] = vec.Take(block, at)
	}
	return p
}

// Range returns the points [lo, hi) without copying them.
func (p Points) Range(lo, hi int) Points {
	for v, block := range p {
		p[v] = block.Slice(0, block.Rows(), lo, hi)
	}
	return p
}

// Scaled returns the points with the view Relevant: each of Columns times its scale.
func (p Points) Scaled(scales []float64) Points {
	p[kernel.Relevant] = vec.New(len(scales), p.Len())
	for j, scale := range scales {
		vec.Affine(p[kernel.Relevant].Row(j), p[kernel.Columns].Row(j), scale, 0)
	}
	return p
}

var scratches = sync.Pool{New: func() any { return new(vec.Mat) }}

// Unweighted resizes dst and stores a term's values in it, as if its weight were 1.
func Unweighted(dst *vec.Mat, t kernel.Term, a, b Points) {
	dst.Resize(a.Len(), b.Len())
	if t.Length == 0 {
		vec.Mul(*dst, a[t.View].T(), b[t.View])
		return
	}
	vec.SqDist(*dst, a[t.View].T(), b[t.View])
	for i := range dst.Rows() {
		vec.Exp(dst.Row(i), dst.Row(i), -0.5/(t.Length*t.Length))
	}
}

// Gram returns the kernel's values, with a row for each of a and a column for
// each of b.
func Gram(k kernel.Sum, a, b Points) vec.Mat {
	gram, scratch := vec.New(a.Len(), b.Len()), scratches.Get().(*vec.Mat)
	defer scratches.Put(scratch)
	for _, t := range k {
		if t.Length == 0 {
			vec.MulAdd(gram, t.Weight, a[t.View].T(), b[t.View])
			continue
		}
		Unweighted(scratch, t, a, b)
		vec.Add(gram, t.Weight, *scratch)
	}
	return gram
}

// Diagonal returns the kernel's value between each point and itself.
func Diagonal(k kernel.Sum, p Points) []float64 {
	diagonal := make([]float64, p.Len())
	for _, t := range k {
		term := filled(p.Len(), 1)
		if t.Length == 0 {
			clear(term)
			vec.AddColumnDots(term, p[t.View], p[t.View])
		}
		vec.Axpy(diagonal, t.Weight, term)
	}
	return diagonal
}

// Expansion is the functions Σⱼ Alpha[c][j]·k(Basis[j], x), one for each c.
type Expansion struct {
	Kernel kernel.Sum
	Basis  Points
	Alpha  vec.Mat
	Slopes []vec.Mat // of the linear terms, which then cost nothing per basis row
}

// Expand returns the expansion with the given parts.
func Expand(k kernel.Sum, basis Points, alpha vec.Mat) Expansion {
	e := Expansion{k, basis, alpha, make([]vec.Mat, len(k))}
	for j, t := range k {
		if t.Length == 0 {
			e.Slopes[j] = vec.Product(alpha, basis[t.View].T())
		}
	}
	return e
}

// Evaluate stores the functions' values in dst, with a column for each point.
func (e Expansion) Evaluate(dst vec.Mat, p Points) {
	scratch := scratches.Get().(*vec.Mat)
	defer scratches.Put(scratch)
	for c := range dst.Rows() {
		clear(dst.Row(c))
	}
	for j, t := range e.Kernel {
		if t.Length == 0 {
			vec.MulAdd(dst, t.Weight, e.Slopes[j], p[t.View])
			continue
		}
		Unweighted(scratch, t, e.Basis, p)
		vec.MulAdd(dst, t.Weight, e.Alpha, *scratch)
	}
}
