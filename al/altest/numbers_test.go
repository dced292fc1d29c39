package altest_test

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/altest"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

var regressors = []learner.Regressor{learner.GP{}, learner.Forest{}, learner.Ridge{}, learner.RBA{}}

func TestEveryRegressor(t *testing.T) {
	for _, r := range append(regressors, learner.GP{NoTrees: true}, learner.RBA{Base: learner.Uniform}) {
		if err := altest.Regressor(r); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryNumberStrategy(t *testing.T) {
	if err := altest.NumberStrategy(strategy.VarianceReduction{}, nil); err != nil {
		t.Error(err)
	}
	for _, s := range []strategy.Strategy{
		strategy.Variance{}, strategy.Committee{Members: 3}, strategy.Greedy{}, strategy.Improvement{}, strategy.Improvement{Smallest: true},
		strategy.Random{}, strategy.CoreSet{}, strategy.TypiClust{}, strategy.WarmStart{Strategy: strategy.Variance{}}, strategy.Subpool{Strategy: strategy.Greedy{}},
	} {
		for _, r := range regressors {
			if err := altest.NumberStrategy(s, r); err != nil {
				t.Errorf("on %v: %v", r, err)
			}
		}
	}
}

// firstLabel predicts whichever label it was given first.
type firstLabel struct {
	learner.NumbersOnly
	value float64
}

func (firstLabel) FitNumbers(s learner.Sample) (learner.NumberModel, error) {
	return firstLabel{value: append(slices.Clone(s.Values), 0)[0]}, nil
}

func (f firstLabel) Estimates(x mat.Matrix) (*mat.Dense, error) {
	n, _ := x.Dims()
	return mat.NewDense(n, 3, slices.Repeat([]float64{f.value}, 3*n)), nil
}

func TestFaultyNumberMethodsAreCaught(t *testing.T) {
	for words, err := range map[string]error{
		"the order of the labels": altest.Regressor(firstLabel{}),
		"it has an R² of":         altest.Regressor(firstLabel{}),
		"needs classes":           altest.NumberStrategy(strategy.Margin{}, nil),
		"needs numbers":           altest.Strategy(strategy.Variance{}, nil),
		"predicts numbers":        altest.Learner(learner.Ridge{}),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("the error %.200v does not say %q", err, words)
		}
	}
}
