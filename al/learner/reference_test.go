package learner_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/testenv"
	"github.com/querist-al/querist/al/learner"
)

type rbaReference struct {
	Cases []struct {
		Name, Dataset, Preset string
		Classes               []string
		Labelled              []int `json:"labelled_rows"`
		Labels                []int `json:"labelled_classes"`
		Lambda                [][]float64
		Rows                  []int
		Ratio                 []float64
		Learners              map[string]struct {
			Objective            float64
			Theta, Probabilities [][]float64
		}
	}
}

func readRBAReference(t *testing.T) (ref rbaReference) {
	t.Helper()
	text, err := os.ReadFile("testdata/rba_reference.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &ref); err != nil {
		t.Fatal(err)
	}
	return ref
}

func poolOfSource(t testing.TB, src data.Source) (*learner.Pool, *data.Table) {
	t.Helper()
	table, err := src.Load()
	if err != nil {
		t.Fatal(err)
	}
	pool, err := learner.NewPool(table.Matrix(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return pool, table
}

func linearLearners(l learner.RBA) map[string]learner.Learner {
	return map[string]learner.Learner{
		"standard":   learner.Logistic{Preset: l.Preset, Penalty: l.Penalty, Base: l.Base},
		"reweighted": learner.Reweighted(l),
		"robust":     l,
	}
}

// coefficients is what the models of the three linear learners share.
type coefficients interface {
	learner.Model
	pooled.Model
	Theta() *mat.Dense
	Lambda() *mat.Dense
	Objective() float64
	Converged() bool
}

func fitLinear(t testing.TB, l learner.Learner, s learner.Sample) coefficients {
	t.Helper()
	m, err := l.Fit(s)
	if err != nil {
		t.Fatal(err)
	}
	if !m.(coefficients).Converged() {
		t.Errorf("%v did not converge", l)
	}
	return m.(coefficients)
}

func TestLinearLearnersMatchReference(t *testing.T) {
	for _, c := range readRBAReference(t).Cases {
		t.Run(c.Name, func(t *testing.T) {
			src := data.Iris()
			if c.Dataset != "iris" {
				src = data.File(testenv.Shared(t, "data", c.Dataset+".csv"), data.Label("label"))
			}
			pool, _ := poolOfSource(t, src)
			sample := learner.Sample{Pool: pool, Rows: c.Labelled, Labels: c.Labels, Classes: len(c.Classes)}
			settings := learner.RBA{Preset: learner.Paper}
			if c.Preset != "paper" {
				settings = learner.RBA{Penalty: learner.Penalty{Rule: learner.PerLabel}, Base: learner.Uniform}
			}
			for name, l := range linearLearners(settings) {
				want, m := c.Learners[name], fitLinear(t, l, sample)
				proba, err := learner.Proba(m, pool.Gather(c.Rows))
				if err != nil {
					t.Fatal(err)
				}
				compare := func(what string, got mat.RawRowViewer, want [][]float64) {
					for i := range want {
						if !floats.EqualApprox(got.RawRowView(i), want[i], 1e-7) {
							t.Errorf("%s: row %d of %s is %v, want %v", name, i, what, got.RawRowView(i), want[i])
						}
					}
				}
				compare("λ", m.Lambda(), c.Lambda)
				compare("θ", m.Theta(), want.Theta)
				compare("the probabilities", proba, want.Probabilities)
				if m, ok := m.(*learner.RatioModel); ok {
					if got, err := m.Ratio().SourceOverTarget(pool.Gather(c.Rows)); err != nil || !floats.EqualApprox(got, c.Ratio, 1e-7) {
						t.Errorf("%s: r is %v (error %v), want %v", name, got, err, c.Ratio)
					}
				}
				if math.Abs(m.Objective()-want.Objective) > 1e-8 {
					t.Errorf("%s: J = %v, want %v", name, m.Objective(), want.Objective)
				}
			}
		})
	}
}
