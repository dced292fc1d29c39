package learner_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
)

func sampleOf(t *testing.T, x *mat.Dense, classes int, labels ...int) learner.Sample {
	t.Helper()
	pool, err := learner.NewPool(x, 1)
	if err != nil {
		t.Fatal(err)
	}
	s := learner.Sample{Pool: pool, Labels: labels, Classes: classes}
	for row := range labels {
		s.Rows = append(s.Rows, row)
	}
	return s
}

func TestPracticalPenaltyAndBaseFollowTheirFormulas(t *testing.T) {
	// Six measurements, a constant, and a flag that is 7 in a tenth of the rows and else 3.
	rng, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(500, 8, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for i := range 500 {
		x.Set(i, 6, 5)
		x.Set(i, 7, float64(3+4*(i/450)))
	}
	m := fitLinear(t, learner.Logistic{}, sampleOf(t, x, 3, 0, 0, 0, 1)).(*learner.LinearModel)
	a := math.Sqrt(6.09/20) * math.Pow(2.0/3, 0.75) / 4
	if got, want := m.Lambda().RawRowView(2), []float64{0.25, a, a, a, a, a, a, a, a / 0.09}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("λ is %v, want %v", got, want)
	}
	if got, want := m.Base(), []float64{13.0 / 34, 11.0 / 34, 10.0 / 34}; !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("π is %v, want %v", got, want)
	}
}

// The game's solution has the form π·exp(r·θ·φ), and misses the labels' feature means by λ·θ.
func TestRBASolvesTheGameWithABase(t *testing.T) {
	s := firstLabels(t, data.Wine(), 40)
	x := s.Pool.Gather(s.Rows)
	fading := density.Func(func(x []float64) float64 { return max(0, x[0]-12.5) + 1e-6 })
	for _, ratio := range []density.Estimator{nil, fading} {
		m := fitLinear(t, learner.RBA{Ratio: ratio}, s).(*learner.RatioModel)
		proba, _ := learner.Proba(m, x)
		phi, _ := m.Features(x)
		r, _ := m.Ratio().SourceOverTarget(x)
		var scores, slack, balance mat.Dense
		scores.Mul(phi, m.Theta().T())
		slack.MulElem(m.Lambda(), m.Theta())
		objective := mat.Sum(elementwise(&slack, m.Theta())) / 2
		for i, y := range s.Labels {
			want, got := m.Base(), proba.RawRowView(i)
			for k := range want {
				want[k] *= math.Exp(r[i] * scores.At(i, k))
			}
			if floats.Scale(1/floats.Sum(want), want); !floats.EqualApprox(got, want, 1e-12) {
				t.Fatalf("row %d has probabilities %v, want %v", i, got, want)
			}
			objective -= math.Log(got[y]) / r[i] / 40
			got[y]--
		}
		balance.Mul(proba.T(), phi)
		balance.Scale(-1.0/40, &balance)
		if !mat.EqualApprox(&balance, &slack, 1e-6) || math.Abs(objective/m.Objective()-1) > 1e-9 {
			t.Errorf("%v: the means are missed by %v, want %v; J is %v, want %v", ratio, balance, slack, m.Objective(), objective)
		}
	}
}

func elementwise(a, b mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.MulElem(a, b)
	return &product
}

func TestPracticalPresetMatchesGuessingOnWideUnevenTables(t *testing.T) {
	const rows, columns, positives = 1000, 256, 70
	rng, x := rand.New(rand.NewPCG(2, 2)), mat.NewDense(rows, columns, nil)
	truth := make([]int, rows)
	for _, row := range rng.Perm(rows)[:positives] {
		truth[row] = 1
	}
	x.Apply(func(i, j int, _ float64) float64 { return rng.NormFloat64() + float64(truth[i]*max(0, 1-j/8)) }, x)
	for name, l := range linearLearners(learner.RBA{}) {
		proba, wrong := poolProba(t, l, sampleOf(t, x, 2, truth[:50]...)), 0
		for row, class := range truth {
			if floats.MaxIdx(proba.RawRowView(row)) != class {
				wrong++
			}
		}
		if wrong > positives {
			t.Errorf("%s errs on %d rows, and guessing on %d", name, wrong, positives)
		}
	}
}
