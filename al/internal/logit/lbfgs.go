package logit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/querist-al/querist/al/internal/vec"
)

// lbfgs minimises J from θ = 0 in at most so many steps, and reports whether it
// converged. It works in units that give the first Hessian a unit diagonal.
func (o *objective) lbfgs(theta []float64, steps int) bool {
	unit, spread := make([]float64, len(theta)), o.spread()
	k := float64(o.classes)
	for at := range unit {
		unit[at] = 1 / math.Sqrt(spread[at%o.width]*(k-1)/(k*k)+o.lambda[at])
	}
	var value float64
	visited := slices.Repeat([]float64{math.NaN()}, len(theta))
	visit := func(x []float64) float64 {
		if !floats.Equal(x, visited) {
			copy(visited, x)
			vec.Times(theta, x, unit)
			value = o.value(theta)
		}
		return value
	}
	problem := optimize.Problem{Func: visit, Grad: func(grad, x []float64) {
		visit(x)
		o.gradient(grad, theta)
		vec.Times(grad, grad, unit)
	}}
	flat := math.Sqrt(o.tolerance) / 100
	settings := &optimize.Settings{MajorIterations: steps, Converger: flatness(flat)}
	// An error says that the line search has met rounding. The best point is
	// still returned, and its gradient tells whether that is good enough.
	result, _ := optimize.Minimize(problem, make([]float64, len(theta)), settings, &optimize.LBFGS{Store: 10, GradStopThreshold: math.NaN()})
	if result == nil {
		clear(theta)
		return false
	}
	vec.Times(theta, result.X, unit)
	return result.Status != optimize.IterationLimit && floats.Norm(result.Gradient, math.Inf(1)) <= 100*flat
}

// flatness stops a search once every slope is below it. It stands in for gonum's own
// two tests, whose norms take a fifth of the time.
type flatness float64

func (flatness) Init(int) {}

func (f flatness) Converged(at *optimize.Location) optimize.Status {
	if slices.ContainsFunc(at.Gradient, func(slope float64) bool { return !(math.Abs(slope) < float64(f)) }) {
		return optimize.NotTerminated
	}
	return optimize.GradientThreshold
}
