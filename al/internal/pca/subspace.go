package pca

import (
	"math/rand/v2"

	"github.com/querist-al/querist/al/internal/vec"
)

// Subspace returns k orthonormal rows that nearly span the leading principal axes of the
// centred columns of z, and reports success. Rows beyond the rank of z shrink towards 0.
func Subspace(z vec.Mat, k int) (vec.Mat, bool) {
	const passes = 3
	scale := 1 / (vec.Inner(z, z) + 1e-300) // frees the result from the units of z
	basis, ok := iterate(z.Rows(), k, passes, func(u vec.Mat) vec.Mat {
		image := vec.Product(z, vec.Product(u.T(), z).T())
		vec.Scale(image, scale*float64(z.Rows()))
		return image
	})
	return vec.Clone(basis.T()), ok
}

// iterate returns k orthonormal columns that nearly span the leading eigenvectors of a
// symmetric operator on n dimensions (Halko, Martinsson and Tropp, 2011), and reports success.
func iterate(n, k, passes int, apply func(u vec.Mat) vec.Mat) (vec.Mat, bool) {
	basis, rng := vec.New(n, min(n, k)), rand.New(rand.NewPCG(3, 4))
	for i := range n {
		for j := range basis.Cols() {
			basis.Row(i)[j] = rng.Float64() - 0.5
		}
	}
	for range passes {
		if basis = apply(basis); !vec.Orthonormalise(basis) {
			return basis, false
		}
	}
	return basis, true
}
