package altest

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// Learner returns nil if l keeps the contract of [learner.Learner]. Its models
// must give valid probabilities for every row and class. Within 1e-6 these must
// not depend on the order of the labels, on earlier or later fits, or on which
// other rows are predicted. One seed must give one result exactly, and inputs must stay as they were.
//
// It must also cope with everyday tables, as a table's encoder presents them. Where
// the classes are uneven, its error may exceed that of guessing the commonest by
// five points at most. Outliers, sentinels, informative missing values and later
// dates may add ten points at most to its error on the same table without them.
func Learner(l learner.Learner) error {
	return errors.Join(keepsContract(l, scenes()), copesWithTables(l))
}

func keepsContract(l learner.Learner, scenes []scene) error {
	return inEveryScene(scenes, name.Of(l), func(s scene) error {
		sample, x := s.sample(), mat.DenseCopyOf(s.x)
		model, want, err := fitted(l, sample, x)
		if err != nil {
			return err
		}
		if _, classes := want.Dims(); classes != s.classes && !sample.Numeric {
			return fmt.Errorf("it gave %d logits a row for %d classes", classes, s.classes)
		}
		if _, again, err := fitted(l, s.sample(), x); err != nil || !mat.Equal(again, want) {
			return errors.Join(errors.New("the same seed gave another model"), err)
		}

		reversed := s.sample()
		slices.Reverse(reversed.Rows)
		slices.Reverse(reversed.Labels)
		slices.Reverse(reversed.Values)
		resumed := s.sample()
		for _, other := range []learner.Sample{earlier(resumed), earlier(sample)} {
			if _, _, err := fitted(l, other, x); err != nil {
				return err
			}
		}
		for cause, other := range map[string]learner.Sample{"the order of the labels": reversed, "an earlier fit": resumed} {
			if _, got, err := fitted(l, other, x); err != nil || !mat.EqualApprox(got, want, tolerance) {
				return errors.Join(errors.New("the model depends on "+cause), err)
			}
		}
		if !mat.Equal(x, s.x) {
			return errors.New("the model modified the rows that it was given")
		}
		return errors.Join(consistent(model, sample.Pool, want), s.unchanged(sample))
	})
}

const tolerance = 1e-6

// fitted returns a sample's model, and its probabilities or estimates for the rows of x.
func fitted(l learner.Learner, s learner.Sample, x mat.Matrix) (learner.Model, *mat.Dense, error) {
	model, err := loop.Fit(new(strategy.NewQuery(l, s, nil)))
	if err != nil {
		return nil, nil, err
	}
	p, err := loop.Outputs(model, x)
	return model, p, err
}

// consistent checks that the model still gives want for the last row of its
// pool, when asked about that row alone in each way that it offers.
func consistent(model learner.Model, pool *learner.Pool, want *mat.Dense) error {
	n, classes := want.Dims()
	ways := []learner.Model{model}
	if m, ok := model.(pooled.Model); ok {
		logits := make([]float64, classes)
		if err := m.BlockLogits(vec.Wrap(logits, classes, 1), pool, []int{n - 1}); err != nil {
			return err
		}
		ways = append(ways, fixed(logits))
	}
	for i, way := range ways {
		got, err := loop.Outputs(way, pool.Gather([]int{n - 1}))
		if err != nil || !mat.EqualApprox(got, want.RowView(n-1).T(), tolerance) {
			return errors.Join(errors.New([]string{
				"a row's predictions depend on the other rows or on a later fit",
				"the model embeds one of the library's, whose logits strategies would use in place of its own; hold that in a named field",
			}[i]), err)
		}
	}
	return nil
}

// fixed is a model of one row.
type fixed []float64

func (f fixed) Logits(mat.Matrix) (*mat.Dense, error) { return mat.NewDense(1, len(f), f), nil }
