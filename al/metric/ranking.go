package metric

import (
	"math"
	"slices"
)

// ranking is the rows in falling order of their probability of one class. The
// class's own rows are the positives and the others the negatives. Only the
// positives' probabilities are worth trying as thresholds, so it has one cut for
// each of those, and the rankings of all classes together are no longer than the truth.
type ranking struct {
	cuts                 []cut
	positives, negatives float64
}

// cut counts the rows whose probability is at least a threshold.
type cut struct {
	threshold, next      float64 // next is the highest probability below it, or 0
	positives, negatives float64
	tied                 float64 // the negatives right at the threshold
}

func (c cut) flagged() float64   { return c.positives + c.negatives }
func (c cut) precision() float64 { return c.positives / c.flagged() }

// chance returns the precision of rows picked at random.
func (r ranking) chance() float64 { return r.positives / (r.positives + r.negatives) }

// rank returns the ranking of a class that occurs.
func rank(proba []float64, truth []int, class int) ranking {
	var own, others []float64
	for i, p := range proba {
		if truth[i] == class {
			own = append(own, p)
		}
	}
	slices.Sort(own)
	below := 0.0 // the negatives under every positive need no sorting
	for i, p := range proba {
		if p >= own[0] && truth[i] != class {
			others = append(others, p)
		} else if p > below && p < own[0] {
			below = p
		}
	}
	slices.Sort(others)

	r := ranking{positives: float64(len(own)), negatives: float64(len(proba) - len(own))}
	r.cuts = make([]cut, 0, len(own))
	var c cut
	for len(own) > 0 {
		c.threshold, c.tied = own[len(own)-1], 0
		for ; len(own) > 0 && own[len(own)-1] == c.threshold; own = own[:len(own)-1] {
			c.positives++
		}
		for ; len(others) > 0 && others[len(others)-1] >= c.threshold; others = others[:len(others)-1] {
			c.negatives++
			if others[len(others)-1] == c.threshold {
				c.tied++
			}
		}
		c.next = below
		for _, rest := range [][]float64{own, others} {
			if len(rest) > 0 {
				c.next = max(c.next, rest[len(rest)-1])
			}
		}
		r.cuts = append(r.cuts, c)
	}
	return r
}

// mean returns the mean over the positives of a function of each one's cut.
func (r ranking) mean(f func(cut) float64) float64 {
	var sum, before float64
	for _, c := range r.cuts {
		sum += (c.positives - before) * f(c)
		before = c.positives
	}
	return sum / r.positives
}

// outranked returns the share of the negatives below a cut, a tie counting as half.
func (r ranking) outranked(c cut) float64 { return 1 - (c.negatives-c.tied/2)/r.negatives }

func (r ranking) rocAUC() float64 {
	if r.negatives == 0 {
		return math.NaN()
	}
	return r.mean(r.outranked)
}

func (r ranking) averagePrecision() float64 { return r.mean(cut.precision) }
