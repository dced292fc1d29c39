package learner_test

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// firstLabels returns a sample of a table's first n rows in pool order.
func firstLabels(t testing.TB, src data.Source, n int) learner.Sample {
	t.Helper()
	pool, table := poolOfSource(t, src)
	s := learner.Sample{Pool: pool, Rows: pool.First(n, nil), Classes: len(table.Classes())}
	for _, row := range s.Rows {
		class, _ := table.Class(row)
		s.Labels = append(s.Labels, class)
	}
	return s
}

func poolProba(t *testing.T, l learner.Learner, s learner.Sample) *mat.Dense {
	t.Helper()
	proba, err := learner.Proba(fitLinear(t, l, s), s.Pool.Matrix())
	if err != nil {
		t.Fatal(err)
	}
	return proba
}

func constantRatio(r float64) density.Func { return func([]float64) float64 { return r } }

var linearVariants = []learner.Learner{
	learner.Logistic{}, learner.Reweighted{}, learner.RBA{},
	learner.Logistic{Preset: learner.Paper}, learner.Reweighted{Preset: learner.Paper}, learner.RBA{Preset: learner.Paper},
	learner.Logistic{Penalty: learner.Penalty{FreeIntercept: true}},
	learner.RBA{Features: learner.Quadratic, Penalty: learner.Penalty{L1: true}},
	learner.RBA{Penalty: learner.Penalty{Rule: learner.RatioSpread}, Ratio: density.Func(func(x []float64) float64 { return x[0] / 6 })},
}

func TestLinearBlockLogitsAreLogits(t *testing.T) {
	for _, n := range []int{0, 1, 20} {
		s := firstLabels(t, data.Iris(), n)
		rows := s.Pool.First(37, nil)
		for _, l := range linearVariants {
			m := fitLinear(t, l, s)
			want, err := m.Logits(s.Pool.Gather(rows))
			if err != nil {
				t.Fatal(err)
			}
			got := mat.NewDense(s.Classes, len(rows), nil)
			if err := m.BlockLogits(vec.Of(got), s.Pool, rows); err != nil || !mat.EqualApprox(got.T(), want, 1e-10) {
				t.Errorf("%v with %d labels: BlockLogits differs from Logits", l, n)
			}
			if n == 0 && mat.Norm(want, 1) != 0 {
				t.Errorf("%v is not uniform without labels", l)
			}
		}
	}
}

func TestLinearLabelOrderDoesNotMatter(t *testing.T) {
	s, reversed := firstLabels(t, data.Iris(), 15), firstLabels(t, data.Iris(), 15)
	slices.Reverse(reversed.Rows)
	slices.Reverse(reversed.Labels)
	for _, l := range linearVariants {
		if !mat.Equal(poolProba(t, l, s), poolProba(t, l, reversed)) {
			t.Errorf("%v depends on the order of the labels", l)
		}
	}
}

func TestRatioOfOneIsLogistic(t *testing.T) {
	s := firstLabels(t, data.Wine(), 30)
	want := poolProba(t, learner.Logistic{}, s)
	for _, l := range []learner.Learner{
		learner.RBA{Ratio: constantRatio(1)}, learner.Reweighted{Ratio: constantRatio(1)}, learner.RBA{Ratio: density.Coverage{Min: 1, Max: 1}},
	} {
		if !mat.EqualApprox(poolProba(t, l, s), want, 1e-9) {
			t.Errorf("%v differs from Logistic", l)
		}
	}
}

func TestRatioSpreadCancelsTheRatiosSize(t *testing.T) {
	repaired := learner.Penalty{Rule: learner.RatioSpread}
	for _, n := range []int{1, 12} {
		s := firstLabels(t, data.Iris(), n)
		want := poolProba(t, learner.Logistic{Preset: learner.Paper}, s)
		for _, size := range []float64{1e-5, 6400} {
			for _, l := range []learner.Learner{
				learner.RBA{Preset: learner.Paper, Penalty: repaired, Ratio: constantRatio(size)},
				learner.Reweighted{Preset: learner.Paper, Penalty: repaired, Ratio: constantRatio(size)},
			} {
				if !mat.EqualApprox(poolProba(t, l, s), want, 1e-5) {
					t.Errorf("%v with %d labels depends on the ratio's size %g", l, n, size)
				}
			}
		}
	}
}

func TestRatioOfZeroKeepsTheLikeliestClass(t *testing.T) {
	s := firstLabels(t, data.Iris(), 30)
	partial := density.Func(func(x []float64) float64 { return max(0, 6.5-x[0]) })
	fitLinear(t, learner.Reweighted{Ratio: partial}, s)
	m := fitLinear(t, learner.RBA{Ratio: partial, Base: learner.Uniform}, s).(*learner.RatioModel)
	scaled, _ := m.Logits(s.Pool.Matrix())
	plain, _ := m.LinearModel.Logits(s.Pool.Matrix())
	for row := range s.Pool.Len() {
		if floats.MaxIdx(scaled.RawRowView(row)) != floats.MaxIdx(plain.RawRowView(row)) {
			t.Errorf("the ratio changed the class of row %d", row)
		}
	}
}

