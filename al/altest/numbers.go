package altest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/strategy"
)

// Regressor is like [Learner] for a numeric target, where each estimate must be finite
// and lie in its interval. From 60 labels of a noisy straight line, it must also reach an
// R² of 0.5, with 90% intervals that hold three quarters of the values. That goes for
// values that are tiny, far from 0, skewed or repeated too, and it must predict a constant exactly.
func Regressor(r learner.Regressor) error {
	failures := []error{keepsContract(r, numberScenes())}
	for _, target := range targets {
		failures = append(failures, attempt(name.Of(r), target.name, func() error { return learnsLine(r, target.of) }))
	}
	return errors.Join(failures...)
}

// NumberStrategy is like [Strategy] for a numeric target, where nil means [learner.GP].
func NumberStrategy(s strategy.Strategy, r learner.Regressor) error {
	if r == nil {
		r = learner.GP{}
	}
	return selectsSoundly(s, r, numberScenes())
}

// numberScenes are the scenes with a number in place of each class, so that one class is a constant.
func numberScenes() []scene {
	all := scenes()
	for i := range all {
		all[i].classes = 0
	}
	return all
}

var targets = []struct {
	name string
	of   func(line float64) float64
}{
	{"a straight line", func(v float64) float64 { return v }},
	{"tiny values", func(v float64) float64 { return 1e-12 * v }},
	{"values far from 0", func(v float64) float64 { return 1e9 + v }},
	{"skewed values", func(v float64) float64 { return math.Exp(v / 2) }},
	{"repeated values", math.Round},
	{"a constant", func(float64) float64 { return 0.1 }},
}

func learnsLine(r learner.Regressor, target func(float64) float64) error {
	rng, x, values := rand.New(rand.NewPCG(7, 8)), mat.NewDense(tableRows, 3, nil), make([]float64, tableRows)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for row := range values {
		values[row] = target(x.At(row, 0) + 0.2*rng.NormFloat64())
	}
	pool, err := learner.NewPool(x, 7)
	if err != nil {
		return err
	}
	_, estimates, err := fitted(r, learner.Sample{Pool: pool, Rows: index.UpTo(tableLabels), Numeric: true, Values: values[:tableLabels]}, x.Slice(tableLabels, tableRows, 0, 3))
	if err != nil {
		return err
	}
	outcomes, err := metric.FromEstimates(values[tableLabels:], estimates)
	if err != nil {
		return err
	}
	if r2, coverage := metric.R2.Of(outcomes), metric.Coverage.Of(outcomes); r2 < 0.5 || coverage < 0.75 {
		return fmt.Errorf("it has an R² of %.2f, and its intervals hold %s of the values", r2, name.Percent(coverage))
	}
	return nil
}
