package geometry

import (
	"slices"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Points holds some rows of a table in each view.
type Points struct {
	Dense  []vec.Mat         // by view up to Radius, and then those of each of the geometry's Topics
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
