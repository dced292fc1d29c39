package main

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/stream"
)

// set is one of the five streams.
type set struct {
	name    string
	runs    int
	slack   float64  // the target is the full-label error plus this
	options []string // VW's best of about 45 settings on this stream
	draw    func(rng *rand.Rand) (train, test sample)
}

type sample struct {
	x *mat.Dense
	y []bool
}

func hinge(mellowness string) []string {
	return strings.Fields("--loss_function hinge -l 0.5 --adaptive --invariant --mellowness " + mellowness)
}

func loadSets(dir string) ([]set, error) {
	sets := []set{
		{name: "banknote", runs: 30, slack: 0.01, options: hinge("0.01")},
		{name: "phoneme", runs: 30, slack: 0.01, options: hinge("0.001")},
		// A constant guess is within one point of the best here.
		{name: "mammography", runs: 30, slack: 0.003, options: hinge("0.01")},
		{name: "digits", runs: 30, slack: 0.01, options: strings.Fields("--loss_function logistic -l 2 --mellowness 0.01")},
	}
	for i, s := range sets {
		src := data.Digits()
		if s.name != "digits" {
			src = data.File(filepath.Join(dir, s.name+".csv"), data.Label("label"))
		}
		table, err := src.Load()
		if err != nil {
			return nil, err
		}
		sets[i].draw = func(rng *rand.Rand) (train, test sample) { return split(table, rng) }
	}
	return append(sets, set{name: "synthetic", runs: 6, slack: 0.01, options: hinge("0.00001"), draw: halfspace}), nil
}

// split shuffles a table into 70% and 30%, standardised on the first part.
// Odd-numbered classes are true.
func split(table *data.Table, rng *rand.Rand) (train, test sample) {
	rows, columns := table.Matrix().Dims()
	x, y, cut := mat.NewDense(rows, columns, nil), make([]bool, rows), rows*7/10
	for i, row := range rng.Perm(rows) {
		class, _ := table.Class(row)
		x.SetRow(i, table.Matrix().RawRowView(row))
		y[i] = class%2 == 1
	}
	mean, sd := vec.Moments(vec.Of(x).Range(0, cut))
	x.Apply(func(_, j int, v float64) float64 { return (v - mean[j]) / cmp.Or(sd[j], 1) }, x)
	part := func(lo, hi int) sample { return sample{x.Slice(lo, hi, 0, columns).(*mat.Dense), y[lo:hi]} }
	return part(0, cut), part(cut, rows)
}

// halfspace draws 20 Gaussian columns, labelled by a random halfspace with 5% flips.
func halfspace(rng *rand.Rand) (train, test sample) {
	const columns = 20
	gaussians := func(n int) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = rng.NormFloat64()
		}
		return v
	}
	normal := gaussians(columns)
	draw := func(rows int) sample {
		s := sample{mat.NewDense(rows, columns, gaussians(rows*columns)), make([]bool, rows)}
		for i := range s.y {
			s.y[i] = (floats.Dot(normal, s.x.RawRowView(i)) > 0) != (rng.Float64() < 0.05)
		}
		return s
	}
	return draw(100_000), draw(20_000)
}

func (s sample) columns() int { return s.x.RawMatrix().Cols }

// errorOf returns the share of the rows for which says is wrong.
func (s sample) errorOf(says func(row int) bool) float64 {
	wrong := 0.0
	for i, y := range s.y {
		if says(i) != y {
			wrong++
		}
	}
	return wrong / float64(len(s.y))
}

// feed shows rows [lo, hi) to a learner.
func (s sample) feed(l stream.OnlineLearner, lo, hi int) error {
	row := lo
	ask := func() bool { return s.y[row] }
	for ; row < hi; row++ {
		if _, err := l.Observe(s.x.RawRowView(row), ask); err != nil {
			return err
		}
	}
	return nil
}
