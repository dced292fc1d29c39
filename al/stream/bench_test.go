package stream_test

import (
	"math/rand/v2"
	"testing"

	"github.com/querist-al/querist/al/stream"
)

// observe times steps on uniform points whose labels follow x[0], with 10% flips.
func observe(b *testing.B, method stream.Method, class stream.Class, columns, restart int) {
	const rows = 1 << 14
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, rows*columns), make([]bool, rows)
	for i := range x {
		x[i] = rng.Float64()
	}
	for i := range y {
		y[i] = (x[i*columns] >= 0.5) != (rng.Float64() < 0.1)
	}
	var learner stream.OnlineLearner
	var err error
	row := 0
	ask := func() bool { return y[row] }
	for i := 0; b.Loop(); i++ {
		if i%restart == 0 {
			learner, err = method.Start(class, 0)
			must(b, err)
		}
		row = i % rows
		if _, err = learner.Observe(x[row*columns:][:columns], ask); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkObserve(b *testing.B) {
	cuts := stream.Grid(0, 1, 1024)
	for _, c := range []struct {
		name             string
		method           stream.Method
		class            stream.Class
		columns, restart int
	}{
		{"thresholds", stream.Rule{}, stream.Thresholds(cuts), 1, 1e6},
		{"thresholds-2^20", stream.Rule{}, stream.Thresholds(stream.Grid(0, 1, 1<<20-1)), 1, 1e6},
		{"intervals", stream.Rule{}, stream.Intervals(cuts), 1, 1e6},
		{"stumps-5", stream.Rule{}, stream.Stumps(cuts, cuts, cuts, cuts, cuts), 5, 1e6},
		{"newton-5", stream.Newton{}, nil, 5, 4000},
		{"newton-20", stream.Newton{}, nil, 20, 1e5},
		{"newton-64", stream.Newton{}, nil, 64, 1250},
	} {
		b.Run(c.name, func(b *testing.B) { observe(b, c.method, c.class, c.columns, c.restart) })
	}
}
