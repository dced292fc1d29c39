package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/vec"
)

const descentSteps = 15

// mode is the problem of minimising, over the unknowns x of some parts,
//
//	Σ ½·x·pull(x) − Σᵢ ln softmax(Σ forward(x))ᵢ[labelᵢ].
type mode struct {
	labels []int
	parts  []*part
	logits vec.Mat // at the present unknowns
}

// part is unknowns on which the logits depend linearly, under a normal prior.
type part struct {
	x        vec.Mat
	forward  func(logits, x vec.Mat)         // adds to those of each function
	backward func(residuals vec.Mat) vec.Mat // its transpose
	// These multiply by the prior's precision, and by about the inverse of the Hessian.
	pull, precondition func(vec.Mat) vec.Mat

	direction, gradient, newton vec.Mat // of the latest step
}

// descend runs preconditioned conjugate gradients from the present unknowns, without the first so many labels.
func (f mode) descend(heldOut int) {
	classes, n := f.logits.Rows(), len(f.labels)
	change, p := vec.New(classes, n), vec.New(classes, n)
	used := func(m vec.Mat) vec.Mat { return m.Slice(0, classes, heldOut, n) }
	for _, u := range f.parts {
		u.direction = vec.New(u.x.Rows(), u.x.Cols())
		u.gradient = u.direction
	}
	before := math.Inf(1)
	for range descentSteps {
		vec.Copy(p, f.logits)
		vec.Softmax(p, nil)
		for i, label := range f.labels {
			p.Row(label)[i]--
		}
		vec.Scale(p.Slice(0, classes, 0, heldOut), 0)
		var decrement, overlap float64
		for _, u := range f.parts {
			gradient := u.backward(p.Range(0, latents(classes)))
			vec.Add(gradient, 1, u.pull(u.x))
			u.newton = u.precondition(gradient)
			decrement, overlap, u.gradient = decrement+vec.Inner(u.newton, gradient), overlap+vec.Inner(u.newton, u.gradient), gradient
		}
		if decrement < 1e-4*float64(n) {
			return
		}
		vec.Scale(change, 0)
		var slope, curvature float64
		for _, u := range f.parts {
			vec.Scale(u.direction, max(0, decrement-overlap)/before) // Polak and Ribière
			vec.Add(u.direction, -1, u.newton)
			u.forward(change.Range(0, latents(classes)), u.direction)
			pull := u.pull(u.direction)
			slope, curvature = slope+vec.Inner(pull, u.x), curvature+vec.Inner(pull, u.direction)
		}
		step := lineSearch(f.labels[heldOut:], used(f.logits), used(change), used(p), slope, curvature)
		for _, u := range f.parts {
			vec.Add(u.x, step, u.direction)
		}
		vec.Add(f.logits, step, change)
		before = decrement
	}
}

// lineSearch returns about the best step for the logits z + step·change, where
// the prior adds slope·step + curvature·step²/2. It uses p as scratch.
func lineSearch(labels []int, z, change, p vec.Mat, slope, curvature float64) (step float64) {
	for i, label := range labels {
		slope -= change.At(label, i)
	}
	lo, hi := 0.0, math.Inf(1)
	for range 4 {
		vec.Copy(p, z)
		vec.Add(p, step, change)
		vec.Softmax(p, nil)
		mean, variance := summedMoments(p, change)
		g, h := slope+curvature*step+mean, curvature+variance
		if g < 0 {
			lo = step
		} else {
			hi = step
		}
		if step -= g / h; !(lo <= step && step <= hi) { // Newton's step left the bracket
			step = (lo + hi) / 2
		}
	}
	return step
}

// summedMoments returns the mean and the variance of each column of z under the
// probabilities p, summed over the columns. It overwrites p.
func summedMoments(p, z vec.Mat) (mean, variance float64) {
	means := make([]float64, z.Cols())
	vec.AddColumnDots(means, p, z)
	for c := range p.Rows() {
		vec.Times(p.Row(c), p.Row(c), z.Row(c))
	}
	return floats.Sum(means), vec.Inner(p, z) - vec.Dot(means, means)
}
