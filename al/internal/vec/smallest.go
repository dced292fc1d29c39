package vec

import "math"

// Smallest stores the least elements of x in values, in ascending order, and their
// positions in at. Ties go to the earlier position. NaN and +Inf are never
// chosen: if elements run out, the values left are +Inf, at position 0.
func Smallest(values []float64, at []int, x []float64) {
	need(len(values) == len(at) && len(at) > 0)
	const groups = 32
	if len(x) < 4*groups || len(at) > groups/2 {
		best := newRanking(values, at)
		best.offer(x, 0, 1, math.MaxFloat64)
		return
	}
	// With x folded into rows, the k least lie in the k columns with the least minima.
	work, whole := borrow(1, groups), len(x)/groups*groups
	defer work.release()
	minima := work.data[:groups]
	for j := range minima {
		minima[j] = math.Inf(1)
	}
	kernel.lower(minima, x, groups, whole/groups)
	newRanking(values, at).offer(minima, 0, 1, math.MaxFloat64)
	limit := min(values[len(values)-1], math.MaxFloat64)
	best := newRanking(values, at)
	for j, least := range minima {
		if least <= limit {
			limit = best.offer(x[:whole], j, groups, limit)
		}
	}
	best.offer(x, whole, 1, limit)
}

// ranking is the least elements so far, in order.
type ranking struct {
	values []float64
	at     []int
}

func newRanking(values []float64, at []int) ranking {
	for a := range values {
		values[a], at[a] = math.Inf(1), 0
	}
	return ranking{values, at}
}

// offer considers those of x[first], x[first+step], … that are at most limit, and
// returns the limit for later ones.
func (r ranking) offer(x []float64, first, step int, limit float64) float64 {
	values, at, last := r.values, r.at, len(r.at)-1
	for i := first; i < len(x); i += step {
		v := x[i]
		if !(v <= limit) || v == values[last] && i > at[last] {
			continue
		}
		a := last
		for ; a > 0 && (values[a-1] > v || values[a-1] == v && at[a-1] > i); a-- {
			values[a], at[a] = values[a-1], at[a-1]
		}
		values[a], at[a] = v, i
		limit = min(limit, values[last])
	}
	return limit
}
