package sparse

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// draw returns n random vectors with indices below width, and the same as a matrix of 40 columns.
func draw(rng *rand.Rand, n, width int) ([]Vector, *mat.Dense) {
	vectors, dense := make([]Vector, n), mat.NewDense(n, 40, nil)
	for i := range vectors {
		for _, j := range rng.Perm(width)[:rng.IntN(8)] {
			e := Element{int32(j), rng.Float32() - 0.5}
			vectors[i] = append(vectors[i], e)
			dense.Set(i, j, float64(e.Value))
		}
	}
	return vectors, dense
}

func TestProductsAndCombinationsMatchDenseOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ functions, basisWidth, width int }{{1, 20, 40}, {11, 40, 20}} {
		basis, denseBasis := draw(rng, 9, c.basisWidth)
		others, denseOthers := draw(rng, 13, c.width)
		var want, wantValues mat.Dense
		want.Mul(denseBasis, denseOthers.T())
		want.Scale(2, &want)
		got := vec.New(9, 13)
		if AddProducts(got, 2, basis, others); !mat.EqualApprox(got.Dense(), &want, 1e-12) {
			t.Errorf("%+v: the products differ", c)
		}

		_, alpha := draw(rng, c.functions, 9)
		wantValues.Mul(alpha.Slice(0, c.functions, 0, 9), &want)
		l, values := Combine(vec.Of(alpha.Slice(0, c.functions, 0, 9)), basis), vec.New(c.functions, 13)
		if l.AddValues(values, 2, others); !mat.EqualApprox(values.Dense(), &wantValues, 1e-12) || !l.Valid(c.functions) {
			t.Errorf("%+v: the functions' values differ", c)
		}
	}
}
