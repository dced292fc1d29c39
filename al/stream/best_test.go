package stream_test

import (
	"math"
	"testing"

	"github.com/querist-al/querist/al/stream"
)

func TestARunKnowsTheBestOfItsClass(t *testing.T) {
	from := func(cut float64) func([]float64) float64 { return func(x []float64) float64 { return x[0] - cut } }
	for _, c := range []struct {
		source    stream.Synthetic
		best      int
		testError float64
	}{
		{stream.Synthetic{Noise: stream.Flips(0.35)}, 2, 0.35},
		{stream.Synthetic{Margin: from(0.25), Noise: stream.Flips(0.1)}, 1, 0.1},
		{stream.Synthetic{Margin: from(0.6875)}, 3, 0.0625}, // no cut is right
		{stream.Synthetic{Noise: stream.NearBoundary}, 2, 0.25},
	} {
		c.source.Rows = 1
		run, err := stream.Trace(c.source, nil, stream.Plan{Class: stream.Thresholds(stream.Grid(0, 1, 4))})
		if err != nil {
			t.Fatal(err)
		}
		if best, testError, err := run.Best(); err != nil || best != c.best || math.Abs(testError-c.testError) > 1e-9 {
			t.Errorf("got hypothesis %d with error %v (%v), want %d with %v", best, testError, err, c.best, c.testError)
		}
	}
}
