package main

import (
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/strategy"
)

// campaign hides a table's labels. Its function answer gives n more, in batches of a size.
func campaign(t *data.Table, opts ...al.Option) (job *al.Campaign, answer func(n, batch int)) {
	job = al.NewCampaign(must(os.MkdirTemp(scratch, "job"))+"/job.labels", data.With(t, data.HideLabels()), opts...)
	return job, func(n, batch int) {
		for ; n > 0; n -= batch {
			for _, row := range must(job.Suggest(min(n, batch))).Rows {
				check(job.Label(row, t.Label(row)))
			}
		}
	}
}

// stopping asks for advice every 20 labels up to 400, or half the pool. If that is to stop, it
// goes on to twice the labels. The last 30% of the rows are the test set.
var stopping = experiment{
	header: []string{"stopped", "labels", "stopped, and twice the labels gain over 10%", "gain, or 0"},
	measure: func(t *data.Table, seed uint64) []float64 {
		rows, cut := index.UpTo(t.Len()), 7*t.Len()/10
		job, answer := campaign(t.Subset(rows[:cut]), al.Seed(seed))
		test := t.Subset(rows[cut:])
		rmse := func() float64 { return must(al.Evaluate(must(job.Predict(test)), test)).Regression.RMSE.Mean }
		labels := 0
		for labels+20 <= min(400, cut/2) {
			answer(20, 10)
			if labels += 20; labels >= 60 && must(job.Status()).Stop {
				before := rmse()
				answer(labels, 40)
				gain := 1 - rmse()/before
				return []float64{1, float64(labels), oneIf(gain > 0.1), gain}
			}
		}
		return []float64{0, float64(labels), 0, 0}
	},
}

// searching takes up to 100 labels in batches of 5, once in each direction. A hit is a row in the best hundredth.
var searching = experiment{
	header: []string{"labels to a hit", "at random", "found the best", "at random", "stopped", "stopped without a hit"},
	measure: func(t *data.Table, seed uint64) []float64 {
		const most = 100
		results := make([]float64, 6)
		for _, s := range []strategy.Improvement{{}, {Smallest: true}} {
			values := must(t.Numbers("label"))
			floats.Scale(s.Direction(), values)
			sorted := slices.Sorted(slices.Values(values))
			atLeast := func(v float64) (isOne func(row int) bool, rows float64) {
				return func(row int) bool { return values[row] >= v }, float64(len(sorted) - slices.Index(sorted, v))
			}
			isHit, hits := atLeast(sorted[len(sorted)-1-len(sorted)/100])
			isBest, bests := atLeast(sorted[len(sorted)-1])

			job, answer := campaign(t, al.Seed(seed), al.Using(al.Method{Strategy: s}))
			var best *al.Best
			stopped, early := false, false
			for range most / 10 {
				answer(10, 5)
				status := must(job.Status())
				if best = status.Best; status.Stop && !stopped {
					stopped, early = true, !slices.ContainsFunc(best.Rows, isHit)
				}
			}
			first := most
			if i := slices.IndexFunc(best.Rows, isHit); i >= 0 {
				first = i + 1
			}
			byChance, _ := randomSearch(float64(t.Len()), hits, most)
			_, lucky := randomSearch(float64(t.Len()), bests, most)
			floats.AddScaled(results, 0.5, []float64{float64(first), byChance, oneIf(slices.ContainsFunc(best.Rows, isBest)), lucky, oneIf(stopped), oneIf(early)})
		}
		return results
	},
}

// randomSearch returns the expected labels, up to a limit, until one of some rows is drawn, and the chance that one is.
func randomSearch(rows, sought float64, most int) (labels, chance float64) {
	missed := 1.0
	for n := range most {
		labels += missed
		missed *= max(0, 1-sought/(rows-float64(n)))
	}
	return labels, 1 - missed
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
