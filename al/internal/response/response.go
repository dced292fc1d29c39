// Package response is what the learners of a numeric target share: its scale, and the
// width of a prediction interval.
package response

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/internal/vec"
)

// The rows of a block of estimates, and their number.
const (
	Mean = iota
	Lower
	Upper
	Parts
)

const (
	// Level is the share of values that a prediction interval is to hold.
	Level = 0.9
	// Z is the normal quantile for an interval of that level.
	Z = 1.6448536269514722
)

// Moments returns the mean and standard deviation of some values. Equal values show no
// spread, so theirs is their size, or 1, over the square of their number.
func Moments(values []float64) (mean, sd float64) {
	if len(values) == 0 {
		return 0, 1
	}
	if slices.Min(values) == slices.Max(values) {
		return values[0], cmp.Or(math.Abs(values[0]), 1) / float64(len(values)*len(values))
	}
	mean, sd = stat.PopMeanStdDev(values, nil)
	return mean, max(sd, 1e-150)
}

// Standardised returns (value − mean)/sd for each value.
func Standardised(values []float64, mean, sd float64) []float64 {
	z := make([]float64, len(values))
	for i, v := range values {
		z[i] = (v - mean) / sd
	}
	return z
}

// Fenced returns a copy of the values in which none lies over five times the width of
// the central four fifths beyond them. Where those are all equal, the values stay.
func Fenced(values []float64) []float64 {
	const reach = 5
	fenced := slices.Clone(values)
	if len(values) < 5 {
		return fenced
	}
	sorted, tail := slices.Sorted(slices.Values(values)), max(1, len(values)/10)
	low, high := sorted[tail], sorted[len(sorted)-1-tail]
	for i, v := range values {
		if low < high {
			fenced[i] = min(max(v, low-reach*(high-low)), high+reach*(high-low))
		}
	}
	return fenced
}

// Reach returns how many standard deviations an interval must extend either way,
// given held-out residuals in that unit. It is their conformal quantile, which few
// residuals do not settle, so it leans on Student's t until there are many.
func Reach(residuals []float64) float64 {
	const priorResiduals = 10
	n := float64(len(residuals))
	student := distuv.StudentsT{Sigma: 1, Nu: max(1, n-1)}.Quantile((1 + Level) / 2)
	if n == 0 {
		return student
	}
	sizes := make([]float64, len(residuals))
	for i, r := range residuals {
		sizes[i] = math.Abs(r)
	}
	slices.Sort(sizes)
	// The cap keeps one wrong label among the first few from setting the width.
	quantile := min(4*student, stat.Quantile(min(1, Level*(n+1)/n), stat.LinInterp, sizes, nil))
	return (n*quantile + priorResiduals*student) / (n + priorResiduals)
}

// Spread turns a block whose rows Mean and Lower hold standardised means and variances
// into estimates, with intervals of so many standard deviations either way.
func Spread(block vec.Mat, reach, mean, sd float64) {
	for i, m := range block.Row(Mean) {
		half := reach * math.Sqrt(max(0, block.At(Lower, i)))
		block.Row(Mean)[i], block.Row(Lower)[i], block.Row(Upper)[i] = mean+sd*m, mean+sd*(m-half), mean+sd*(m+half)
	}
}

// ScaledReach is like [Reach] for residuals whose deviations are known only up to a common factor.
func ScaledReach(residuals []float64) float64 {
	size := math.Sqrt(vec.Dot(residuals, residuals) / float64(len(residuals)))
	if !(size > 0) {
		return Reach(nil) / float64(1+len(residuals))
	}
	return size * Reach(Standardised(residuals, 0, size))
}

// Check returns an error unless there are valid estimates for so many rows.
func Check(estimates *mat.Dense, rows int) error {
	if estimates == nil {
		estimates = new(mat.Dense)
	}
	if n, parts := estimates.Dims(); n != rows || n > 0 && parts != Parts {
		return fmt.Errorf("there are %d×%d estimates for %d rows: each row needs a mean, a lower and an upper end", n, parts, rows)
	}
	for i := range rows {
		if e := estimates.RawRowView(i); !(e[Lower] <= e[Mean] && e[Mean] <= e[Upper] && vec.Finite(e[Upper]-e[Lower])) {
			return fmt.Errorf("row %d has the mean %g in the interval from %g to %g: all must be finite, and in order", i, e[Mean], e[Lower], e[Upper])
		}
	}
	return nil
}
