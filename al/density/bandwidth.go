package density

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
)

// likelihood scores kernel variances by the mean log density that a set of
// centres gives to a set of points.
type likelihood struct {
	excess vec.Mat // a centre's squared distance to a point, less the nearest centre's
	least  float64 // the mean over the points of that nearest squared distance
	dims   float64
}

// sqDistances returns a row for each column of centres and a column for each column of points.
func sqDistances(centres, points vec.Mat) vec.Mat {
	d := vec.New(centres.Cols(), points.Cols())
	vec.SqDist(d, centres.T(), points)
	return d
}

// newLikelihood takes over the squared distances from centres, in rows, to points.
func newLikelihood(distances vec.Mat, dims int) likelihood {
	least := slices.Clone(distances.Row(0))
	for c := range distances.Rows() {
		for i, d := range distances.Row(c) {
			if d < least[i] {
				least[i] = d
			}
		}
	}
	for c := range distances.Rows() {
		vec.Axpy(distances.Row(c), -1, least)
	}
	return likelihood{distances, floats.Sum(least) / float64(len(least)), float64(dims)}
}

// nearest returns the part of the score at t = 1/(2·variance) that is due to each point's nearest centre.
func (l likelihood) nearest(t float64) float64 { return l.dims/2*math.Log(t) - t*l.least }

// rest returns the remainder, the mean of ln Σ exp(−t·excess).
func (l likelihood) rest(t float64, sums, kernels []float64) float64 {
	clear(sums)
	for c := range l.excess.Rows() {
		vec.Exp(kernels, l.excess.Row(c), -t)
		vec.Axpy(sums, 1, kernels)
	}
	vec.Log(sums, sums)
	return floats.Sum(sums) / float64(len(sums))
}

// best returns the variance unit·2^(k/4), for k from lo to hi, with the highest
// score, and the smallest of those that tie.
//
// The costly part of the score is convex and falling in t, so the chords between
// its known values bound it from above. Always trying the highest bound finds the
// exact maximum after a handful of the candidates.
func (l likelihood) best(unit float64, lo, hi int) float64 {
	n := hi - lo + 1
	variance := func(i int) float64 { return unit * math.Exp2(float64(hi+1-i)/4) }
	// Entry 0 is t = 0, where every kernel is 1. The candidates follow by rising t.
	t, nearest, rest := make([]float64, n+1), make([]float64, n+1), make([]float64, n+1)
	for i := 1; i <= n; i++ {
		t[i] = 1 / (2 * variance(i))
		nearest[i] = l.nearest(t[i])
	}
	rest[0] = math.Log(float64(l.excess.Rows()))
	known := []int{0}
	sums, kernels := make([]float64, l.excess.Cols()), make([]float64, l.excess.Cols())
	for {
		top, highest := 1, math.Inf(-1)
		for k, left := range known {
			right, slope := n+1, 0.0
			if k+1 < len(known) {
				right = known[k+1]
				slope = (rest[right] - rest[left]) / (t[right] - t[left])
			}
			for i := max(left, 1); i < right; i++ {
				if bound := nearest[i] + rest[left] + slope*(t[i]-t[left]); bound >= highest {
					top, highest = i, bound
				}
			}
		}
		at, exact := slices.BinarySearch(known, top)
		if exact {
			return variance(top)
		}
		rest[top], known = l.rest(t[top], sums, kernels), slices.Insert(known, at, top)
	}
}

// selectBandwidth returns the bandwidth described at [KDE].
func selectBandwidth(x vec.Mat) float64 {
	const sampleRows, outlierShare = 1000, 0.01
	u := space{}.points(x, index.Sample(x.Rows(), sampleRows))
	n, d := u.Cols(), u.Rows()
	distances, least := sqDistances(u, u), make([]float64, n)
	for i := range n {
		// A row's copies are left out with it, or repeated values would drive h to 0.
		row := distances.Row(i)
		for j, v := range row {
			if v == 0 {
				row[j] = math.Inf(1)
			}
		}
		least[i] = slices.Min(row)
	}
	// A single outlier would otherwise widen every kernel until it was reached.
	limit := slices.Sorted(slices.Values(least))[n-1-int(outlierShare*float64(n))]
	if !vec.Finite(limit) {
		return 1
	}
	var kept []int
	for i, v := range least {
		if v <= limit {
			kept = append(kept, i)
		}
	}
	l := newLikelihood(space{}.points(distances, kept), d)
	// The score rises at least until the variance is least/dims.
	h := math.Sqrt(l.best(l.least/l.dims, 0, 160))
	return h * math.Pow(float64(n)/float64(x.Rows()), 1/float64(d+4))
}
