package geometry

import (
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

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
			for c := 0; t.Relevance != nil && c < alpha.Rows(); c++ {
				vec.Times(e.Slopes[j].Row(c), e.Slopes[j].Row(c), t.Relevance)
			}
		}
	}
	return e
}

// Evaluate stores the functions' values in dst, with a column for each point.
func (e Expansion) Evaluate(dst vec.Mat, p Points) {
	zero(dst)
	for j, t := range e.Kernel {
		switch {
		case t.View.Sparse():
			e.Words[t.Block].AddValues(dst, t.Weight, p.Sparse[t.Block])
		case t.Length == 0:
			vec.MulAdd(dst, t.Weight, e.Slopes[j], p.Dense[t.Block])
		default:
			rates := filled(p.Dense[t.Block].Rows(), 1)
			copy(rates, t.Relevance)
			vec.Affine(rates, rates, 0.5/(t.Length*t.Length), 0)
			vec.AddGaussians(dst, t.Weight, e.Alpha, e.Basis.Dense[t.Block], p.Dense[t.Block], rates)
		}
	}
}

// WithoutBasisWords returns the expansion without the words of its basis rows, which [Expansion.Evaluate] does not need.
func (e Expansion) WithoutBasisWords() Expansion {
	e.Basis.Sparse = nil
	return e
}
