package erm_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/querist-al/querist/al/lesson/erm"
	"github.com/querist-al/querist/al/stream"
)

var noisy = stream.Synthetic{Noise: stream.Flips(0.1)}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ExampleLemma2() {
	for _, rule := range []stream.Rule{{}, {C: 0.05}} {
		fmt.Println(must(erm.Lemma2(must(stream.Trace(noisy, rule, stream.Plan{})))).Title)
	}
	// Output:
	// ERM: the model stays in Hₙ
	// ERM (c = 0.05): the model leaves Hₙ
}

func TestTheLemmasFollowTheRunsClassAndTarget(t *testing.T) {
	source := noisy
	source.Margin = func(x []float64) float64 { return 0.125 - math.Abs(x[0]-0.25) }
	run := must(stream.Trace(source, nil, stream.Plan{Class: stream.Intervals(stream.Grid(0, 1, 32))}))

	// The empty interval errs on the quarter of the points that are true, less twice their flips.
	points := must(erm.Lemma1(run)).Points[0]
	if math.Abs(points.X[0]-2000) > 150 || points.Y[0] <= points.X[0] {
		t.Errorf("the empty interval is at %v, %v", points.X[0], points.Y[0])
	}
	chart := must(erm.Lemma2(run))
	if rules := chart.YRules; len(rules) != 2 || math.Abs(rules[0].At-0.125)+math.Abs(rules[1].At-0.375) > 0.003 {
		t.Errorf("h* is drawn at %v", rules)
	}
	if groups := erm.Decisions(run).Points; groups[0].Name == "" || len(groups[1].X) != run.Tally.Queried {
		t.Errorf("the other points are named %q, and %d of %d queries are drawn", groups[0].Name, len(groups[1].X), run.Tally.Queried)
	}
}

func TestFiguresRefuseRunsThatTheyDoNotFit(t *testing.T) {
	_, wide := erm.Lemma2(must(stream.Trace(stream.Synthetic{Rows: 10, Columns: 2}, nil, stream.Plan{})))
	_, weighted := erm.Lemma1(must(stream.Trace(noisy, stream.IWAL{}, stream.Plan{})))
	if wide == nil || weighted == nil {
		t.Error(wide, weighted)
	}
}

func TestShapesTouchTheMeasurementFromAbove(t *testing.T) {
	lines := must(erm.Shapes(must(stream.Trace(noisy, nil, stream.Plan{})), 2)).Lines
	for _, bound := range lines[1:4] {
		var ratios []float64
		for i, y := range bound.Y {
			ratios = append(ratios, y.Mean/lines[0].Y[i].Mean)
		}
		if least := slices.Min(ratios); math.Abs(least-1) > 1e-9 {
			t.Errorf("%s comes within a factor of %v", bound.Name, least)
		}
	}
}
