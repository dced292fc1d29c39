package metric

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
)

// The metrics of a numeric target. They are NaN for classes, as those of classes are for numbers.
var (
	// RMSE is the root of the mean squared error, in the target's unit.
	RMSE = Metric{Name: "RMSE", Max: unbounded, Of: ofNumbers(func(n *numbers) float64 { return math.Sqrt(n.squaredError()) })}
	// MAE is the mean absolute error, in the target's unit.
	MAE = Metric{Name: "MAE", Max: unbounded, Of: ofNumbers(func(n *numbers) float64 { return floats.Norm(n.residuals, 1) / float64(len(n.truth)) })}
	// R2 is 1 less the squared error over the variance of the true values. Where those are all
	// equal, it is 1 if there is no error and otherwise 0.
	R2 = Metric{Name: "R²", HigherIsBetter: true, Min: -unbounded, Max: 1, Of: ofNumbers(func(n *numbers) float64 { return n.explained(n.squaredError()) })}
	// Coverage is the share of the true values that lie in their 90% intervals. Best is 0.9, and
	// not 1, so it should be read beside [Width], and judge no comparison.
	Coverage = Metric{Name: "Coverage", Unit: "share in their 90% intervals", HigherIsBetter: true, Percent: true,
		Of: ofNumbers(func(n *numbers) float64 { return n.covered() / float64(len(n.truth)) })}
	// Width is the mean width of the 90% intervals, in the target's unit.
	Width = Metric{Name: "Interval width", Max: unbounded, Of: ofNumbers((*numbers).width)}
)

// numbers is the outcomes of a numeric target.
type numbers struct {
	truth, residuals []float64 // the latter is the truth less the mean
	estimates        *mat.Dense
}

// FromEstimates returns the outcomes of a numeric target. The estimates have a row for
// each true value, with a mean and the lower and upper end of a 90% interval around it.
// A model without intervals gives the mean three times. They are copied.
func FromEstimates(truth []float64, estimates *mat.Dense) (*Outcomes, error) {
	if len(truth) == 0 {
		return nil, errors.New("there are no labelled rows to measure")
	}
	if err := response.Check(estimates, len(truth)); err != nil {
		return nil, err
	}
	n := &numbers{truth: slices.Clone(truth), estimates: mat.DenseCopyOf(estimates)}
	for i, v := range truth {
		if !vec.Finite(v) {
			return nil, fmt.Errorf("row %d has the true value %g, which is not finite", i, v)
		}
		n.residuals = append(n.residuals, v-estimates.At(i, response.Mean))
	}
	nan := math.NaN()
	return &Outcomes{numbers: n, truth: make([]int, len(truth)), wrong: []float64{nan}, loss: nan, entropy: nan}, nil
}

// Numeric reports whether the outcomes are of a numeric target. They then have
// [Outcomes.Value] and [Outcomes.Estimate], in place of the methods that speak of classes.
func (o *Outcomes) Numeric() bool { return o.numbers != nil }

// Value returns a row's true number.
func (o *Outcomes) Value(row int) float64 { return o.numbers.truth[row] }

// Estimate returns a row's predicted number, and the ends of its 90% interval.
func (o *Outcomes) Estimate(row int) (mean, lower, upper float64) { return o.numbers.estimate(row) }

func (n *numbers) estimate(row int) (mean, lower, upper float64) {
	e := n.estimates.RawRowView(row)
	return e[response.Mean], e[response.Lower], e[response.Upper]
}

func ofNumbers(measure func(*numbers) float64) func(*Outcomes) float64 {
	return func(o *Outcomes) float64 {
		if !o.Numeric() {
			return math.NaN()
		}
		return measure(o.numbers)
	}
}

func (n *numbers) squaredError() float64 {
	return vec.Dot(n.residuals, n.residuals) / float64(len(n.truth))
}

func (n *numbers) variance() float64 {
	if slices.Min(n.truth) == slices.Max(n.truth) {
		return 0
	}
	return stat.PopVariance(n.truth, nil)
}

// explained returns the R² of a mean squared error.
func (n *numbers) explained(squaredError float64) float64 {
	variance := n.variance()
	if variance == 0 && squaredError > 0 {
		return 0
	}
	return 1 - squaredError/max(variance, math.SmallestNonzeroFloat64)
}

func (n *numbers) inside(row int) bool {
	_, lower, upper := n.estimate(row)
	return lower <= n.truth[row] && n.truth[row] <= upper
}

func (n *numbers) covered() (rows float64) {
	for row := range n.truth {
		if n.inside(row) {
			rows++
		}
	}
	return rows
}

func (n *numbers) width() (mean float64) {
	for row := range n.truth {
		_, lower, upper := n.estimate(row)
		mean += (upper - lower) / float64(len(n.truth))
	}
	return mean
}
