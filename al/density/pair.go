package density

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
)

// pair is a source and a target sample in random order, with a column for each point.
type pair struct {
	source, target vec.Mat
	radius         float64 // the root mean square distance of all points from their mean
}

// draw returns at most k rows of x in a random order, and fewer if x is very wide.
func draw(x vec.Mat, k int) vec.Mat {
	order := index.UpTo(min(x.Rows(), fitRows))
	rows := index.Sample(x.Rows(), min(k, max(tuneRows, 1<<21/x.Cols())))
	if len(order) == x.Rows() {
		// Sorting first makes the result independent of the order of the rows.
		slices.SortFunc(order, func(a, b int) int { return slices.Compare(x.Row(a), x.Row(b)) })
		for i, row := range rows {
			rows[i] = order[row]
		}
	}
	drawn := vec.New(len(rows), x.Cols())
	for i, row := range rows {
		copy(drawn.Row(i), x.Row(row))
	}
	return drawn
}

// newPair returns the coordinates of two samples on the given axes.
func newPair(axes *pca.Projection, source, target vec.Mat) pair {
	s := spaceOf(axes)
	return pair{s.points(source, nil), s.points(target, nil), math.Sqrt(floats.Sum(axes.Variances))}
}

// head returns at most the first n points of each sample.
func (p pair) head(n int) pair {
	first := func(u vec.Mat) vec.Mat { return columns(u, 0, min(n, u.Cols())) }
	return pair{first(p.source), first(p.target), p.radius}
}

// fewest returns the size of the smaller sample.
func (p pair) fewest() int { return min(p.source.Cols(), p.target.Cols()) }

// split holds out one of k parts of each sample.
func (p pair) split(part, k int) (kept, held pair) {
	cut := func(u vec.Mat) (kept, held vec.Mat) {
		lo, hi := u.Cols()*part/k, u.Cols()*(part+1)/k
		return join(columns(u, 0, lo), columns(u, hi, u.Cols())), columns(u, lo, hi)
	}
	kept, held = p, p
	kept.source, held.source = cut(p.source)
	kept.target, held.target = cut(p.target)
	return kept, held
}
