package al

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
)

// The metrics that every comparison on a numeric target measures, with [metric.Coverage].
var (
	RMSE = metric.RMSE
	MAE  = metric.MAE
	R2   = metric.R2
)

// The best true value among the rows labelled so far. A comparison measures the one that a
// [strategy.Seeker] among its methods seeks. They have no function Of, as they read no prediction.
var (
	LargestFound  = experiment.Largest
	SmallestFound = experiment.Smallest
)

// numberMethods are a plan's default for a numeric target.
func numberMethods() []Method {
	return []Method{{}, {Learner: learner.Forest{}}, {Learner: learner.Ridge{}}}
}

var errFindNumbers = errors.New("a search by Find is for a class, and these labels are numbers; use strategy.Improvement{} to find the largest")

// numberMetrics returns what a comparison on a numeric target measures, and what it judges by and why.
func numberMetrics(arms []arm) (usual []Metric, judge Metric, reason string) {
	usual = []Metric{RMSE, MAE, R2, metric.Coverage}
	for _, direction := range []float64{1, -1} {
		if slices.ContainsFunc(arms, func(a arm) bool { return a.Seeks() == direction }) {
			usual = append(usual, experiment.Best(direction))
		}
	}
	if direction := arms[0].Seeks(); direction != 0 {
		return usual, experiment.Best(direction), "Methods are judged by the best true value among the rows that they have labelled. Guessing is one row at random."
	}
	return usual, RMSE, "Methods are judged by RMSE, the root of their mean squared error on the test rows."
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
