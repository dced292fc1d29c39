package density

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/logit"
	"github.com/querist-al/querist/al/internal/vec"
)

// Classifier trains logistic regression to tell source rows from target rows,
// with both samples given the same total weight. By Bayes' rule its odds for the
// source are the ratio. Linear, quadratic or kernel features, and the penalty, are
// selected as [Estimator] describes.
type Classifier struct{}

// String returns a name for legends.
func (Classifier) String() string { return "classifier" }

// FitRatio implements [Estimator].
func (e Classifier) FitRatio(source, target mat.Matrix) (Ratio, error) {
	return e.family().fitRatio(source, target)
}

func (e Classifier) family() family {
	return family{
		name: e.String(), penalties: []float64{100, 10, 1, 0.03}, rows: fitRows,
		candidates: []candidate{
			{"linear features", func(p pair) func(float64) function { return classify(p, expansion{}) }},
			{"quadratic features", func(p pair) func(float64) function { return classify(p, expansion{Quadratic: true}) }},
			{"kernel features", func(p pair) func(float64) function {
				return classify(p, expansion{Kernels: new(newBasis(p, 40, 0.35*p.radius))})
			}},
		},
	}
}

// expansion is the features φ of a point: its coordinates, a constant, and then
// any quadratic terms and kernels.
type expansion struct {
	// Quadratic adds the products of the 8 leading axes, the squares of the next 24,
	// and one sum of squares for all the rest.
	Quadratic bool
	Kernels   *basis
}

// Saved weights are in the order that these give, so they cannot change.
const crossedAxes, squaredAxes = 8, 32

func (e expansion) size(dims int) int {
	size := dims + 1
	if e.Quadratic {
		crossed := min(dims, crossedAxes)
		size += crossed*(crossed-1)/2 + min(dims, squaredAxes) + 1
	}
	if e.Kernels != nil {
		size += e.Kernels.size()
	}
	return size
}

func (e expansion) store(phi, u vec.Mat) {
	dims := u.Rows()
	vec.Copy(phi.Range(0, dims), u)
	one.store(phi.Row(dims), u)
	next := dims + 1
	if e.Quadratic {
		for a := range min(dims, squaredAxes) {
			for b := a; b == a || b < min(dims, crossedAxes); b++ {
				vec.Times(phi.Row(next), u.Row(a), u.Row(b))
				next++
			}
		}
		clear(phi.Row(next))
		for a := squaredAxes; a < dims; a++ {
			vec.AddTimes(phi.Row(next), u.Row(a), u.Row(a))
		}
		next++
	}
	if e.Kernels != nil {
		e.Kernels.store(phi.Range(next, phi.Rows()), u)
	}
}

// odds is the ratio exp(θ·φ).
type odds struct {
	Features expansion
	Weights  []float64 // θ
}

func (o *odds) store(dst []float64, u vec.Mat) {
	linear(dst, u, o.Weights, o.Features.store)
	vec.Exp(dst, dst, 1)
}

func (o *odds) valid(dims int) bool {
	kernels := o.Features.Kernels
	return (kernels == nil || kernels.valid(dims)) && len(o.Weights) == o.Features.size(dims)
}

// classify fits the odds on the given features.
func classify(p pair, features expansion) func(penalty float64) function {
	dims := p.source.Rows()
	size := features.size(dims)
	u := join(p.source, p.target)
	n := u.Cols()
	problem := logit.Problem{Features: vec.New(size, n), Labels: make([]int, n), Weight: make([]float64, n), Lambda: vec.New(2, size)}
	features.store(problem.Features, u)
	for i := range n {
		problem.Weight[i] = float64(n) / float64(2*p.target.Cols())
		if i < p.source.Cols() {
			problem.Labels[i], problem.Weight[i] = 1, float64(n)/float64(2*p.source.Cols())
		}
	}
	return func(penalty float64) function {
		for k := range 2 {
			lambda := problem.Lambda.Row(k)
			vec.Affine(lambda, lambda, 0, penalty/float64(p.fewest()))
			lambda[dims] = 0
		}
		solution, err := problem.Solve()
		if err != nil {
			// A setting that cannot be fitted predicts nothing, and so is not selected.
			return one
		}
		theta := floats.SubTo(make([]float64, size), solution.Theta.Row(1), solution.Theta.Row(0))
		return function{Odds: &odds{features, theta}}
	}
}
