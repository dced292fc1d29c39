package gp

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// extend turns the regression on the first labels into that on them all, in time linear
// in their number. It keeps the kernel, the noise and the warp. The function rests on a
// bounded basis, and what that cannot explain of a row counts as noise on its label
// (Snelson and Ghahramani, 2006).
func (m *Regression) extend(pool pooled.Pool, rows []int, values []float64) error {
	n, first, k := len(rows), len(m.given), m.mean.Kernel
	grown := func(s []float64) []float64 { return slices.Concat(s, values[first:]) }
	m.given, m.kept, m.heldOut, m.heldOutVariance = values, grown(m.kept), grown(m.heldOut), grown(m.heldOutVariance)
	parallel.Chunks(n-first, vec.Block, func(lo, hi int) {
		post := m.Posterior(m.Points(pool, rows[first+lo:first+hi]))
		copy(m.heldOut[first+lo:], post.Mean.Row(0))
		vec.Affine(m.heldOutVariance[first+lo:first+hi], post.Variance.Row(0), 1, m.noise)
	})
	m.shrinkOutliers(first)
	m.warp = m.warp.Covering(m.kept)

	basis := m.Points(pool, chooseBasis(rows, numberBasis, func(i int) float64 { return 1 / m.heldOutVariance[i] }))
	size, factor := basis.Len(), basisGram(k, basis)
	if !vec.Cholesky(factor) {
		return errIndefinite
	}
	// In these features the prior is white, and each label's noise has variance 1.
	features, z, noise := vec.New(size, n), m.warp.All(m.kept), make([]float64, n)
	parallel.Chunks(n, vec.Block, func(lo, hi int) {
		p, weights := m.Points(pool, rows[lo:hi]), make([]float64, hi-lo)
		block := geometry.Gram(k, basis, p)
		vec.SolveLower(factor, block)
		vec.AddColumnDots(weights, block, block)
		for i, prior := range geometry.Diagonal(k, p) {
			noise[lo+i] = m.noise + max(0, prior-weights[i])
			weights[i] = 1 / math.Sqrt(noise[lo+i])
			z[lo+i] *= weights[i]
		}
		for j := range size {
			vec.Times(features.Row(j)[lo:hi], block.Row(j), weights)
		}
	})
	precision, covariance := vec.Product(features, features.T()), vec.New(size, size)
	for j := range size {
		precision.Row(j)[j]++
	}
	if !vec.Cholesky(precision) {
		return errIndefinite
	}
	vec.Inverse(covariance, precision)
	weights := vec.Product(covariance, vec.Product(features, vec.Wrap(z, n, 1)))
	parallel.Chunks(n, vec.Block, func(lo, hi int) {
		block, leverages := features.Slice(0, size, lo, hi), make([]float64, hi-lo)
		vec.AddColumnDots(leverages, vec.Product(covariance, block), block)
		means := vec.Product(weights.T(), block)
		for at, fitted := range means.Row(0) {
			i, rest := lo+at, max(1e-9, 1-leverages[at])
			m.heldOut[i], m.heldOutVariance[i] = (z[i]-(z[i]-fitted)/rest)*math.Sqrt(noise[i]), noise[i]/rest
		}
	})

	// The gain is L⁻ᵀ·(I − covariance)·L⁻¹, for the factor L of the basis's kernel.
	vec.Scale(covariance, -1)
	for j := range size {
		covariance.Row(j)[j]++
	}
	vec.SolveUpper(factor.T(), covariance)
	m.gain = vec.Clone(covariance.T())
	vec.SolveUpper(factor.T(), m.gain)
	vec.SolveUpper(factor.T(), weights)
	m.mean = geometry.Expand(k, basis, vec.Clone(weights.T()))
	return nil
}
