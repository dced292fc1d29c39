package learner

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
)

// Forest is a forest of extremely randomised trees (Geurts, Ernst and Wehenkel,
// 2006). Each tree sees all n labelled rows, and splits until its leaves are pure
// by the best of 3·√d random cuts of the d columns, by Gini impurity. With s the
// trees' mean share of a class, its probability among K classes is
//
//	p = (m·s + 1/K)/(m + 1),  m = min(n, Trees)
//
// so no class is impossible, and with no labels all are equally likely. The
// units of the columns do not matter. For a numeric target, see [Forest.FitNumbers].
type Forest struct {
	Trees int // 0 means 100, and the limit is 10,000
}

const (
	defaultTrees = 100
	maxTrees     = 10_000
)

// String returns "Forest", with the number of trees if it is given.
func (f Forest) String() string {
	return name.With("Forest", name.If(f.Trees != 0, "%d trees", f.Trees))
}

func (f Forest) check() error {
	if f.Trees < 0 || f.Trees > maxTrees {
		return fmt.Errorf("the forest has Trees = %d: give 1 to %d, or 0 for the default", f.Trees, maxTrees)
	}
	return nil
}

// Fit implements [Learner].
func (f Forest) Fit(s Sample) (Model, error) {
	if err := cmp.Or(f.check(), s.Check()); err != nil {
		return nil, err
	}
	trees := cmp.Or(f.Trees, defaultTrees)
	m := &forestModel{Columns: s.Pool.Dim(), Classes: s.Classes, Votes: float64(min(len(s.Rows), trees))}
	if s = s.sortedBy(s.Pool.Rank); len(s.Rows) > 0 {
		m.Trees, _ = forest.Settings{Trees: trees, Tries: 3}.Grow(columnsOf(s.Pool.Gather(s.Rows)), s.Labels, s.Classes, s.Pool.Seed())
	}
	return m, nil
}

// forestModel is the model of [Forest].
type forestModel struct {
	Columns, Classes int
	Votes            float64 // the m of the formula
	Trees            forest.Forest
}

// Logits implements [Model].
func (m *forestModel) Logits(x mat.Matrix) (*mat.Dense, error) {
	return eachBlock(x, m.Columns, m.Classes, func(dst vec.Mat, block encoded.Rows) {
		m.Trees.Proba(dst, columnsOf(block.Dense))
		for class := range m.Classes {
			vec.Affine(dst.Row(class), dst.Row(class), m.Votes, 1/float64(m.Classes))
			vec.Log(dst.Row(class), dst.Row(class))
		}
	})
}

// columnsOf returns the rows of x as columns.
func columnsOf(x *mat.Dense) vec.Mat { return vec.Clone(vec.Of(x).T()) }

// FitNumbers implements [Regressor]. The trees split by squared error, and the prediction
// is their mean. Each does without a tenth of the labels, so their number is rounded up
// to a multiple of ten. An interval widens with the variance among the trees, and is
// scaled to hold 90% of the labels by the trees that did without them.
func (f Forest) FitNumbers(s Sample) (NumberModel, error) {
	if err := cmp.Or(f.check(), s.CheckNumbers()); err != nil {
		return nil, err
	}
	s = s.sortedBy(s.Pool.Rank)
	m := &forestNumberModel{Columns: s.Pool.Dim(), Floor: 1, Reach: response.Reach(nil)}
	if m.Mean, m.SD = response.Moments(s.Values); len(s.Rows) < 2 {
		return m, nil
	}
	const folds = 10
	settings := forest.Settings{Trees: (cmp.Or(f.Trees, defaultTrees) + folds - 1) / folds * folds, Tries: 3, Folds: folds}
	residuals := response.Standardised(s.Values, m.Mean, m.SD)
	var heldOut vec.Mat
	m.Trees, heldOut = settings.GrowNumbers(columnsOf(s.Pool.Gather(s.Rows)), residuals, s.Pool.Seed())
	vec.Axpy(residuals, -1, heldOut.Row(0))
	const floorShare = 0.25 // of the held-out squared error
	m.Floor = floorShare*(vec.Dot(residuals, residuals)/float64(len(residuals))) + 1e-12
	for i := range residuals {
		residuals[i] /= math.Sqrt(m.Floor + forest.Variance(heldOut, i))
	}
	m.Reach = response.ScaledReach(residuals)
	return m, nil
}

// forestNumberModel is the model of [Forest] for numbers.
type forestNumberModel struct {
	Columns  int
	Mean, SD float64 // of the labels
	Trees    forest.Forest
	Floor    float64 // under the variance among the trees, which may agree by chance
	Reach    float64
}

// Estimates implements [NumberModel].
func (m *forestNumberModel) Estimates(x mat.Matrix) (*mat.Dense, error) {
	return eachBlock(x, m.Columns, response.Parts, func(dst vec.Mat, block encoded.Rows) {
		m.Trees.Proba(dst.Range(0, forest.Moments), columnsOf(block.Dense))
		for i := range dst.Cols() {
			dst.Row(Lower)[i] = m.Floor + forest.Variance(dst, i)
		}
		response.Spread(dst, m.Reach, m.Mean, m.SD)
	})
}
