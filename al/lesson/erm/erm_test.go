package erm_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/querist-al/querist/al/lesson/erm"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

// These tests check what the notebook says about its figures.

var (
	noisy = stream.Synthetic{Noise: stream.Flips(0.1)}
	rash  = stream.Rule{C: 0.05}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func trace(m stream.Method) *stream.Run { return must(stream.Trace(noisy, m, stream.Plan{})) }

func last(c report.Curve) float64 { return c.Y[len(c.Y)-1].Mean }

func TestTheGapIsANotchAroundTheTarget(t *testing.T) {
	run := trace(stream.Rule{})
	figure := must(erm.Gaps(run, 300))
	for i, x := range figure.Lines[0].X {
		asks := figure.Lines[0].Y[i].Mean <= figure.YRules[0].At
		if far := math.Abs(x - 0.5); asks && far > 0.25 || !asks && far < 0.05 {
			t.Errorf("at %v it asks: %v", x, asks)
		}
	}
	if drawn := len(erm.Decisions(run).Points[1].X); drawn != run.Tally.Queried {
		t.Errorf("%d of %d queries are drawn", drawn, run.Tally.Queried)
	}
}

func TestNoHypothesisFallsBelowTheDiagonal(t *testing.T) {
	points := must(erm.Lemma1(trace(stream.Rule{}))).Points[0]
	for h := range points.X {
		if points.Y[h] < points.X[h] {
			t.Errorf("hypothesis %d is at %v, %v", h, points.X[h], points.Y[h])
		}
	}
	// The first threshold differs from h* on half of the 10,000 points, a tenth of them flipped.
	if math.Abs(points.X[0]-4000) > 200 || math.Abs(points.Y[0]-5000) > 200 {
		t.Errorf("hypothesis 0 is at %v, %v", points.X[0], points.Y[0])
	}
}

func TestOnlyTheRashModelLeavesItsRange(t *testing.T) {
	for rule, want := range map[stream.Rule]bool{{}: false, rash: true} {
		lines, leaves := must(erm.Lemma2(trace(rule))).Lines, false
		for i, cut := range lines[2].Y {
			leaves = leaves || cut.Mean < lines[0].Y[i].Mean || cut.Mean > lines[1].Y[i].Mean
		}
		if leaves != want || (last(lines[2]) != 0.5) != want || slices.Max(lines[2].X) != 10_000 {
			t.Errorf("%v: leaves is %v, and it ends at %v", rule, leaves, last(lines[2]))
		}
	}
}

func TestCALDiscardsTheTarget(t *testing.T) {
	lines := must(erm.VersionSpace(trace(stream.CAL{}))).Lines
	if last(lines[0]) != last(lines[1]) || last(lines[2]) != last(lines[0]) || last(lines[2]) == 0.5 {
		t.Errorf("the version space ends at %v to %v, and the model at %v", last(lines[0]), last(lines[1]), last(lines[2]))
	}
}

func TestFiguresRefuseOtherRuns(t *testing.T) {
	other := must(stream.Trace(noisy, nil, stream.Plan{Class: stream.Thresholds([]float64{0, 0.1, 1})}))
	_, uneven := erm.Lemma2(other)
	_, weighted := erm.Lemma1(trace(stream.IWAL{}))
	_, late := erm.Gaps(trace(nil), 10_000)
	if uneven == nil || weighted == nil || late == nil {
		t.Error(uneven, weighted, late)
	}
}

func TestActiveAndPassiveErrorsCoincide(t *testing.T) {
	plan := stream.Plan{Methods: []stream.Method{stream.Rule{}, rash}, Repeats: 100}
	c := must(stream.Compare(stream.Synthetic{Rows: 1000, Noise: noisy.Noise}, plan))
	lines := erm.Theorem1(c, theory.Bounds{Size: 257, BestError: 0.1}).Figures[0].(plot.XY).Lines
	if !slices.Equal(lines[0].Y, lines[2].Y) || last(lines[0]) > 0.001 || last(lines[1]) < 0.03 {
		t.Errorf("the excess errors end at %v, %v and %v", last(lines[0]), last(lines[1]), last(lines[2]))
	}
}

func TestGrowth(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs three streams of a million points")
	}
	fine := stream.Thresholds(stream.Grid(0, 1, 1<<20))
	figure := must(erm.Growth(fine, 1_000_000, erm.Case{}, erm.Case{Noise: stream.Flips(0.2)}, erm.Case{Noise: stream.NearBoundary}))
	lines := figure.Figures[0].(plot.XY).Lines
	clean, flips, near := last(lines[0]), last(lines[1]), lines[2]
	power := math.Log(last(near)/near.Y[slices.Index(near.X, 10_000)].Mean) / math.Log(100)
	if math.Abs(clean-1500) > 100 || flips < 2*clean || flips > 2.4*clean || math.Abs(power-2.0/3) > 0.04 {
		t.Errorf("%v labels without noise and %v with flips; near the boundary they grow as T^%.2f", clean, flips, power)
	}
	for _, ratio := range figure.Figures[1].(plot.XY).Lines[:2] {
		if last(ratio) > ratio.Y[slices.Index(ratio.X, 10_000)].Mean {
			t.Error("the labels grow faster than ln³T")
		}
	}
}

func TestShapesTouchTheMeasurementFromAbove(t *testing.T) {
	flips := erm.Case{Noise: stream.Flips(0.2), Bounds: theory.Bounds{Theta: 2, Kappa: 1 / 0.6, BestError: 0.2}}
	lines := must(erm.Shapes(stream.Thresholds(stream.Grid(0, 1, 4096)), 20_000, flips)).Figures[0].(plot.XY).Lines
	for _, bound := range lines[1:4] {
		least := math.Inf(1)
		for i, y := range bound.Y {
			least = min(least, y.Mean/lines[0].Y[i].Mean)
		}
		if math.Abs(least-1) > 1e-9 {
			t.Errorf("%s comes within a factor of %v", bound.Name, least)
		}
	}
}

func ExampleFailures() {
	fmt.Println(must(erm.Failures(noisy, stream.Rule{}, rash)))
	// Output:
	// Method          Runs with a label unlike h*'s  Mean labels  Mean test error
	// ERM             0 of 100                       512          0.100
	// ERM (c = 0.05)  40 of 100                      19           0.134
}

func ExampleCoefficients() {
	fmt.Println(must(erm.Coefficients()).Blocks[1])
	// Output:
	// Target                            Hypotheses  θ
	// Threshold at an end               101         1
	// Threshold at 0.5                  101         2
	// Stump on three columns            66          2
	// Halfspace on a circle             360         2
	// Interval of width 0.25            5051        4
	// Interval of width 0.05            5051        16.7
	// Empty interval                    5051        100
	// Nothing, among 100 single points  101         100
}
