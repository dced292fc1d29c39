package vec

import (
	"math"

	"github.com/querist-al/querist/al/internal/parallel"
)

// Moments returns each column's mean and standard deviation, dividing by the
// number of rows, of which x needs one. Offsets and outliers cost no accuracy,
// and a constant column gives exactly its value and 0. A column with a value
// that is not finite has a deviation that is not. It uses all cores.
func Moments(x Mat) (mean, sd []float64) {
	need(x.rows > 0 && x.flat())
	const share = 1 << 14
	parts := make([]spread, (x.rows+share-1)/share)
	parallel.Chunks(x.rows, share, func(lo, hi int) { parts[lo/share] = spreadOf(x.Range(lo, hi)) })
	all := parts[0]
	for _, part := range parts[1:] {
		all.merge(part)
	}
	for j, s := range all.squares {
		all.squares[j] = math.Sqrt(max(s, 0) / all.count)
	}
	return all.mean, all.squares
}

// spread is the column means of some rows, and their summed squared deviations.
type spread struct {
	count         float64
	mean, squares []float64
}

func newSpread(cols int) spread { return spread{0, make([]float64, cols), make([]float64, cols)} }

// spreadOf reads memory once: it makes its two passes over runs of rows that fit the cache.
func spreadOf(x Mat) spread {
	all, run, sums := newSpread(x.cols), newSpread(x.cols), make([]float64, x.cols)
	step := max(32, 2048/max(x.cols, 1))
	for lo := 0; lo < x.rows; lo += step {
		z := x.Range(lo, min(lo+step, x.rows))
		run.count = float64(z.rows)
		copy(run.mean, z.Row(0))
		for range 2 {
			kernel.deviations(sums, run.squares, run.mean, z.data, z.rowStep, z.rows)
			Axpy(run.mean, 1/run.count, sums)
		}
		all.merge(run)
	}
	return all
}

// merge is the update of Chan, Golub and LeVeque.
func (s *spread) merge(other spread) {
	weight := other.count / (s.count + other.count)
	for j, mean := range other.mean {
		delta := mean - s.mean[j]
		s.mean[j] += weight * delta
		s.squares[j] += other.squares[j] + s.count*weight*delta*delta
	}
	s.count += other.count
}
