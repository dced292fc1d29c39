package logit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/vec"
)

// blobs returns a problem with a Gaussian blob for each class and λ = 0.5/n.
func blobs(n, width, classes int) Problem {
	rng := rand.New(rand.NewPCG(uint64(n), uint64(width)))
	p := Problem{Features: vec.New(width, n), Labels: make([]int, n)}
	p.Lambda = vec.Wrap(slices.Repeat([]float64{0.5 / float64(n)}, classes*width), classes, width)
	centres := make([]float64, classes)
	for j := range width {
		for k := range centres {
			centres[k] = 2 * rng.NormFloat64() / math.Sqrt(float64(width))
		}
		for i := range n {
			p.Labels[i] = i % classes
			if p.Features.Row(j)[i] = 1; j > 0 {
				p.Features.Row(j)[i] = centres[i%classes] + rng.NormFloat64()
			}
		}
	}
	return p
}

// uneven gives every row its own scale and weight, and every coefficient its own λ.
func uneven(p Problem) Problem {
	rng := rand.New(rand.NewPCG(1, 2))
	for range p.Labels {
		p.Scale, p.Weight = append(p.Scale, 0.2+2*rng.Float64()), append(p.Weight, 3*rng.Float64())
	}
	for k := range p.Lambda.Rows() {
		for j := range p.Lambda.Cols() {
			p.Lambda.Row(k)[j] *= 0.5 + 4*rng.Float64()
		}
	}
	return p
}

// plainLoss is the first term of J, written straight from its formula.
func plainLoss(p Problem, theta []float64) (sum float64) {
	width, z := p.Features.Rows(), make([]float64, p.Lambda.Rows())
	for i, y := range p.Labels {
		clear(z)
		for at, t := range theta {
			z[at/width] += p.Scale[i] * t * p.Features.At(at%width, i)
		}
		sum += p.Weight[i] / p.Scale[i] * (floats.LogSumExp(z) - z[y])
	}
	return sum / float64(len(p.Labels))
}

func solve(t testing.TB, p Problem) (theta []float64, objective float64) {
	t.Helper()
	s, err := p.Solve()
	if err != nil || !s.Converged {
		t.Fatalf("error %v, converged %t", err, s.Converged)
	}
	return s.Theta.Dense().RawMatrix().Data, s.Objective
}

func TestSolutionIsStationary(t *testing.T) {
	for _, shape := range [][3]int{{1, 3, 2}, {2, 5, 4}, {40, 6, 2}, {40, 6, 5}, {12, 50, 3}} {
		for _, l1 := range []bool{false, true} {
			p := uneven(blobs(shape[0], shape[1], shape[2]))
			p.L1 = l1
			theta, objective := solve(t, p)
			want := plainLoss(p, theta)
			slopes := fd.Gradient(nil, func(x []float64) float64 { return plainLoss(p, x) }, theta, &fd.Settings{Formula: fd.Central})
			for at, v := range theta {
				lambda := p.Lambda.At(at/shape[1], at%shape[1])
				off, penalty := math.Abs(slopes[at]+lambda*v), lambda*v*v/2
				if l1 {
					if off, penalty = math.Abs(slopes[at]+math.Copysign(lambda, v)), lambda*math.Abs(v); v == 0 {
						off = math.Abs(slopes[at]) - lambda
					}
				}
				if want += penalty; off > 1e-5 {
					t.Errorf("shape %v, ℓ1 %t: coefficient %d is %g from stationary", shape, l1, at, off)
				}
			}
			if math.Abs(objective-want) > 1e-12 {
				t.Errorf("shape %v, ℓ1 %t: J = %v, want %v", shape, l1, objective, want)
			}
		}
	}
}

func TestNewtonAndLBFGSAgree(t *testing.T) {
	p := uneven(blobs(60, 8, 4))
	newton, lbfgs := make([]float64, 32), make([]float64, 32)
	if o := newObjective(p); !o.newton(newton) || !o.lbfgs(lbfgs, mostSteps) {
		t.Fatal("no convergence")
	}
	if !floats.EqualApprox(newton, lbfgs, 1e-5) {
		t.Errorf("Newton gives %v\nL-BFGS gives %v", newton, lbfgs)
	}
}

