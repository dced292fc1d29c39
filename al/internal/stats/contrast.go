package stats

import (
	"iter"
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
	// Early is like Difference up to EarlyLabels, about a third of the labels, and
	// End is the difference at the last checkpoint.
	Early, End  report.Interval
	EarlyLabels float64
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
	differences := runs.Minus(baseline)
	third, _ := slices.BinarySearch(x, x[len(x)-1]/3)
	c := Contrast{
		Difference: Mean(differences.Averages(x)), End: Mean(differences.Last()),
		Early: Mean(differences.First(third + 1).Averages(x[:third+1])), EarlyLabels: x[third],
	}
	c.Level, c.Needs, c.BaselineNeeds = meet(x, runs, baseline)
	var saved []float64
	for repeats := range resamples(len(runs)) {
		_, needs, baselineNeeds := meet(x, runs.of(repeats), baseline.of(repeats))
		saved = append(saved, baselineNeeds-needs)
	}
	c.Saved = percentiles(c.BaselineNeeds-c.Needs, saved)
	return c
}

// resamples yields bootstrap samples of n repeats, the same on every call, or none if n is 1.
func resamples(n int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		const draws = 400
		rng, repeats := rand.New(rand.NewPCG(0, 0)), make([]int, n)
		for draw := 0; draw < draws && n > 1; draw++ {
			for i := range repeats {
				repeats[i] = rng.IntN(n)
			}
			if !yield(repeats) {
				return
			}
		}
	}
}

func (runs Runs) of(repeats []int) Runs {
	chosen := make(Runs, len(repeats))
	for i, r := range repeats {
		chosen[i] = runs[r]
	}
	return chosen
}

// percentiles returns an estimate with the middle 95% of its bootstrap draws,
// widened if need be to hold it. It sorts the draws. With none, the bounds are NaN.
func percentiles(estimate float64, draws []float64) report.Interval {
	if len(draws) == 0 {
		return report.Interval{Mean: estimate, Low: math.NaN(), High: math.NaN()}
	}
	slices.Sort(draws)
	low, high := stat.Quantile(0.025, stat.Empirical, draws, nil), stat.Quantile(0.975, stat.Empirical, draws, nil)
	return report.Interval{Mean: estimate, Low: min(low, estimate), High: max(high, estimate)}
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
