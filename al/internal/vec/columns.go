package vec

import "slices"

// CentreColumns takes each column's mean from it.
func CentreColumns(z Mat) {
	sum, each := make([]float64, z.Cols()), slices.Repeat([]float64{1}, z.Rows())
	MulVec(sum, z.T(), each)
	RankOne(z, -1/float64(z.Rows()), each, sum)
}

// Orthonormalise makes the columns of z orthonormal, as far as its rank allows,
// and reports success.
func Orthonormalise(z Mat) bool {
	gram, rows := Product(z.T(), z), Clone(z.T())
	for j := range gram.Rows() {
		gram.Row(j)[j] += 1e-11 * (1 + gram.At(j, j))
	}
	if !Cholesky(gram) {
		return false
	}
	SolveLower(gram, rows)
	Copy(z, rows.T())
	return true
}
