package sparse

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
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

func TestAGraphPassesVotesThroughItsCommonestIndices(t *testing.T) {
	// The totals are 4, 2 and 1, so the last index is left out. The mean value is then 3/2, and the sum 6.
	vectors := []Vector{{{0, 1}, {1, 1}}, {{0, 3}, {2, 1}}, {{1, 1}}}
	const scale, first, second = 3.0 / 6, 4 + 6.0, 2 + 6.0
	got := vec.New(1, 3)
	passed := NewGraph(Commonest(vectors, 2), 4).Pass(got, 2, vec.Wrap([]float64{1, 10, 100}, 1, 3))
	if want := []float64{2 * scale * (30/first + 100/second), 2 * scale * 3 / first, 2 * scale / second}; !floats.EqualApprox(got.Row(0), want, 1e-5) {
		t.Errorf("the vectors got %v, want %v", got.Row(0), want)
	}

	got = vec.New(1, 3)
	Combine(vec.Wrap([]float64{7}, 1, 1), []Vector{{{2, 1}, {0, 2}}}).Plus(3, passed).AddValues(got, 1, []Vector{{{0, 1}}, {{1, 1}}, {{2, 1}}})
	if want := []float64{14 + 3*scale*31/first, 3 * scale * 101 / second, 7}; !floats.EqualApprox(got.Row(0), want, 1e-5) {
		t.Errorf("the sum of two functions has the slopes %v, want %v", got.Row(0), want)
	}
}
