package gp

import (
	"sync"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// Latent is the posterior of the latent functions, on the scale of logits.
type Latent struct {
	space   *space
	classes int
	mean    geometry.Expansion
	gains   func() []vec.Mat // as in belief; a model that only predicts may never need them
	// heldOut is as in belief, for every label. Those that expectation propagation did
	// not take have the means that it gave.
	heldOut vec.Mat
	// If the mean is a softmax mode, trials has its values at the first labelled rows before it learnt from those.
	trials vec.Mat
}

// extended reports whether the mean is a softmax mode; see [Latent.extend].
func (m *Latent) extended() bool { return m.trials.Cols() > 0 }

// adopt takes over a belief that is on the probit scale.
func (m *Latent) adopt(k geometry.Kernel, basis geometry.Points, fit belief) {
	scale := probitToLogit(m.classes)
	for j := range k {
		k[j].Weight *= scale * scale
	}
	vec.Scale(fit.alpha, 1/scale)
	for _, gain := range fit.gains {
		vec.Scale(gain, 1/(scale*scale))
	}
	vec.Scale(fit.heldOut, scale)
	m.mean, m.gains, m.heldOut = geometry.Expand(k, basis, fit.alpha), func() []vec.Mat { return fit.gains }, fit.heldOut
}

// Points returns the views of pool rows.
func (m *Latent) Points(pool pooled.Pool, rows []int) geometry.Points {
	return m.space.points(pool, rows)
}

// Evaluate calls f, which is [Latent.Means] or [Classifier.Logits], on up to a block of pool rows.
func (m *Latent) Evaluate(dst vec.Mat, pool pooled.Pool, rows []int, f func(dst vec.Mat, p geometry.Points)) {
	m.space.evaluate(dst, pool, rows, f)
}

// Means stores the latent means in dst, with a row for each class.
func (m *Latent) Means(dst vec.Mat, p geometry.Points) { means(dst, m.mean, p) }

// means stores an expansion's values in dst, where the second of two classes has 0.
func means(dst vec.Mat, e geometry.Expansion, p geometry.Points) {
	clear(dst.Row(dst.Rows() - 1))
	e.Evaluate(dst.Range(0, latents(dst.Rows())), p)
}

// Posterior returns the joint distribution at the points.
func (m *Latent) Posterior(p geometry.Points) pooled.Posterior {
	post := posterior(m.mean, m.gains(), p)
	if m.extended() { // whose mean has more than its basis
		m.mean.Evaluate(post.Mean, p)
	}
	post.Noise = probitToLogit(m.classes) * probitToLogit(m.classes)
	return post
}

// posterior returns the distribution at the points of functions with this mean and these gains, without its noise.
func posterior(mean geometry.Expansion, gains []vec.Mat, p geometry.Points) pooled.Posterior {
	cross := geometry.Gram(mean.Kernel, mean.Basis, p)
	gained := make([]vec.Mat, len(gains))
	for c, gain := range gains {
		gained[c] = vec.Product(gain, cross)
	}
	variance, diagonal := vec.New(mean.Alpha.Rows(), p.Len()), geometry.Diagonal(mean.Kernel, p)
	for c := range variance.Rows() {
		v := variance.Row(c)
		vec.AddColumnDots(v, gained[c%len(gained)], cross)
		for i := range v {
			v[i] = max(0, diagonal[i]-v[i])
		}
	}
	prior := sync.OnceValue(func() vec.Mat { return geometry.Gram(mean.Kernel, p, p) })
	covariance := func(dst *vec.Mat, c int) {
		dst.Resize(p.Len(), p.Len())
		vec.Copy(*dst, prior())
		vec.MulAdd(*dst, -1, cross.T(), gained[c%len(gained)])
	}
	return pooled.Posterior{Mean: vec.Product(mean.Alpha, cross), Variance: variance, Covariance: covariance}
}
