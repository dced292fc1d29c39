// Package outlier tells a column's extreme values and sentinels from its ordinary ones.
//
// It goes by empty stretches, not by quantiles. The ordinary range grows from the
// densest values for as long as the next are within reach, and the reach grows with
// the weight of the tails. So a long tail or a rare flag is left alone.
package outlier

import (
	"math"
	"slices"
)

// Distances are in spans: widths of the ordinary range.
const (
	leastReach  = 5
	ninesReach  = 2   // for 99, −999 and the like
	absurdReach = 1e4 // beyond which a value says nothing of its own size
)

// Fence is a column's ordinary range. Its fields are part of the model file's format.
type Fence struct {
	Low, High float64
	Reach     float64   // how far outside the range a value is taken as it is
	Sentinels []float64 // far values that were repeated
	Closed    bool      // if not, there were too few values or all were equal, and none is an outlier
}

// Apply returns v if it is ordinary or NaN. Otherwise it returns NaN for a sentinel or an
// absurd value, and the nearer end of the range for any other.
func (f *Fence) Apply(v float64) float64 {
	if !f.Closed || !(v < f.Low || v > f.High) {
		return v
	}
	beyond, span := max(f.Low-v, v-f.High), f.High-f.Low
	switch {
	case beyond > ninesReach*span && allNines(v), slices.Contains(f.Sentinels, v):
		return math.NaN()
	case beyond <= f.Reach:
		return v
	case beyond > absurdReach*span:
		return math.NaN()
	}
	return min(max(v, f.Low), f.High)
}

// Keeps reports whether Apply is sure to change no value from low to high.
func (f *Fence) Keeps(low, high float64) bool {
	margin := ninesReach * (f.High - f.Low)
	hides := func(end, limit float64) bool { return nextNines(limit) <= end }
	return !f.Closed || max(f.Low-low, high-f.High) <= f.Reach && !hides(high, f.High+margin) && !hides(-low, margin-f.Low) &&
		!slices.ContainsFunc(f.Sentinels, func(v float64) bool { return v >= low && v <= high })
}

// Around returns the fence of a range whose tails are not known to be heavy.
func Around(low, high float64) Fence {
	return Fence{Low: low, High: high, Reach: leastReach * (high - low), Closed: high > low}
}

// Join returns the fence within which the ordinary values of both lie.
func (f *Fence) Join(g Fence) Fence {
	return Fence{min(f.Low, g.Low), max(f.High, g.High), max(f.Reach, g.Reach), slices.Concat(f.Sentinels, g.Sentinels), f.Closed || g.Closed}
}

// allNines reports whether v is ±99, ±999, ±9999, ….
func allNines(v float64) bool { return v == math.Trunc(v) && nextNines(math.Abs(v)) == math.Abs(v) }

// nextNines returns the least of 99, 999, … that is at least v, or +Inf.
func nextNines(v float64) float64 {
	for power := 100.0; power <= 1e15; power *= 10 {
		if power-1 >= v {
			return power - 1
		}
	}
	return math.Inf(1)
}
