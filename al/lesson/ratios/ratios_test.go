package ratios_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/lesson/ratios"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/strategy"
)

// These tests hold the notebook's sentences to its figures, with its settings.

var (
	plain      = density.Coverage{Alpha: 0.25, Power: 1, Max: math.Inf(1)}
	known      = ratios.Gaussians{Mean: 0.5, SD: 0.6, Rows: 500}
	estimators = []density.Estimator{density.KDE{}, density.ULSIF{}, density.KLIEP{}, density.Classifier{}}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func run(pool data.Source) *al.Run {
	return must(al.Trace(pool, al.Method{Learner: learner.Logistic{}, Strategy: strategy.Margin{}}, al.Plan{Labels: 12}))
}

func last(c report.Curve) report.Interval { return c.Y[len(c.Y)-1] }

func TestBottomOfTheLowerMoonStaysUncovered(t *testing.T) {
	for _, frame := range must(ratios.AsLabelsArrive(run(data.Moons{}), plain)).Frames {
		s := frame.Figure.(plot.XY).Surface
		for i, y := range mat.Col(nil, 1, plot.Grid(s.X, s.Y)) {
			if y < -0.45 && s.Values[i] >= 1 {
				t.Fatalf("at %s labels, r = %g at y = %g", frame.Label, s.Values[i], y)
			}
		}
	}
	if _, err := ratios.AsLabelsArrive(run(data.Iris()), plain); err == nil || !strings.Contains(err.Error(), "2 columns") {
		t.Errorf("a wide table gave %v", err)
	}
}

func TestSelectedBandwidthScoresBest(t *testing.T) {
	slider := must(ratios.Bandwidths(run(data.Moons{}), plain))
	chart := slider.Frames[slider.Start].Figure.(plot.Panels).Figures[1].(plot.XY)
	score, best := chart.Lines[0], 0
	for i, y := range score.Y {
		if y.Mean < score.Y[best].Mean {
			best = i
		}
	}
	if score.X[best] != chart.XRules[0].At || score.Y[0].Mean < 2*last(score).Mean {
		t.Errorf("selected %g on the score %v", chart.XRules[0].At, score)
	}
	text := must(ratios.Extremes(run(data.Moons{}), plain)).String()
	for _, title := range []string{"Too small", "Selected", "Too large"} {
		if !strings.Contains(text, title) {
			t.Errorf("no panel %q in %s", title, text)
		}
	}
}

func TestCautionHasAPriceThatClippingRefunds(t *testing.T) {
	losses := func(c density.Coverage) (none, weight, scale string) {
		_, table, err := ratios.WeightAndScale(run(data.Moons{}), c)
		if err != nil {
			t.Fatal(err)
		}
		return table.Rows[0][1], table.Rows[1][1], table.Rows[2][1]
	}
	none, weight, scale := losses(plain)
	if _, _, clipped := losses(density.Coverage{}); scale <= max(none, weight, clipped) {
		t.Errorf("losses %s, %s and %s, and %s clipped", none, weight, scale, clipped)
	}
}

func TestSamplesMissTheExplosion(t *testing.T) {
	sampled := ratios.SecondMoment(100).Lines[0]
	if exact := 1.5 * 1.5 / math.Sqrt(3.5); math.Abs(last(sampled).Mean-exact) > 0.02 || sampled.Y[0].Mean > 3 {
		t.Errorf("the sampled second moment runs from %v to %v", sampled.Y[0], last(sampled))
	}
	lines := ratios.WeightedEstimates(1.2, 0.5).Lines
	if wide, narrow := last(lines[0]), last(lines[1]); wide.Low < 0.95 || wide.High > 1.05 || narrow.Mean > 0.9 || narrow.High < 1.5 {
		t.Errorf("estimates %v from the wide source and %v from the narrow one", wide, narrow)
	}
}

func TestEstimatorsFindTheShapeAndLoseItInManyColumns(t *testing.T) {
	lines := must(ratios.AgainstTruth(known, estimators...)).Lines
	for _, line := range lines[1:] {
		var gap float64
		for i, y := range line.Y {
			gap += math.Abs(y.Mean-lines[0].Y[i].Mean) / float64(len(line.Y))
		}
		if gap > 0.2 {
			t.Errorf("%s is %.2f from the truth", line.Name, gap)
		}
	}
	lines = must(ratios.AgainstColumns(known, estimators...)).Lines
	for _, line := range lines[1:] {
		if flat := last(lines[0]).Mean; line.Y[0].Mean > flat/3 || last(line).Mean < flat*2/3 {
			t.Errorf("%s goes from %v to %v, against %.2f for no estimate", line.Name, line.Y[0], last(line), flat)
		}
	}
}

func ExampleCollapse() {
	chart, _, _ := ratios.Collapse(density.Coverage{Search: true, Power: 1, Max: math.Inf(1)})
	for _, line := range chart.Lines {
		fmt.Printf("%s: %.1f\n", line.Name, last(line).Mean)
	}
	// Output:
	// Two factors, all axes: 0.0
	// Two factors, PCA: 1.0
	// Independent columns, PCA: 0.0
}
