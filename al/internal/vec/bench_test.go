package vec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func dense(rows, cols int) Mat {
	r := rand.New(rand.NewPCG(1, 2))
	return tabulate(rows, cols, func(int, int) float64 { return r.NormFloat64() })
}

func benchFlops(b *testing.B, name string, flops int, work func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			work()
		}
		b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
	})
}

func BenchmarkMul(b *testing.B) {
	for _, shape := range [][3]int{{3, 16, 256}, {200, 16, 256}, {16, 256, 16}, {50, 768, 256}, {768, 768, 768}, {2000, 2000, 2000}} {
		m, k, n := shape[0], shape[1], shape[2]
		c, x, y := New(m, n), dense(m, k), dense(k, n)
		xT, yT := Wrap(x.data, k, m).T(), Wrap(y.data, n, k).T()
		name := fmt.Sprintf("%dx%dx%d", m, k, n)
		benchFlops(b, name+"/AB", 2*m*k*n, func() { Mul(c, x, y) })
		benchFlops(b, name+"/AtB", 2*m*k*n, func() { Mul(c, xT, y) })
		benchFlops(b, name+"/ABt", 2*m*k*n, func() { Mul(c, x, yT) })
	}
}

func BenchmarkCholesky(b *testing.B) {
	for _, n := range []int{10, 50, 200, 500, 2000} {
		a, l, inverse := positiveDefinite(b, rand.New(rand.NewPCG(1, 2)), n), New(n, n), New(n, n)
		sides, x, v := dense(n, Block), New(n, Block), make([]float64, n)
		benchFlops(b, fmt.Sprint(n, "/factor"), n*n*n/3, func() { Copy(l, a); Cholesky(l) })
		benchFlops(b, fmt.Sprint(n, "/solve"), n*n*Block, func() { Copy(x, sides); SolveLower(l, x) })
		benchFlops(b, fmt.Sprint(n, "/vector"), 2*n*n, func() { copy(v, sides.data); SolveVec(l, v) })
		benchFlops(b, fmt.Sprint(n, "/inverse"), 2*n*n*n/3, func() { Inverse(inverse, l) })
	}
}

// BenchmarkPool passes over a million rows of 16 columns.
func BenchmarkPool(b *testing.B) {
	x, centres := dense(1<<20, 16), dense(200, 16)
	mean, sd := Moments(x)
	z, out := New(3, Block), New(2, Block)
	scan := func(name string, work func(block Mat)) {
		b.Run(name, func(b *testing.B) {
			var block Mat
			for b.Loop() {
				for lo := 0; lo < x.rows; lo += Block {
					Gather(&block, x.Range(lo, lo+Block), nil, mean, sd)
					work(block)
				}
			}
		})
	}
	scan("margin", func(block Mat) {
		Mul(z, centres.Range(0, 3), block)
		Softmax(z, nil)
		TopTwo(out.Row(0), out.Row(1), z)
	})
	scan("nearest", func(block Mat) { LeastSqDist(out.Row(0), centres, block) })
	scan("density", func(block Mat) { LogKernelSums(out.Row(0), centres, block, nil, 0.5) })
	b.Run("moments", func(b *testing.B) {
		for b.Loop() {
			Moments(x)
		}
	})
}

func BenchmarkSquare(b *testing.B) {
	for _, n := range []int{5, 17, 65} {
		a, x, y := *Borrow(n, n), dense(1, n).data, make([]float64, n)
		Copy(a, dense(n, n))
		benchFlops(b, fmt.Sprint(n, "/MulVec"), 2*n*n, func() { MulVec(y, a, x) })
		benchFlops(b, fmt.Sprint(n, "/RankOne"), 2*n*n, func() { RankOne(a, 1e-9, x, x) })
		s := NewSymmetric(n)
		benchFlops(b, fmt.Sprint(n, "/Symmetric/Quadratic"), n*n, func() { s.Quadratic(x) })
		benchFlops(b, fmt.Sprint(n, "/Symmetric/MulVec"), 2*n*n, func() { s.MulVec(y, x) })
		benchFlops(b, fmt.Sprint(n, "/Symmetric/RankOne"), n*n, func() { s.RankOne(1e-9, x) })
	}
}

func BenchmarkGather(b *testing.B) {
	for _, d := range []int{2, 16, 64, 768} {
		x := Wrap(slices.Repeat([]float64{1}, 3<<23), 3<<23/d, d)
		b.Run(fmt.Sprint(d), func(b *testing.B) {
			var block Mat
			b.SetBytes(int64(8 * len(x.data)))
			for b.Loop() {
				for lo := 0; lo < x.rows; lo += Block {
					Gather(&block, x.Range(lo, lo+Block), nil, nil, nil)
				}
			}
		})
	}
}
