package stream

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestNewMarginSolvesItsEquation(t *testing.T) {
	for _, margin := range []float64{-1e6, -800, -30, -1, 0, 0.1, 30, 800} {
		for _, reach := range []float64{1e-9, 0.5, 4, 60, 1e4, 1e9} {
			got, wrong := newMargin(margin, reach)
			want := 1 / (1 + math.Exp(got))
			if miss := (margin + reach*want - got) / (1 + reach*want*(1-want)); !(math.Abs(miss) < 1e-6 && math.Abs(wrong-want) < 1e-4) {
				t.Errorf("newMargin(%v, %v) = %v, %v", margin, reach, got, wrong)
			}
		}
	}
}

// The rank-one updates must add up to the inverse of the prior plus the labels'
// curvatures, with the mean at the minimum of the same quadratic.
func TestPosteriorMatchesADirectSolve(t *testing.T) {
	const d = 6
	rng := rand.New(rand.NewPCG(1, 2))
	standard, p := newPrior(make([]float64, d))
	hessian, pull := mat.NewSymDense(d+1, nil), mat.NewVecDense(d+1, nil)
	for n := 2; n < 200; n++ {
		z := []float64{d: 1}
		for j := range d {
			z[j] = rng.NormFloat64()*float64(j+1)*math.Sqrt(float64(n)) + float64(n)
		}
		standard.add(z)
		standard.follow(&p, n)
		label, weight := rng.Float64() < 0.5, 1+rng.Float64()
		p.learn(p.logit(z), p.prepare(z), label, weight)
		logit := p.logit(z)
		chance, x := 1/(1+math.Exp(-logit)), mat.NewVecDense(d+1, z)
		curvature := weight * chance * (1 - chance)
		hessian.SymRankOne(hessian, curvature, x)
		pull.AddScaledVec(pull, curvature*logit+weight*(float64(bit(label))-chance), x)
	}
	for j, variance := range standard.variance {
		hessian.SetSym(j, j, hessian.At(j, j)+variance)
	}
	hessian.SymRankOne(hessian, centrePrecision, mat.NewVecDense(d+1, standard.centre))
	var mean, gain mat.VecDense
	probe := mat.NewVecDense(d+1, []float64{1, -2, 3, 0.5, 9, -1, 1})
	if mean.SolveVec(hessian, pull) != nil || gain.SolveVec(hessian, probe) != nil {
		t.Fatal("the Hessian is singular")
	}
	m, v := p.logit(probe.RawVector().Data), p.prepare(probe.RawVector().Data)
	if wantM, wantV := mat.Dot(&mean, probe), mat.Dot(&gain, probe); math.Abs(m/wantM-1) > 1e-3 || math.Abs(v/wantV-1) > 1e-3 {
		t.Errorf("the score is %v with variance %v, want %v and %v", m, v, wantM, wantV)
	}
}
