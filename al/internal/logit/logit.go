// Package logit fits penalised multinomial logistic models: the one objective
// behind the linear learners and the classifier density ratio.
package logit

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/vec"
)

// Problem asks for the θ, one row for each class, that minimises
//
//	J(θ) = (1/n)·Σᵢ (cᵢ/aᵢ)·(−ln softmax(ln π + aᵢ·θ·φᵢ)[yᵢ]) + ½·Σₖⱼ λₖⱼ·θₖⱼ².
//
// J is convex. A column of λ is either positive or all zero, and in the second
// case the caller must know that a minimum exists.
type Problem struct {
	Features vec.Mat   // φ: one row for each feature and one column for each of n ≥ 1 examples
	Labels   []int     // y
	Lambda   vec.Mat   // λ: one row for each class and one column for each feature
	Base     []float64 // π, positive and of sum 1; nil stands for equal shares
	Scale    []float64 // a, positive; nil stands for 1
	Weight   []float64 // c, not negative; nil stands for 1
	L1       bool      // the penalty is Σ λ·|θ| instead
}

// Solution is the outcome of [Problem.Solve].
type Solution struct {
	Theta     vec.Mat
	Objective float64 // J, in nats
	Converged bool    // false if rounding or a limit of steps stopped the solver first
	// Shortfall is 0 if the solver converged, and otherwise a bound on how far J
	// is above its minimum, in nats for each unit of weight.
	Shortfall float64
}

// Newton's method takes about newtonSteps steps however the features are scaled,
// but a step costs the square of the number of unknowns. L-BFGS has cheap steps
// and needs from fewestSteps to thousands of them.
const (
	newtonSteps = 8
	fewestSteps = 60
	mostSteps   = 3000
	maxHessian  = 2048 // rows, which makes 32 MB
)

// Solve minimises J from θ = 0.
func (p Problem) Solve() (Solution, error) {
	o := newObjective(p)
	defer o.release()
	if !o.finite() {
		return Solution{}, errors.New("the inputs or weights are too large to fit a model to: rescale the columns")
	}
	if span, ok := o.span(); ok {
		return span.solve()
	}
	theta := make([]float64, o.classes*o.width)
	var converged bool
	switch budget := o.stepsForNewtonsPrice(); {
	case p.L1:
		converged = o.lasso(theta)
	case o.unknowns() > maxHessian:
		converged = o.lbfgs(theta, mostSteps)
	case budget < fewestSteps:
		converged = o.newton(theta)
	default: // Try L-BFGS until it has cost as much as Newton's method would.
		converged = o.lbfgs(theta, budget) || o.newton(theta)
	}
	s := Solution{Theta: o.matrix(theta), Objective: o.value(theta) + o.offset, Converged: converged}
	if !converged {
		s.Shortfall = min(s.Objective, o.suboptimality(theta)) / floats.Sum(o.weight) // J is never below 0
	}
	return s, nil
}

// suboptimality bounds what is left to gain from θ, the last point given to value. J
// curves at least as much as its squared penalty does, which gives ½·Σ gradient²/λ.
func (o *objective) suboptimality(theta []float64) (sum float64) {
	if o.L1 {
		return math.Inf(1)
	}
	grad, strongest := make([]float64, len(theta)), floats.Max(o.lambda)
	o.gradient(grad, theta)
	for at, g := range grad {
		sum += g * g / (2 * cmp.Or(o.lambda[at], strongest)) // the loss itself curves a free intercept
	}
	return sum
}

// stepsForNewtonsPrice estimates how many L-BFGS steps cost as much as a whole
// run of Newton's method, in multiply-adds at the speed of a matrix product.
func (o *objective) stepsForNewtonsPrice() int {
	n, m, k := float64(o.n), float64(o.unknowns()), float64(o.classes)
	newton := newtonSteps * (n*m*(m+float64(o.width))/2 + m*m*m/3)
	lbfgs := 4*n*k*float64(o.width+10) + 400*k*float64(o.width) + 1e5
	return int(math.Min(newton/lbfgs, mostSteps))
}