func TestPracticalPresetIgnoresUnits(t *testing.T) {
	s := firstLabels(t, data.Wine(), 25)
	var x mat.Dense
	x.Apply(func(_, j int, v float64) float64 { return (v + 1e4) * math.Pow(10, float64(3*j-18)) }, s.Pool.Matrix())
	rescaled := s
	rescaled.Pool, _ = learner.NewPool(&x, 1)
	for name, l := range linearLearners(learner.RBA{}) {
		if !mat.EqualApprox(poolProba(t, l, s), poolProba(t, l, rescaled), 1e-7) {
			t.Errorf("%s depends on the units", name)
		}
	}
}

// Raw quadratic features of these tables span twelve orders of magnitude.
func TestPaperPresetConvergesOnUnscaledTables(t *testing.T) {
	for _, src := range []data.Source{data.Wine(), data.WDBC()} {
		for _, n := range []int{2, 20, 150} {
			fitLinear(t, learner.RBA{Preset: learner.Paper}, firstLabels(t, src, n))
		}
	}
}

func TestRawInputsFitOrSayWhyNot(t *testing.T) {
	moved := func(scale, offset float64) learner.Sample {
		s := firstLabels(t, data.Iris(), 60)
		var x mat.Dense
		x.Apply(func(_, _ int, v float64) float64 { return scale*v + offset }, s.Pool.Matrix())
		s.Pool, _ = learner.NewPool(&x, 1)
		return s
	}
	for name, l := range linearLearners(learner.RBA{Preset: learner.Paper}) {
		if _, err := l.Fit(moved(1, 1e9)); err == nil || !strings.Contains(err.Error(), "learner.Standardised") {
			t.Errorf("%s at an offset of 1e9: error %v, want advice", name, err)
		}
		// Far from 0, the offset no longer changes the minimum.
		if near, far := fitLinear(t, l, moved(1, 1e4)).Objective(), fitLinear(t, l, moved(1, 1e5)).Objective(); math.Abs(near-far) > 1e-3 {
			t.Errorf("%s: J is %v at an offset of 1e4, and %v at 1e5", name, near, far)
		}
		if _, err := l.Fit(moved(1e12, 0)); err != nil {
			t.Errorf("%s on huge inputs that it separates: %v", name, err)
		}
	}
	fitLinear(t, learner.RBA{Preset: learner.Paper, Inputs: learner.Standardised}, moved(1, 1e9))
}

func TestLinearBadSettingsAreExplained(t *testing.T) {
	s := firstLabels(t, data.Blobs{Rows: 20, Columns: learner.MaxQuadraticColumns + 1}, 5)
	for want, l := range map[string]learner.Learner{
		"at most 100 columns": learner.RBA{Preset: learner.Paper},
		"no Preset 7":         learner.Logistic{Preset: 7},
		"no Inputs -1":        learner.Logistic{Inputs: -1},
		"no Base 3":           learner.RBA{Base: 3},
		"no Features 3":       learner.Reweighted{Features: 3},
		"no penalty Rule 9":   learner.Logistic{Penalty: learner.Penalty{Rule: 9}},
		"Strength is NaN":     learner.Logistic{Penalty: learner.Penalty{Strength: math.NaN()}},
		"Power is -1":         learner.RBA{Ratio: density.Coverage{Power: -1}},
		"not negative":        learner.RBA{Ratio: constantRatio(-1)},
	} {
		if m, err := l.Fit(s); m != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: error %v, want one with %q", l, err, want)
		}
	}
}

func TestLinearBadRowsAreExplained(t *testing.T) {
	m := fitLinear(t, learner.RBA{}, firstLabels(t, data.Moons{}, 9))
	for want, x := range map[string]mat.Matrix{
		"3 columns": mat.NewDense(1, 3, nil),
		"row 1":     mat.NewDense(2, 2, []float64{0, 0, math.NaN(), 0}),
		"nil":       nil,
	} {
		if _, err := m.Logits(x); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func ExampleRBA() {
	pool, err := learner.NewPool(mat.NewDense(7, 1, []float64{0, 1, 2, 3, 5, 8, 12}), 0)
	if err != nil {
		log.Fatal(err)
	}
	sample := learner.Sample{Pool: pool, Rows: []int{0, 1, 2, 3}, Labels: []int{0, 0, 1, 1}, Classes: 2}
	for _, l := range []learner.Learner{learner.Logistic{}, learner.RBA{}, learner.RBA{Preset: learner.Paper}} {
		model, err := l.Fit(sample)
		if err != nil {
			log.Fatal(err)
		}
		proba, err := learner.Proba(model, pool.Matrix())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-11v %.2f\n", l, mat.Col(nil, 1, proba))
	}
	// Output:
	// Logistic    [0.30 0.37 0.46 0.54 0.70 0.87 0.96]
	// RBA         [0.30 0.37 0.46 0.54 0.70 0.79 0.70]
	// RBA (paper) [0.41 0.51 0.72 0.90 0.99 1.00 0.97]
}

func ExamplePenalty() {
	fmt.Println(learner.Logistic{Penalty: learner.Penalty{Strength: 1, FreeIntercept: true}})
	fmt.Println(learner.RBA{Preset: learner.Paper, Penalty: learner.Penalty{L1: true}})
	// Output:
	// Logistic (λ = 1/n, free intercept)
	// RBA (paper, ℓ1)
}

func BenchmarkLinearFit(b *testing.B) {
	s := firstLabels(b, data.Blobs{Rows: 1000, Columns: 16}, 200)
	for _, l := range []learner.Learner{learner.Logistic{}, learner.RBA{}} {
		b.Run(fmt.Sprint(l), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				fitLinear(b, l, s)
			}
		})
	}
}
