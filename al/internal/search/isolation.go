package search

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/vec"
)

const neighbours = 24 // among a sample of up to vec.MostCentres rows

// isolation tells how far a row is from its neighbours. A rare class often lies where
// rows are few, and that holds for its clusters that have no label yet.
type isolation struct {
	sample []float32
	spans  []float64 // those of the sample, ascending
	degree int
}

// learnIsolation takes the first columns of a block for the sample.
func learnIsolation(block vec.Mat) isolation {
	block = block.Slice(0, block.Rows(), 0, min(block.Cols(), vec.MostCentres))
	s := isolation{sample: vec.Singles(block.T()), degree: min(block.Cols(), 1+neighbours)}
	s.spans = s.spansOf(block)
	slices.Sort(s.spans)
	return s
}

// spansOf sums each column's squared distances to its neighbours, but for the nearest, which may be itself.
func (s isolation) spansOf(block vec.Mat) []float64 {
	squares, spans := vec.New(s.degree, block.Cols()), make([]float64, block.Cols())
	vec.Nearest(squares, make([]int, s.degree*block.Cols()), s.sample, block)
	for rank := 1; rank < s.degree; rank++ {
		vec.Axpy(spans, 1, squares.Row(rank))
	}
	return spans
}

// of returns one row: the rank of each column's span in the sample, with mean 0 and variance 1.
func (s isolation) of(block vec.Mat) vec.Mat {
	ranks := s.spansOf(block)
	for i, span := range ranks {
		below, _ := slices.BinarySearch(s.spans, span)
		ranks[i] = math.Sqrt(12) * (float64(below)/float64(len(s.spans)) - 0.5)
	}
	return vec.Wrap(ranks, 1, len(ranks))
}
