package rba

import (
	"fmt"
	"log"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/strategy"
)

// world is the notebook's.
var world = World{
	X:      []float64{-2, -1, 0, 1, 2, 3},
	Labels: []int{12, 16, 8, 3, 1, 0},
	Truth:  []float64{0.1, 0.3, 0.7, 0.8, 0.5, 0.2},
}

func TestPrimalMeetsDual(t *testing.T) {
	lopsided := World{X: []float64{0, 1, 5, 6}, Labels: []int{1, 9, 0, 4}, Truth: []float64{0.9, 0.4, 0.5, 0.1}}
	for _, w := range []World{world, lopsided} {
		for _, w.Slack = range []float64{0, 0.03} {
			dual := Dual.Predict(w)
			for _, p := range []Predictor{Minimax, MaxEntropy} {
				if got := p.Predict(w); !floats.EqualApprox(got, dual, 1e-4) {
					t.Errorf("slack %g: %s gives %.5f, and the dual %.5f", w.Slack, p.Name, got, dual)
				}
			}
			if entropy, worst := loss(dual, dual), loss(w.worst(dual), dual); math.Abs(entropy-worst) > 1e-5 {
				t.Errorf("slack %g: entropy %v, but worst-case loss %v", w.Slack, entropy, worst)
			}
		}
	}
}

func TestCorollary1(t *testing.T) {
	curves, err := world.Confidence(0)
	if err != nil {
		t.Fatal(err)
	}
	for s, slack := range curves.Lines[0].X {
		bounded, allowed, promised := curves.Lines[0].Y[s].Mean, curves.Lines[1].Y[s].Mean, curves.Lines[2].Y[s].Mean
		if bounded < allowed || allowed < promised {
			t.Errorf("slack %g: the shares %v, %v and %v do not descend", slack, bounded, allowed, promised)
		}
	}
}

func trace(t *testing.T, src data.Source, l learner.Learner) *al.Run {
	t.Helper()
	run, err := al.Trace(src, al.Method{Learner: l, Strategy: strategy.Entropy{}}, al.Plan{Labels: 10}, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestTheorem1Identity(t *testing.T) {
	for _, src := range []data.Source{data.Trap(), data.Iris()} {
		for _, preset := range []learner.Preset{learner.Paper, learner.Practical} {
			entropy, loss, penalty, err := identity(trace(t, src, learner.RBA{Preset: preset}))
			if err != nil || penalty <= 0 || math.Abs(entropy-loss-penalty) > 1e-7 {
				t.Errorf("%v: entropy %v − loss %v is not %v (error %v)", preset, entropy, loss, penalty, err)
			}
		}
	}
}

func TestBalance(t *testing.T) {
	table, err := Balance(trace(t, data.Iris(), learner.RBA{Preset: learner.Paper}))
	if err != nil || len(table.Rows) != 15 {
		t.Fatalf("%d features, error %v", len(table.Rows), err)
	}
	for _, row := range table.Rows {
		if row[3] != row[4] {
			t.Errorf("%s: mismatch %s, but λ·θ is %s", row[0], row[3], row[4])
		}
	}
}

// The notebook says that on the trap the bound fails up to four labels and holds from five.
func TestBoundOnTheTrap(t *testing.T) {
	run := trace(t, data.Trap(), learner.RBA{Preset: learner.Paper})
	for n := 1; n <= 10; n++ {
		if s, err := run.Outcomes(n); err != nil || (al.Entropy.Of(s) >= al.LogLoss.Of(s)) != (n >= 5) {
			t.Errorf("%d labels: scores %v, error %v", n, s, err)
		}
	}
}

func TestLogOddsOverTheRatioAreALine(t *testing.T) {
	panels, err := world.Form(MaxEntropy)
	if err != nil {
		t.Fatal(err)
	}
	theta, line := world.fit(true), panels.Figures[1].(plot.XY).Lines[0]
	for i, x := range line.X {
		got, want := line.Y[i].Mean, theta[0]+theta[1]*x
		if gap := world.Labels[i] == 0; math.IsNaN(got) != gap || math.Abs(got-want) > 1e-3 {
			t.Errorf("at x = %g the score is %v, and the dual's %v", x, got, want)
		}
	}
}

// The notebook says that RBA breaks the bound in over a third of its fits on versicolor.
func TestBoundOftenFailsOnVersicolor(t *testing.T) {
	robust := al.Method{Learner: learner.RBA{Preset: learner.Paper}, Strategy: strategy.Entropy{}}
	plan := al.Plan{Methods: []al.Method{robust}, Labels: 20, Start: 1, SeeTestInputs: true}
	panels, err := Calibration(al.Compare(data.With(data.Iris(), data.OneVsRest("versicolor")), plan))
	if err != nil {
		t.Fatal(err)
	}
	points := panels.Figures[0].(plot.XY).Points
	if held, failed := len(points[0].X), len(points[1].X); held+failed != 30*20 || 2*failed <= held || failed > held {
		t.Errorf("the bound holds in %d fits and fails in %d", held, failed)
	}
}

func TestBadWorldsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*World){
		"short":     func(w *World) { w.Truth = w.Truth[1:] },
		"unsorted":  func(w *World) { slices.Reverse(w.X) },
		"certain":   func(w *World) { w.Truth[0] = 1 },
		"no labels": func(w *World) { clear(w.Labels) },
		"slack":     func(w *World) { w.Slack = math.NaN() },
	} {
		w := World{X: slices.Clone(world.X), Labels: slices.Clone(world.Labels), Truth: slices.Clone(world.Truth)}
		spoil(&w)
		if _, err := w.Compare(Dual); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func ExampleWorld_Gradient() {
	table, err := world.Gradient(0.5, -0.3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table)
	// Output:
	// At θ = (0.5, -0.3)
	// Feature  Slope of the pool loss  Labelled mean: model − truth
	// y        0.4307                  0.4307
	// x·y      -0.7171                 -0.7171
}
