package altest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/altest"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

func TestEveryLearner(t *testing.T) {
	for _, l := range []learner.Learner{
		learner.GP{}, learner.Forest{}, learner.Logistic{}, learner.Reweighted{}, learner.RBA{},
		learner.Logistic{Preset: learner.Paper}, learner.Reweighted{Preset: learner.Paper}, learner.RBA{Preset: learner.Paper},
	} {
		if err := altest.Learner(l); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryEstimator(t *testing.T) {
	for _, e := range []density.Estimator{
		density.KDE{}, density.ULSIF{}, density.ULSIF{Relative: 0.1}, density.KLIEP{}, density.Classifier{},
	} {
		if err := altest.Estimator(e); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryStrategy(t *testing.T) {
	check := func(s strategy.Strategy, l learner.Learner) {
		if err := altest.Strategy(s, l); err != nil {
			t.Errorf("on %v: %v", l, err)
		}
	}
	for _, s := range []strategy.Strategy{
		strategy.Random{}, strategy.Entropy{}, strategy.Margin{}, strategy.LeastConfidence{},
		strategy.Committee{}, strategy.ModelChange{}, strategy.ErrorReduction{}, strategy.InformationDensity{},
		strategy.BALD{}, strategy.EPIG{}, strategy.CoreSet{}, strategy.TypiClust{}, strategy.BADGE{},
		strategy.WarmStart{}, strategy.Subpool{},
	} {
		for _, l := range []learner.Learner{learner.GP{}, learner.Logistic{}, learner.RBA{}, frequencies{}} {
			check(s, l)
		}
	}
	check(strategy.Information{}, learner.GP{})
	check(strategy.DensityRatio{}, learner.RBA{})
	check(strategy.DensityRatio{}, learner.Reweighted{Preset: learner.Paper})
}

// frequencies is a learner as a user would write one, with no optional interface.
type frequencies struct{}

type constantLogits []float64

func (frequencies) Fit(s learner.Sample) (learner.Model, error) {
	logits := make(constantLogits, s.Classes)
	for _, class := range s.Labels {
		logits[class]++
	}
	return logits, nil
}

func (c constantLogits) Logits(x mat.Matrix) (*mat.Dense, error) {
	n, _ := x.Dims()
	z := mat.NewDense(n, len(c), nil)
	for i := range n {
		z.SetRow(i, c)
	}
	return z, nil
}

type learnerFunc func(learner.Sample) (learner.Model, error)

func (f learnerFunc) Fit(s learner.Sample) (learner.Model, error) { return f(s) }

type strategyFunc func(strategy.Query, int) ([]int, error)

func (f strategyFunc) Select(q strategy.Query, k int) ([]int, error) { return f(q, k) }

func TestFaultsAreFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for want, err := range map[string]error{
		"no labels: panic in": altest.Learner(learnerFunc(func(s learner.Sample) (learner.Model, error) {
			s.Labels = s.Labels[:1:1]
			return frequencies{}.Fit(s)
		})),
		"the order of the labels": altest.Learner(learnerFunc(func(s learner.Sample) (learner.Model, error) {
			s.Labels = s.Labels[:min(1, len(s.Labels))]
			return frequencies{}.Fit(s)
		})),
		"modified its inputs": altest.Learner(learnerFunc(func(s learner.Sample) (learner.Model, error) {
			s.Pool.Row(0)[0] = 99
			return frequencies{}.Fit(s)
		})),
		"guessing the commonest class": altest.Learner(learner.Logistic{Penalty: learner.Penalty{Rule: learner.PerLabel}, Base: learner.Uniform}),
		"distinct candidates were due": altest.Strategy(strategyFunc(func(_ strategy.Query, k int) ([]int, error) {
			return make([]int, k), nil
		}), nil),
		"one seed and one set of labels gave both": altest.Strategy(strategyFunc(func(q strategy.Query, k int) ([]int, error) {
			return q.Highest(k, func(int) float64 { return rng.Float64() })
		}), nil),
		"from 1 on average":   altest.Estimator(density.Func(func([]float64) float64 { return 2 })),
		"source density over": altest.Estimator(density.Func(func(x []float64) float64 { return 1 - max(-0.1, min(0.1, x[0])) })),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleLearner() {
	fmt.Println(altest.Learner(frequencies{}))
	// Output: <nil>
}
