package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/report"
)

// Averages returns each repeat's mean over the whole curve. Checkpoint j stands
// for the labels after x[j−1] up to x[j], so uneven checkpoints do not bias it.
func (runs Runs) Averages(x []float64) []float64 {
	widths := slices.Clone(x)
	for j := 1; j < len(x); j++ {
		widths[j] -= x[j-1]
	}
	averages := make([]float64, len(runs))
	for r, run := range runs {
		averages[r] = stat.Mean(run, widths)
	}
	return averages
}

// Contrast sets a method against its baseline on one measure, lower being better.
type Contrast struct {
	// Difference is method minus baseline, averaged along the curves and paired by repeat.
	Difference report.Interval
	// Level is the higher of the two final means, so both curves reach it.
	Level float64
	// Needs and BaselineNeeds are the labels from which each mean curve stays at or below Level.
	Needs, BaselineNeeds float64
	// Saved is BaselineNeeds − Needs, with a percentile bootstrap interval over the repeats.
	Saved report.Interval
}

// Contrasted compares runs with the baseline's runs on the same repeats, both
// measured at x labels. All values must be finite.
func Contrasted(x []float64, runs, baseline Runs) Contrast {
	c := Contrast{Difference: Paired(runs.Averages(x), baseline.Averages(x))}
	c.Level, c.Needs, c.BaselineNeeds = meet(x, runs, baseline)
	c.Saved = report.Interval{Mean: c.BaselineNeeds - c.Needs, Low: math.NaN(), High: math.NaN()}
	if len(runs) < 2 {
		return c
	}
	rng := rand.New(rand.NewPCG(0, 0))
	saved := make([]float64, 400)
	a, b := make(Runs, len(runs)), make(Runs, len(runs))
	for draw := range saved {
		for i := range a {
			r := rng.IntN(len(runs))
			a[i], b[i] = runs[r], baseline[r]
		}
		_, needs, baselineNeeds := meet(x, a, b)
		saved[draw] = baselineNeeds - needs
	}
	slices.Sort(saved)
	c.Saved.Low = stat.Quantile(0.025, stat.Empirical, saved, nil)
	c.Saved.High = stat.Quantile(0.975, stat.Empirical, saved, nil)
	return c
}

// meet returns the lowest level at which both mean curves end, and the whole
// number of labels that each needs for it.
func meet(x []float64, a, b Runs) (level, aNeeds, bNeeds float64) {
	ya, yb := a.Means(), b.Means()
	level = max(ya[len(x)-1], yb[len(x)-1])
	aNeeds, _ = Reach(x, ya, level)
	bNeeds, _ = Reach(x, yb, level)
	return level, math.Ceil(aNeeds), math.Ceil(bNeeds)
}
