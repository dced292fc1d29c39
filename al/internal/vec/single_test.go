package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSingleKernels(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		kept, redone, worst := 0, 0, 0.0
		for trial := range 120 {
			m, d, n := 1+anySize(r), 1+trial%19, min(anySize(r), Block)
			offset, unit := []float64{0, 1e9}[trial%2], []float64{1, 1e-100, 1e100}[trial%3]
			gamma := math.Pow(10, 8*r.Float64()-2) / (unit * unit)
			centres := tabulate(m, d, func(int, int) float64 { return unit * (offset + r.NormFloat64()) })
			// The points lie from a tenth to ten bandwidths from a centre, in each coordinate.
			points := tabulate(n, d, func(i, j int) float64 {
				return centres.At(i%m, j) + r.NormFloat64()*math.Pow(10, float64(i%5)/2-1)/math.Sqrt(gamma)
			})
			block, single := Clone(points.T()), NewSingleKernels(centres, gamma)
			got, want := randomSlice(t, r, n), make([]float64, n)
			again := single.LogSums(got, block)
			kept, redone = kept+n-again, redone+again
			LogKernelSums(want, centres, block, nil, gamma)
			for i := range want {
				worst = max(worst, math.Abs(got[i]-want[i]))
			}
			alone := make([]float64, n-n/2)
			single.LogSums(alone, points.Range(n/2, n).T())
			checkSlice(t, "in another position", alone, 0, func(i int) float64 { return got[n/2+i] })
		}
		if t.Logf("%d kept, %d redone, worst error %.2g", kept, redone, worst); !(worst < SingleTolerance) || kept < 1000 || redone < 1000 {
			t.Error("want an error within the tolerance, and many of each kind")
		}
	})
}

func TestSingleKernelsOfSpecialValues(t *testing.T) {
	onEveryPath(t, func(t *testing.T, _ *rand.Rand) {
		block, got, want := Wrap([]float64{1e30, 1e200, math.Inf(1), math.NaN()}, 1, 4), make([]float64, 4), make([]float64, 4)
		for _, centres := range [][]float64{{0, 1}, {-1e200, 1e200}} {
			NewSingleKernels(Wrap(centres, 2, 1), 0.5).LogSums(got, block)
			LogKernelSums(want, Wrap(centres, 2, 1), block, nil, 0.5)
			checkSlice(t, "LogSums", got, 0, func(i int) float64 { return want[i] })
		}
	})
}
