package diagnose

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

const (
	jackknifeGroups = 10
	// A small table is shuffled up to maxShuffles times, until shuffledRows have been predicted.
	maxShuffles  = 5
	shuffledRows = 5000
)

// Permutation measures how much a metric worsens when one column is shuffled
// (Breiman, 2001).
type Permutation struct {
	Metric  metric.Metric
	Classes []string     // nil for numbers
	X       encoded.Rows // in random order
	Truth   []float64
	Widths  []int // how many adjacent features each column makes; they move together
	Predict func(x mat.Matrix) (proba *mat.Dense, err error)
}

// Run returns the metric, and each column's loss. Their intervals come from a
// jackknife over groups of rows, so they cover the luck of both rows and shuffles.
func (p Permutation) Run(title string) (intact report.Interval, losses []report.Interval, err error) {
	base, err := p.measure(p.X)
	if err != nil {
		return intact, nil, err
	}
	if math.IsNaN(base[0]) {
		advice := "or bring rows of each class"
		if len(p.Classes) == 0 {
			advice = "such as al.RMSE"
		}
		return intact, nil, fmt.Errorf("%s is not defined on these rows; choose another metric, %s", p.Metric.Name, advice)
	}
	starts := make([]int, len(p.Widths)+1)
	for j, width := range p.Widths {
		starts[j+1] = starts[j] + width
	}
	losses, err = progress.Repeat(context.Background(), title, len(p.Widths), func(_ context.Context, j int) (report.Interval, error) {
		return p.loss(base, starts[j], starts[j+1])
	})
	if err == nil && len(losses) < len(p.Widths) {
		err = errors.New("it was interrupted before every column was shuffled")
	}
	return stats.Jackknife(base[0], base[1:]).Clip(p.Metric.Limits()), losses, err
}

// loss returns how much worse than base the metric is with features lo to hi−1 shuffled.
func (p Permutation) loss(base []float64, lo, hi int) (report.Interval, error) {
	n, x := len(p.Truth), p.X.Take(index.UpTo(len(p.Truth)))
	shuffles, rng := max(1, min(maxShuffles, shuffledRows/n)), rand.New(rand.NewPCG(0, uint64(lo)))
	weight, losses := 1/float64(shuffles), make([]float64, len(base))
	if p.Metric.HigherIsBetter {
		weight = -weight
	}
	for range shuffles {
		x.Shuffle(encoded.Span{Lo: lo, Hi: hi}, p.X, rng.Perm(n))
		values, err := p.measure(x)
		if err != nil {
			return report.Interval{}, err
		}
		for g, v := range values {
			losses[g] += weight * (v - base[g])
		}
	}
	return stats.Jackknife(losses[0], losses[1:]), nil
}

// measure returns the metric on all rows, and then without each group in turn.
func (p Permutation) measure(x encoded.Rows) ([]float64, error) {
	proba, err := p.Predict(x.Matrix())
	if err != nil {
		return nil, err
	}
	n, groups := len(p.Truth), min(jackknifeGroups, len(p.Truth))
	var values []float64
	for without := -1; without < groups && (n > 1 || without < 0); without++ {
		outcomes, err := Outcomes(p.Classes, p.Truth, proba, slices.DeleteFunc(index.UpTo(n), func(i int) bool { return i%groups == without }))
		if err != nil {
			return nil, err
		}
		v, err := guard.Call(func() (float64, error) { return p.Metric.Of(outcomes), nil })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Metric.Name, err)
		}
		values = append(values, v)
	}
	return values, nil
}
