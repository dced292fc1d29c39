package stream

import (
	"math"

	"github.com/querist-al/querist/al/internal/vec"
)

// posterior is a Gaussian belief about the weights of a logistic model.
type posterior struct {
	mean       []float64      // w
	covariance *vec.Symmetric // S, the inverse Hessian
	gain       []float64      // scratch for S·z
}

func newPosterior(size int) posterior {
	return posterior{make([]float64, size), vec.NewSymmetric(size), make([]float64, size)}
}

// logit returns the mean of the logit at z.
func (p *posterior) logit(z []float64) float64 { return vec.Dot(p.mean, z) }

// prepare sets the gain for z, as learn needs, and returns the logit's variance z·S·z.
func (p *posterior) prepare(z []float64) float64 {
	p.covariance.MulVec(p.gain, z)
	return vec.Dot(p.gain, z)
}

// learn takes in a weighted label for the point last prepared, whose logit has
// mean m and variance v.
func (p *posterior) learn(m, v float64, label bool, weight float64) {
	sign := float64(2*bit(label) - 1)
	margin, wrong := newMargin(sign*m, weight*v)
	p.update((sign*margin-m)/v, weight*wrong*(1-wrong), v)
}

// update moves the mean along the gain, and adds precision in its direction.
func (p *posterior) update(move, precision, v float64) {
	vec.Axpy(p.mean, move, p.gain)
	p.covariance.RankOne(-precision/(1+precision*v), p.gain)
}

// newMargin solves t = margin + reach·sigmoid(−t) for t, and returns sigmoid(−t) too.
// The difference of the two sides is convex below 0 and concave above it, so
// Newton's method from between 0 and the root cannot overshoot.
func newMargin(margin, reach float64) (t, wrong float64) {
	t = min(max(0, margin), margin+reach)
	for range 100 {
		wrong = 1 / (1 + math.Exp(t))
		step := (margin + reach*wrong - t) / (1 + reach*wrong*(1-wrong))
		t += step
		if math.Abs(step) < 1e-3 { // which leaves an error of about step²/2
			return t, wrong - wrong*(1-wrong)*step
		}
	}
	return t, wrong
}

// tighten adds precision, which may be negative, to the prior belief that w·z is 0.
func (p *posterior) tighten(z []float64, precision float64) {
	m, v := p.logit(z), p.prepare(z)
	p.update(-precision*m/(1+precision*v), precision, v)
}

// tightenWeight is tighten for weight j alone. It sets that weight's own terms
// directly, since the update would cancel all their digits after an outlier.
func (p *posterior) tightenWeight(j int, precision float64) {
	p.covariance.Row(p.gain, j)
	m, v := p.mean[j], p.gain[j]
	shrink := 1 / (1 + precision*v)
	p.update(-precision*m*shrink, precision, v)
	p.mean[j] = m * shrink
	for i, g := range p.gain {
		p.covariance.Set(i, j, g*shrink)
	}
}
