package binomial

import "gonum.org/v1/gonum/mathext"

// Total estimates a count from sampled rows that each stand for several. The zero
// value has no rows.
type Total struct{ sum, variance float64 }

// Add counts a row that was drawn with the chance 1/weight. One that was sure to
// be drawn adds no variance.
func (t *Total) Add(weight float64) {
	if t.sum += weight; weight > 1 {
		t.variance += weight * weight
	}
}

// AddUnseen allows for a row that the sample may just have missed.
func (t *Total) AddUnseen(weight float64) {
	if weight > 1 {
		t.Add(weight)
	}
}

// gamma returns the gamma distribution of the total's mean and variance.
func (t Total) gamma() (shape, scale float64) {
	const exact = 1e7 // a shape that leaves no spread to speak of
	shape = min(t.sum*t.sum/t.variance, exact)
	return shape, t.sum / shape
}

// WeightedLower returns the 2.5% quantile of S/(S + F), where S and F are gamma
// variables with the moments of the two totals, as in Fay and Feuer's interval for
// a weighted count. With equal weights, and one unseen row among the failures, it is
// the lower end of [Interval]. It is 0 if there is no success.
func WeightedLower(successes, failures Total) float64 {
	switch {
	case successes.sum == 0:
		return 0
	case failures.sum == 0 || successes.variance+failures.variance == 0:
		return successes.sum / (successes.sum + failures.sum)
	}
	a, scaleA := successes.gamma()
	b, scaleB := failures.gamma()
	q := mathext.InvRegIncBeta(a, b, 0.025)
	return q * scaleA / (q*scaleA + (1-q)*scaleB)
}
