package outlier

import (
	"math"
	"slices"
)

// FewestValues is the least from which anything can be called an outlier.
const FewestValues = 10

const (
	outlierShare = 0.05 // more far values than this are a part of the column
	coreValues   = 32
)

// Summary is what a fence needs to know of a set of ordinary values.
type Summary struct {
	Low, High            float64
	Count                int
	total                float64 // times totalScale
	origin, sum, squares float64 // sums are of the values less the origin, so that an offset costs no digits
}

// totalScale is exact, and keeps a sum of huge values finite.
const totalScale = 0x1p-32

// Add takes in the values that are not NaN.
func (s *Summary) Add(values []float64) {
	for i := 0; s.Count == 0 && i < len(values); i++ {
		if v := values[i]; !math.IsNaN(v) {
			s.Low, s.High, s.origin = v, v, v
			break
		}
	}
	low, high, count, total, sum, squares := s.Low, s.High, s.Count, s.total, s.sum, s.squares
	for _, v := range values {
		if !(v >= low && v <= high) {
			if math.IsNaN(v) {
				continue
			}
			low, high = min(low, v), max(high, v)
		}
		d := v - s.origin
		count, total, sum, squares = count+1, total+v*totalScale, sum+d, squares+d*d
	}
	s.Low, s.High, s.Count, s.total, s.sum, s.squares = low, high, count, total, sum, squares
}

// Mean returns the mean, or 0 if there are no values.
func (s *Summary) Mean() float64 { return s.total / float64(max(1, s.Count)) / totalScale }

// Merge takes in the values of another summary.
func (s *Summary) Merge(other Summary) {
	if other.Count == 0 {
		return
	}
	if s.Count == 0 {
		*s = other
		return
	}
	move, n := other.origin-s.origin, float64(other.Count)
	s.Low, s.High, s.Count = min(s.Low, other.Low), max(s.High, other.High), s.Count+other.Count
	s.squares += other.squares + move*(2*other.sum+n*move)
	s.sum += other.sum + n*move
	s.total += other.total
}

// Fence returns the fence of the values. Its reach, in spans, is the greatest of 5,
// (span/sd)²/6 and 2·span/(the mean's distance from the nearer end). That is about 7
// for a thousand normal values, and hundreds for a long tail.
func (s *Summary) Fence() Fence {
	n, span := float64(s.Count), s.High-s.Low
	mean := s.sum / n
	spans := max(span*span/(s.squares/n-mean*mean)/6, 2*span/min(s.origin-s.Low+mean, s.High-s.origin-mean))
	if !(spans > leastReach) {
		spans = leastReach
	}
	return Fence{Low: s.Low, High: s.High, Reach: spans * span, Closed: s.Count >= FewestValues && span > 0}
}

// Learn returns the fence of some finite values, which it does not modify.
func Learn(values []float64) Fence {
	var ordinary Summary
	distinct := someDistinct(values)
	if len(values) < FewestValues || len(distinct) < 2 {
		ordinary.Add(values)
		return ordinary.Fence()
	}
	for rest, f := slices.Clone(values), core(distinct); ; {
		taken := 0
		for i, v := range rest {
			if f.Apply(v) == v {
				rest[i], rest[taken] = rest[taken], v
				taken++
			}
		}
		ordinary.Add(rest[:taken])
		rest, f = rest[taken:], ordinary.Fence()
		if f.Closed = true; len(rest) == 0 || taken == 0 && f.settle(values, rest, len(distinct) >= FewestValues) {
			return f
		}
	}
}

// settle reports whether the values out of reach are few enough to be outliers, apart
// from sentinels. If they are not, it widens the range to take in half of them. Only
// in a varied column does repeating make a far value a sentinel.
func (f *Fence) settle(values, far []float64, varied bool) bool {
	far = slices.DeleteFunc(slices.Clone(far), allNines)
	if len(far) == 0 {
		return true
	}
	slices.Sort(far)
	// The ends are not counted, or the zeros of a sparse column would outvote the rest.
	inner := count(values, func(v float64) bool { return v > f.Low && v < f.High })
	middle, others := far[len(far)/2], len(far)
	var sentinels []float64
	if repeats := count(far, func(v float64) bool { return v == middle }); varied && repeats > 2 && repeats < inner {
		sentinels, others = []float64{middle}, others-repeats
	}
	if float64(others) > max(2, outlierShare*float64(inner)) {
		f.Low, f.High = min(f.Low, middle), max(f.High, middle)
		return false
	}
	f.Sentinels = sentinels
	return true
}

func count(values []float64, test func(float64) bool) (n int) {
	for _, v := range values {
		if test(v) {
			n++
		}
	}
	return n
}

// someDistinct returns a spread of the distinct values, other than 99 and the like.
func someDistinct(values []float64) []float64 {
	const scatter = 2_147_483_647 // a prime above any number of rows
	distinct := make([]float64, 0, coreValues)
	n := len(values)
	for i, at, step := 0, 0, scatter%max(n, 1); i < n && len(distinct) < coreValues; i++ {
		if v := values[at]; !slices.Contains(distinct, v) && !allNines(v) {
			distinct = append(distinct, v)
		}
		if at += step; at >= n {
			at -= n
		}
	}
	return distinct
}

// core returns a fence with no reach around the densest half of two or more distinct values.
func core(distinct []float64) Fence {
	slices.Sort(distinct)
	half, first := max(1, (len(distinct)-1)/2), 0
	for i := range distinct[half:] {
		if distinct[i+half]-distinct[i] < distinct[first+half]-distinct[first] {
			first = i
		}
	}
	return Fence{Low: distinct[first], High: distinct[first+half], Closed: true}
}
