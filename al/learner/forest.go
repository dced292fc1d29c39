package learner

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/name"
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
// units of the columns do not matter.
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

// Fit implements [Learner].
func (f Forest) Fit(s Sample) (Model, error) {
	if f.Trees < 0 || f.Trees > maxTrees {
		return nil, fmt.Errorf("the forest has Trees = %d: give 1 to %d, or 0 for the default", f.Trees, maxTrees)
	}
	if err := s.Check(); err != nil {
		return nil, err
	}
	trees := cmp.Or(f.Trees, defaultTrees)
	m := &forestModel{Columns: s.Pool.Dim(), Classes: s.Classes, Votes: float64(min(len(s.Rows), trees))}
	if s = s.sortedBy(s.Pool.Rank); len(s.Rows) > 0 {
		var x vec.Mat
		vec.Gather(&x, vec.Of(s.Pool.Matrix()), s.Rows, nil, nil)
		m.Trees, _ = forest.Settings{Trees: trees, Tries: 3}.Grow(x, s.Labels, s.Classes, s.Pool.Seed())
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
		var points vec.Mat
		vec.Gather(&points, vec.Of(block.Dense), nil, nil, nil)
		m.Trees.Proba(dst, points)
		for class := range m.Classes {
			vec.Affine(dst.Row(class), dst.Row(class), m.Votes, 1/float64(m.Classes))
			vec.Log(dst.Row(class), dst.Row(class))
		}
	})
}
