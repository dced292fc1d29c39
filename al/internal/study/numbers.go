package study

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/metric"
)

// numberMetrics returns what a comparison on a numeric target measures, and what it judges by and why.
func numberMetrics(arms []Arm) (usual []metric.Metric, judge metric.Metric, reason string) {
	usual = []metric.Metric{metric.RMSE, metric.MAE, metric.R2, metric.Coverage}
	for _, direction := range []float64{1, -1} {
		if slices.ContainsFunc(arms, func(a Arm) bool { return a.Seeks() == direction }) {
			usual = append(usual, experiment.Best(direction))
		}
	}
	if direction := arms[0].Seeks(); direction != 0 {
		return usual, experiment.Best(direction), "Methods are judged by the best true value among the rows that they have labelled. Guessing is one row at random."
	}
	return usual, metric.RMSE, "Methods are judged by RMSE, the root of their mean squared error on the test rows."
}

// guessNumbers returns the outcomes of giving every test row the mean of the pool's values and their central 90%.
func guessNumbers(pool, truth []float64) (*metric.Outcomes, error) {
	sorted, mean := slices.Sorted(slices.Values(pool)), stat.Mean(pool, nil)
	lower, upper := stat.Quantile((1-response.Level)/2, stat.Empirical, sorted, nil), stat.Quantile((1+response.Level)/2, stat.Empirical, sorted, nil)
	return metric.FromEstimates(truth, mat.NewDense(len(truth), response.Parts, slices.Repeat([]float64{mean, min(lower, mean), max(upper, mean)}, len(truth))))
}

// recordBest measures what a search has found in some rows of a job. No rows stand for one at random.
func (s *study) recordBest(measures experiment.Measures, job *loop.Simulation, rows []int) {
	for _, m := range s.Metrics {
		switch {
		case !experiment.IsBest(m):
		case rows == nil:
			measures.Record(m.Name, stat.Mean(job.Truth, nil))
		case m.HigherIsBetter:
			measures.Record(m.Name, floats.Max(index.Take(job.Truth, rows)))
		default:
			measures.Record(m.Name, floats.Min(index.Take(job.Truth, rows)))
		}
	}
}
