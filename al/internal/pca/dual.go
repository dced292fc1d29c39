package pca

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/vec"
)

// DualAxes finds up to k leading principal axes of n rows X that are known only
// through gram, which returns X·Xᵀ·u. It returns the u whose columns make Xᵀ·u those
// unit axes, nearly, after passes + 1 calls of gram. If the rows are all equal, u is
// one column of zeros.
//
// Unlike [Fit], it iterates on a subspace of the rows and not of the columns, which
// suits sparse rows with very many columns.
func DualAxes(n, k, passes int, gram func(u vec.Mat) vec.Mat) vec.Mat {
	const leastVariance, leastShare = 1e-9, 1e-6 // of the largest; below either, an axis is rounding error
	centred := func(u vec.Mat) vec.Mat {
		vec.CentreColumns(u)
		u = gram(u)
		vec.CentreColumns(u)
		return u
	}
	basis, ok := iterate(n, k, passes, centred)
	if !ok {
		return vec.New(n, 1)
	}
	image := centred(basis)
	variances, rotation, err := eigen(vec.Product(basis.T(), image))
	m := slices.IndexFunc(append(variances, 0), func(v float64) bool { return v <= max(leastVariance, leastShare*variances[0]) })
	if err != nil || m == 0 {
		return vec.New(n, 1)
	}
	// The images are one pass nearer than the basis. One of length λ gives an axis of length λ^1.5.
	u := vec.Product(rotation.Range(0, m), image.T())
	for c := range m {
		vec.Affine(u.Row(c), u.Row(c), math.Pow(vec.Dot(u.Row(c), u.Row(c)), -0.75), 0)
	}
	return vec.Clone(u.T())
}