func TestSpanKeepsTheSolution(t *testing.T) {
	p := blobs(12, 40, 3)
	p.Scale, p.Weight = slices.Repeat([]float64{0.5, 2, 1e-300}, 4), slices.Repeat([]float64{1, 3}, 6)
	for j := range 40 {
		p.Features.Row(j)[1] = p.Features.At(j, 0) // one example twice, with two labels
	}
	o, want := newObjective(p), make([]float64, 120)
	if _, ok := o.span(); !ok || !o.newton(want) {
		t.Fatal("the span does not apply, or Newton's method did not converge")
	}
	if got, _ := solve(t, p); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("θ differs by %g", floats.Distance(got, want, math.Inf(1)))
	}
}

// As a row's scale goes to 0 its pull on θ tends to a limit, while its term of J grows without one.
func TestVanishingScaleKeepsTheFit(t *testing.T) {
	for _, width := range []int{4, 1500} {
		p := uneven(blobs(30, width, 3))
		p.Scale[0] = 1e-9
		want, _ := solve(t, p)
		p.Scale[0] = 1e-300
		if got, _ := solve(t, p); !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("%d features: θ moved by %g", width, floats.Distance(got, want, math.Inf(1)))
		}
	}
}

func TestFreeInterceptGivesClassShares(t *testing.T) {
	p := Problem{Features: vec.Wrap([]float64{1, 1, 1, 1}, 1, 4), Labels: []int{0, 1, 1, 1}, Lambda: vec.New(2, 1)}
	if theta, _ := solve(t, p); math.Abs(theta[1]-theta[0]-math.Log(3)) > 1e-7 {
		t.Errorf("θ = %v, want a difference of ln 3", theta)
	}
}

func TestSuboptimalityBoundsWhatIsLeft(t *testing.T) {
	p := uneven(blobs(60, 8, 4))
	_, least := solve(t, p)
	for _, steps := range []int{2, 5, 10} {
		o, theta := newObjective(p), make([]float64, 32)
		o.lbfgs(theta, steps)
		if left := o.value(theta) - least; left <= 0 || o.suboptimality(theta) < left {
			t.Errorf("after %d steps %g is left, and the bound is %g", steps, left, o.suboptimality(theta))
		}
	}
}

func TestLostDigitsGiveAShortfall(t *testing.T) {
	p := blobs(60, 4, 3)
	for j := 1; j < 4; j++ {
		floats.AddConst(1e9, p.Features.Row(j))
	}
	if s, err := p.Solve(); err != nil || s.Converged || s.Shortfall < 0.1 {
		t.Errorf("error %v, converged %t, shortfall %g", err, s.Converged, s.Shortfall)
	}
}

func TestOverflowIsAnError(t *testing.T) {
	p := blobs(5, 3, 2)
	p.Features.Row(1)[2] = 1e200
	if _, err := p.Solve(); err == nil {
		t.Error("no error")
	}
}

func TestCoresDoNotMatter(t *testing.T) {
	p := blobs(2200, 250, 10)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, _ := solve(t, p)
	runtime.GOMAXPROCS(3)
	if three, _ := solve(t, p); !slices.Equal(one, three) {
		t.Error("θ differs between one core and three")
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, shape := range [][3]int{{25, 17, 3}, {200, 17, 3}, {50, 65, 10}, {200, 769, 2}, {200, 2001, 3}, {2000, 17, 50}, {2000, 769, 10}, {50_000, 17, 3}} {
		b.Run(fmt.Sprintf("labels=%d/features=%d/classes=%d", shape[0], shape[1], shape[2]), func(b *testing.B) {
			p := blobs(shape[0], shape[1], shape[2])
			b.ReportAllocs()
			for b.Loop() {
				solve(b, p)
			}
		})
	}
}
