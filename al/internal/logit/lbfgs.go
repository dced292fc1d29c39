package logit

import (
	"slices"

	"github.com/querist-al/querist/al/internal/vec"
)

// remembered is the number of steps from which L-BFGS estimates the curvature.
const remembered = 10

// lbfgs minimises J from θ = 0 in at most so many steps, and reports whether it converged.
// J is convex, so any step that lowers it will do. On problems this small, gonum's L-BFGS
// spends more on its own loops and goroutines than on J.
func (o *objective) lbfgs(theta []float64, steps int) bool {
	n, k, spread := len(theta), float64(o.classes), o.spread()
	h := curvature{diagonal: make([]float64, n), scratch: make([]float64, n), scale: 1}
	for at := range n {
		h.diagonal[at] = 1 / (spread[at%o.width]*(k-1)/(k*k) + o.lambda[at])
	}
	grad, step, moved, turned := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	value := o.value(theta)
	o.gradient(grad, theta)
	for range steps {
		if h.flat(grad, o.tolerance/100) {
			return true
		}
		copy(moved, theta)
		copy(turned, grad)
		h.newtonStep(step, grad)
		var fell bool
		if value, fell = o.descend(theta, step, value, -vec.Dot(grad, step)); !fell {
			return h.flat(grad, o.tolerance)
		}
		o.gradient(grad, theta)
		vec.Axpy(moved, -1, theta)
		vec.Axpy(turned, -1, grad)
		moved, turned = h.learn(moved, turned)
	}
	return false
}

// curvature estimates the inverse Hessian from that of the first one's diagonal and the latest steps.
type curvature struct {
	diagonal, scratch []float64
	scale             float64  // on the diagonal, which fits it to the latest step
	pairs             []secant // oldest first
}

// secant is a change s in θ, the change y in the gradient that came of it, and s·y.
type secant struct {
	s, y []float64
	sy   float64
}

// flat reports whether no squared slope is above a limit, in the units that the diagonal sets.
func (h *curvature) flat(grad []float64, limit float64) bool {
	for at, slope := range grad {
		if !(slope*slope*h.diagonal[at] <= limit) {
			return false
		}
	}
	return true
}

// learn takes over s and y, and returns two vectors that are free.
func (h *curvature) learn(s, y []float64) (_, _ []float64) {
	sy := vec.Dot(s, y)
	if !(sy > 0) { // by rounding
		return s, y
	}
	vec.Times(h.scratch, y, h.diagonal)
	h.scale = sy / vec.Dot(h.scratch, y)
	if h.pairs = append(h.pairs, secant{s, y, sy}); len(h.pairs) <= remembered {
		return slices.Clone(s), slices.Clone(y)
	}
	oldest := h.pairs[0]
	h.pairs = slices.Delete(h.pairs, 0, 1)
	return oldest.s, oldest.y
}

// newtonStep stores −H⁻¹·grad, by the two-loop recursion.
func (h *curvature) newtonStep(step, grad []float64) {
	var along [remembered]float64
	vec.Affine(step, grad, -1, 0)
	for i, p := range slices.Backward(h.pairs) {
		along[i] = vec.Dot(p.s, step) / p.sy
		vec.Axpy(step, -along[i], p.y)
	}
	vec.Times(step, step, h.diagonal)
	vec.Affine(step, step, h.scale, 0)
	for i, p := range h.pairs {
		vec.Axpy(step, along[i]-vec.Dot(p.y, step)/p.sy, p.s)
	}
}
