package study

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
)

// Error hides a class where the classes are this uneven.
const (
	dominantShare = 0.75 // of the rows, in one class
	rareShare     = 0.5  // of an even share
	fewestRare    = 5    // rows; fewer are strays, which should not change the metric
)

// fewestTested is the rows of a class that each part must expect, for a uniform split to do.
const fewestTested = 10

// classShares returns the share of the labels that each class has.
func classShares(known leak.Labels) []float64 {
	shares := make([]float64, len(known.Names))
	for _, class := range known.Classes {
		shares[class]++
	}
	floats.Scale(1/float64(len(known.Classes)), shares)
	return shares
}

// rareClass returns the smallest class that counts, and whether error would hide it.
func rareClass(shares []float64, rows int) (rarest int, uneven bool) {
	rarest = floats.MaxIdx(shares)
	dominated, classes := shares[rarest] > dominantShare, floats.Count(func(share float64) bool { return share > 0 }, shares)
	for class, share := range shares {
		if share > 0 && share < shares[rarest] && (dominated || math.Round(share*float64(rows)) >= fewestRare) {
			rarest = class
		}
	}
	return rarest, dominated || shares[rarest] < rareShare/float64(classes)
}

// fittingMetrics returns what every comparison on the table measures, which of those to judge by, and a sentence on why.
func (s *study) fittingMetrics(known leak.Labels) (usual []metric.Metric, judge metric.Metric, reason string) {
	if s.table.NumericTarget() {
		return numberMetrics(s.arms)
	}
	usual = []metric.Metric{metric.Error, metric.BalancedError, metric.LogLoss, metric.Entropy}
	rarest, uneven := rareClass(s.shares, len(known.Rows))
	if !uneven {
		return usual, metric.Error, "Methods are judged by error, the share of test rows that they get wrong."
	}
	return usual, metric.BalancedError, fmt.Sprintf("Methods are judged by balanced error, the mean of each class's error. Class %q has only %s of the rows, so plain error would hardly notice a model that never predicts it. The plan's Metric names another.",
		known.Names[rarest], name.FinePercent(s.shares[rarest]))
}

// fittingSplit returns the split for a table, and a note if rows must stay together.
func fittingSplit(known leak.Labels, testShare float64) (split.Splitter, string) {
	if column := known.GroupColumn(); column != "" {
		return split.ByGroup{Column: column}, fmt.Sprintf("%s, so models are tested on groups that they have not seen; Split: split.Random{} in the plan mixes them.", known.Repeats(column))
	}
	if known.Table.NumericTarget() {
		return split.Random{}, ""
	}
	shares := classShares(known)
	smallerPart := min(testShare, 1-testShare) * float64(len(known.Rows))
	if _, uneven := rareClass(shares, len(known.Rows)); uneven || slices.ContainsFunc(shares, func(share float64) bool { return share > 0 && share*smallerPart < fewestTested }) {
		return split.Stratified{}, ""
	}
	return split.Random{}, ""
}

// guess returns the outcomes of giving every test row the classes' shares as its probabilities.
func (s *study) guess(job *loop.Simulation, truth []float64) (*metric.Outcomes, error) {
	if s.table.NumericTarget() {
		return guessNumbers(job.Truth, truth)
	}
	return metric.FromProba(job.Classes, index.Whole(truth), mat.NewDense(len(truth), len(s.shares), slices.Repeat(s.shares, len(truth))))
}
