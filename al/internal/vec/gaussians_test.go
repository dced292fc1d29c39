package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestGaussiansAddUp(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 100 {
			k, n := r.IntN(20), anySize(r)
			dst := random(t, r, r.IntN(5), anySize(r))
			weights, centres, block := anyLayout(t, r, dst.rows, n), random(t, r, k, n), random(t, r, k, dst.cols)
			before, rates, steep := clone(dst), make([]float64, k), []float64{0.1, 1, 1000}[r.IntN(3)]
			for j := range rates {
				rates[j] = steep * r.Float64()
			}
			AddGaussians(dst, -2, weights, centres, block, rates)
			check(t, "AddGaussians", dst, 1e-13*(1+steep), func(c, i int) float64 {
				return before.At(c, i) - 2*sum(n, func(a int) float64 {
					return weights.At(c, a) * math.Exp(-sum(k, func(j int) float64 { return rates[j] * math.Pow(centres.At(j, a)-block.At(j, i), 2) }))
				})
			})
		}
	})
}

func TestGaussiansHandOnNaN(t *testing.T) {
	onEveryPath(t, func(t *testing.T, _ *rand.Rand) {
		dst, one := New(1, 3), Wrap([]float64{1}, 1, 1)
		AddGaussians(dst, 1, one, one, Wrap([]float64{math.NaN(), 1e6, 1}, 1, 3), []float64{1})
		checkSlice(t, "AddGaussians", dst.Row(0), 1e-15, func(i int) float64 { return []float64{math.NaN(), 0, 1}[i] })
	})
}

func BenchmarkAddGaussians(b *testing.B) {
	defer func() { kernel = paths[0] }()
	dst, weights, centres, block := New(3, Block), dense(3, 200), dense(16, 200), Borrow(16, Block)
	Copy(*block, dense(16, Block))
	for _, kernel = range paths {
		b.Run(Path(), func(b *testing.B) {
			for b.Loop() {
				AddGaussians(dst, 1, weights, centres, *block, ones[:16])
			}
		})
	}
}
