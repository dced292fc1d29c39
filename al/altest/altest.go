// Package altest checks that a learner, strategy or ratio estimator keeps the
// contract that the rest of Querist relies on. Every method in the library is
// held to it, and one of your own can be, in a test or in a notebook cell:
//
//	nb.Show(altest.Strategy(myStrategy{}, nil), "It passes every check.")
//
// Each check runs on small pools that are known to break active learners: no
// labels, one class, a class that comes late, equal rows, one row, one column
// and a constant column. Learners and estimators also meet uneven classes and
// dirty tables. The error lists every case that failed, and a panic counts as a failure.
// [Regressor] and [NumberStrategy] are for a numeric target.
package altest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/learner"
)

// A scene is a pool and the labels known in it.
type scene struct {
	name    string
	x       *mat.Dense
	rows    []int
	labels  []int
	classes int // 0 if each label stands for a number
}

func scenes() []scene {
	rng := rand.New(rand.NewPCG(1, 2))
	// Row i belongs to class i mod 3, whose blob lies along every column.
	blobs := func(n, d int) *mat.Dense {
		x := mat.NewDense(n, d, nil)
		x.Apply(func(i, _ int, _ float64) float64 { return float64(3*(i%3)) + rng.NormFloat64() }, x)
		return x
	}
	constant, scaled := blobs(40, 3), blobs(40, 2)
	constant.SetCol(1, slices.Repeat([]float64{0.1}, 40))
	for i := range 40 {
		scaled.Set(i, 0, 1e3*scaled.At(i, 0))
		scaled.Set(i, 1, 1e-3*scaled.At(i, 1))
	}
	six, itsLabels := []int{0, 1, 2, 3, 4, 5}, []int{0, 1, 2, 0, 1, 2}
	return []scene{
		{"three classes", blobs(40, 3), six, itsLabels, 3},
		{"two classes", blobs(40, 3), []int{0, 1, 3, 4}, []int{0, 1, 0, 1}, 2},
		{"no labels", blobs(40, 3), nil, nil, 3},
		{"one label", blobs(40, 3), []int{7}, []int{1}, 2},
		{"one class", blobs(40, 3), []int{0, 3, 6}, []int{0, 0, 0}, 3},
		{"a class with no label", blobs(40, 3), six, itsLabels, 4},
		{"equal rows", mat.NewDense(20, 2, slices.Repeat([]float64{1.5}, 40)), six, itsLabels, 3},
		{"one row", blobs(1, 3), nil, nil, 2},
		{"every row labelled", blobs(6, 2), six, itsLabels, 3},
		{"one column", blobs(40, 1), six, itsLabels, 3},
		{"a constant column", constant, six, itsLabels, 3},
		{"unlike scales", scaled, six, itsLabels, 3},
		{"more columns than rows", blobs(9, 12), six, itsLabels, 3},
	}
}

// sample returns the scene on a new pool, sharing no memory with it.
func (s scene) sample() learner.Sample {
	pool, err := learner.NewPool(mat.DenseCopyOf(s.x), 7)
	if err != nil {
		panic(err) // the scenes are finite and not empty
	}
	if s.classes > 0 {
		return learner.Sample{Pool: pool, Rows: slices.Clone(s.rows), Labels: slices.Clone(s.labels), Classes: s.classes}
	}
	sample := learner.Sample{Pool: pool, Rows: slices.Clone(s.rows), Numeric: true}
	for _, class := range s.labels {
		sample.Values = append(sample.Values, 2.5*float64(class*class)-1)
	}
	return sample
}

// earlier returns a sample on the same pool from before the last class was
// known, with fewer labels. What a method keeps from it must not show later.
func earlier(s learner.Sample) learner.Sample {
	if s.Numeric {
		return s.Take(index.UpTo(len(s.Rows) * 2 / 3))
	}
	before := learner.Sample{Pool: s.Pool, Classes: max(2, s.Classes-1)}
	for i, row := range s.Rows[:len(s.Rows)*2/3] {
		if s.Labels[i] < before.Classes {
			before.Rows, before.Labels = append(before.Rows, row), append(before.Labels, s.Labels[i])
		}
	}
	return before
}

// unchanged returns an error if the sample is no longer the scene.
func (s scene) unchanged(sample learner.Sample) error {
	if was := s.sample(); !mat.Equal(s.x, sample.Pool.Matrix()) || !slices.Equal(was.Rows, sample.Rows) || !slices.Equal(was.Labels, sample.Labels) || !slices.Equal(was.Values, sample.Values) {
		return errors.New("it modified its inputs")
	}
	return nil
}

// inEveryScene runs check on each scene and joins what goes wrong.
func inEveryScene(scenes []scene, subject string, check func(scene) error) error {
	var failures []error
	for _, s := range scenes {
		failures = append(failures, attempt(subject, s.name, func() error { return check(s) }))
	}
	return errors.Join(failures...)
}

// attempt runs one check, and names its case in an error or a panic.
func attempt(subject, with string, check func() error) error {
	if _, err := guard.Call(func() (any, error) { return nil, check() }); err != nil {
		return fmt.Errorf("%s, with %s: %w", subject, with, err)
	}
	return nil
}
