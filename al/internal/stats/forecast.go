package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/report"
)

// Forecast continues a learning curve past its last checkpoint B, as a + b·n^−Decay
// through its last point, with b fitted to the checkpoints from B/3 on, and a no
// lower than what all the labels reach.
type Forecast struct {
	Decay float64
	// Spread is the standard deviation of the log of the gain that comes over the
	// gain that is forecast: the error of the formula, which more repeats do not lessen.
	Spread float64
	// Horizon is how far it may look, as a multiple of B.
	Horizon float64
}

// BackTested is the forecast that al/bench/budget chooses and checks, on runs of at
// least ForecastLabels labels and ForecastRepeats repeats.
var BackTested = Forecast{Decay: 0.5, Spread: 0.6, Horizon: 3}

// The least that a forecast is made from.
const (
	ForecastLabels  = 30
	ForecastRepeats = 10
)

// Needs says how many labels a mean curve needs for a level, lower being better.
type Needs struct {
	// Limit is the most labels that it can speak of: the last checkpoint, or the
	// forecast's horizon if the curve is long enough and clearly still falling.
	Limit float64

	x         []float64
	decay     float64
	mean      trend
	resampled []trend
}

// trend is a mean curve, and what it would gain from endless labels.
type trend struct {
	y    []float64
	gain float64
}

// Needs prepares the answers for runs that were measured at x labels. All the labels
// reach floor, which is −Inf if that is not known.
func (f Forecast) Needs(x []float64, runs Runs, floor float64) Needs {
	budget := x[len(x)-1]
	from, _ := slices.BinarySearch(x, budget/3)
	var powers []float64
	for _, n := range x[from:] {
		powers = append(powers, math.Pow(n/budget, -f.Decay))
	}
	fit := func(runs Runs) trend {
		y := runs.Means()
		_, gain := stat.LinearRegression(powers, y[from:], nil, false)
		return trend{y, min(gain, y[len(y)-1]-floor)}
	}
	n, rng := Needs{Limit: budget, x: x, decay: f.Decay, mean: fit(runs)}, rand.New(rand.NewPCG(0, 1))
	var gains []float64
	for repeats := range resamples(len(runs)) {
		t := fit(runs.of(repeats))
		t.gain *= math.Exp(f.Spread * rng.NormFloat64())
		n.resampled, gains = append(n.resampled, t), append(gains, t.gain)
	}
	if budget >= ForecastLabels && len(runs) >= ForecastRepeats && percentiles(n.mean.gain, gains).Low > 0 {
		n.Limit *= f.Horizon
	}
	return n
}

// For returns the whole number of labels from which the mean stays at or below the
// target, with a percentile bootstrap interval. Each is +Inf if it is past the Limit.
func (n Needs) For(target float64) report.Interval {
	labels := func(t trend) float64 {
		need, reached := Reach(n.x, t.y, target)
		if last := len(n.x) - 1; !reached {
			left := 1 - (t.y[last]-target)/t.gain
			if need = n.x[last] * math.Pow(left, -1/n.decay); !(t.gain > 0 && left > 0 && need <= n.Limit) {
				return math.Inf(1)
			}
		}
		return math.Ceil(need)
	}
	draws := make([]float64, len(n.resampled))
	for i, t := range n.resampled {
		draws[i] = labels(t)
	}
	return percentiles(labels(n.mean), draws)
}
