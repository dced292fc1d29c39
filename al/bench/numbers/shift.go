package main

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/learner"
)

var shiftLearners = []learner.Learner{
	learner.Ridge{Strength: 1e-6}, learner.Ridge{}, learner.RBA{}, learner.RBA{Base: learner.Uniform}, learner.RBA{Ratio: density.Coverage{}}, learner.GP{},
}

// shifting cuts a table in halves along a feature: the one that is most correlated with the
// label for the first seed, then the second, and so on. Up to 200 rows of one half are labelled, and
// up to 500 of the other are the target. The RMSE and the width are in the table's standard deviations.
var shifting = experiment{
	header: []string{
		"least squares: coverage", "RMSE", "width", "ridge", "RMSE", "width", "RBA", "RMSE", "width",
		"RBA, uniform base", "RMSE", "width", "RBA, coverage", "RMSE", "width", "GP", "RMSE", "width",
	},
	measure: func(t *data.Table, seed uint64) (results []float64) {
		values, features := must(t.Numbers("label")), index.UpTo(len(t.Features()))
		strengths := make([]float64, len(features))
		for j := range features {
			if column := mat.Col(nil, j, t.Matrix()); len(slices.Compact(slices.Sorted(slices.Values(column)))) > 2 {
				strengths[j] = math.Abs(stat.Correlation(column, values, nil))
			}
		}
		slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
		rows, along := index.UpTo(t.Len()), mat.Col(nil, features[int(seed)%len(features)], t.Matrix())
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(along[a], along[b]) })
		if seed%2 == 1 {
			slices.Reverse(rows)
		}
		first := func(half []int, n int) *data.Table {
			return t.Subset(slices.Sorted(slices.Values(half))[:min(n, len(half))])
		}
		source, target, sd := first(rows[:len(rows)/2], 200), first(rows[len(rows)/2:], 500), stat.StdDev(values, nil)
		for _, l := range shiftLearners {
			e := must(al.Evaluate(must(al.Adapt(l, source, target)), target)).Regression
			results = append(results, e.Coverage.Mean, e.RMSE.Mean/sd, e.Width/sd)
		}
		return results
	},
}
