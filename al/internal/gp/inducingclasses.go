package gp

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	// The most basis rows for classes, and for numbers, which can be known more closely.
	classBasis, numberBasis = 512, 1024
	// crossValues bounds basis × labels: with many labels the basis shrinks,
	// though never below minBasis.
	crossValues = 1 << 25
	minBasis    = 128
	// curvatureRows is the number of labels that stand for all in the Hessian.
	curvatureRows = 4096
	descentSteps  = 25
)

// extend turns the model of the first labels into that of them all. It keeps
// the kernel. The mean is the posterior mode under a softmax
// likelihood, among expansions on a bounded basis, and the functions share the
// covariance of one Laplace approximation.
func (m *Latent) extend(pool pooled.Pool, rows, labels []int) error {
	n, k := len(rows), m.mean.Kernel
	first := m.heldOut
	m.heldOut = vec.New(m.classes, n)
	parallel.Chunks(n, vec.Block, func(lo, hi int) {
		m.Means(m.heldOut.Slice(0, m.classes, lo, hi), m.Points(pool, rows[lo:hi]))
	})
	p := vec.Clone(m.heldOut)
	vec.Softmax(p, nil)
	vec.Copy(m.heldOut.Slice(0, m.classes, 0, first.Cols()), first)
	m.extended = true
	basis := m.Points(pool, chooseBasis(rows, classBasis, func(i int) float64 { return p.At(labels[i], i) }))
	fit := mode{labels: labels, gram: basisGram(k, basis), cross: make([]vec.Mat, (n+vec.Block-1)/vec.Block)}
	parallel.Chunks(n, vec.Block, func(lo, hi int) {
		fit.cross[lo/vec.Block] = geometry.Gram(k, basis, m.Points(pool, rows[lo:hi]))
	})

	precision, covariance := fit.precision(p), vec.New(basis.Len(), basis.Len())
	if !vec.Cholesky(precision) {
		return errIndefinite
	}
	vec.Inverse(covariance, precision)
	m.mean = geometry.Expand(k, basis, fit.solve(m.classes, covariance))
	prior, gain := fit.gram, precision // whose memory is free now
	m.gains = sync.OnceValue(func() []vec.Mat {
		vec.Cholesky(prior) // its jitter makes it definite, and the precision showed it finite
		vec.Inverse(gain, prior)
		vec.Add(gain, -1, covariance)
		return []vec.Mat{gain}
	})
	return nil
}

// basisGram returns the kernel on a basis, with a jitter, since equal rows make it singular.
func basisGram(k geometry.Kernel, basis geometry.Points) vec.Mat {
	gram := geometry.Gram(k, basis, basis)
	for i := range basis.Len() {
		gram.Row(i)[i] += 1e-5 * (1 + gram.At(i, i))
	}
	return gram
}

// chooseBasis returns half its rows from the front, which is a uniform sample,
// and half from those that are least known, by a positive measure of each one's position.
func chooseBasis(rows []int, most int, known func(i int) float64) []int {
	size := max(minBasis, min(most, crossValues/len(rows)))
	best := top.New(size)
	for i, row := range rows {
		e := top.Entry{Rank: uint64(i), Row: row}
		if i >= size/2 {
			e.Score = -known(i)
		}
		best.Offer(e)
	}
	return best.Rows()
}

// mode is the problem of minimising over α, which has a row for each function,
//
//	½·tr(α·gram·αᵀ) − Σᵢ ln softmax(α·crossᵢ)[labelᵢ].
type mode struct {
	labels []int
	gram   vec.Mat   // on the basis
	cross  []vec.Mat // between the basis and each block of labelled rows
}

// precision returns a Hessian that serves every function, from a rough guess p
// at the rows' probabilities: each row has the curvature of its likeliest class.
func (f mode) precision(p vec.Mat) vec.Mat {
	blocks := f.cross[:min(len(f.cross), curvatureRows/vec.Block)]
	n := min(len(f.labels), curvatureRows)
	first, second := make([]float64, n), make([]float64, n)
	vec.TopTwo(first, second, p.Slice(0, p.Rows(), 0, n))
	weighted := vec.New(f.gram.Rows(), n)
	for i, best := range first {
		first[i] = math.Sqrt((0.02 + best*(1-best)) * float64(len(f.labels)) / float64(n))
	}
	for b, block := range blocks {
		lo, hi := b*vec.Block, b*vec.Block+block.Cols()
		for j := range block.Rows() {
			vec.Times(weighted.Row(j)[lo:hi], block.Row(j), first[lo:hi])
		}
	}
	h := vec.Clone(f.gram)
	parallel.Chunks(h.Rows(), 128, func(lo, hi int) { // Cholesky reads the lower triangle alone
		vec.MulAdd(h.Slice(lo, hi, 0, hi), 1, weighted.Range(lo, hi), weighted.Range(0, hi).T())
	})
	return h
}

// solve runs conjugate gradients, preconditioned by an inverse Hessian.
func (f mode) solve(classes int, inverse vec.Mat) vec.Mat {
	count, n := latents(classes), len(f.labels)
	alpha, direction := vec.New(count, f.gram.Rows()), vec.New(count, f.gram.Rows())
	z, change, p := vec.New(classes, n), vec.New(classes, n), vec.New(classes, n)
	parts, previous, before := make([]vec.Mat, len(f.cross)), vec.New(count, f.gram.Rows()), math.Inf(1)
	for range descentSteps {
		vec.Copy(p, z)
		vec.Softmax(p, nil)
		for i, label := range f.labels {
			p.Row(label)[i]--
		}
		parallel.Chunks(n, vec.Block, func(lo, hi int) {
			parts[lo/vec.Block] = vec.Product(f.cross[lo/vec.Block], p.Slice(0, count, lo, hi).T())
		})
		for _, part := range parts[1:] {
			vec.Add(parts[0], 1, part)
		}
		pull, gradient := vec.Product(alpha, f.gram), vec.Clone(parts[0].T())
		vec.Add(gradient, 1, pull)

		newton := vec.Product(gradient, inverse)
		decrement := vec.Inner(newton, gradient)
		if decrement < 1e-4*float64(n) {
			break
		}
		vec.Scale(direction, max(0, decrement-vec.Inner(newton, previous))/before) // Polak and Ribière
		vec.Add(direction, -1, newton)
		previous, before = gradient, decrement

		parallel.Chunks(n, vec.Block, func(lo, hi int) {
			vec.Mul(change.Slice(0, count, lo, hi), direction, f.cross[lo/vec.Block])
		})
		step := f.lineSearch(z, change, p, vec.Inner(pull, direction), vec.Inner(vec.Product(direction, f.gram), direction))
		vec.Add(alpha, step, direction)
		vec.Add(z, step, change)
	}
	return alpha
}

// lineSearch returns about the best step for the logits z + step·change, where
// the prior adds slope·step + curvature·step²/2. It uses p as scratch.
func (f mode) lineSearch(z, change, p vec.Mat, slope, curvature float64) (step float64) {
	for i, label := range f.labels {
		slope -= change.At(label, i)
	}
	lo, hi, expected := 0.0, math.Inf(1), make([]float64, z.Cols())
	for range 4 {
		vec.Copy(p, z)
		vec.Add(p, step, change)
		vec.Softmax(p, nil)
		clear(expected)
		vec.AddColumnDots(expected, p, change)
		for c := range p.Rows() {
			vec.Times(p.Row(c), p.Row(c), change.Row(c))
		}
		g := slope + curvature*step + floats.Sum(expected)
		h := curvature + vec.Inner(p, change) - vec.Dot(expected, expected)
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
