package vec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSumsOfListedRows(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 200 {
			x, rows := random(t, r, 1+anySize(r), anySize(r)), make([]int, anySize(r))
			for i := range rows {
				rows[i] = r.IntN(x.rows)
			}
			k := len(rows) / 2
			sums, halves := random(t, r, 2, x.cols), random(t, r, 2, k)
			SumRows(sums, halves, x, rows[:2*k])
			check(t, "SumRows", sums, 1e-13, func(half, j int) float64 {
				return sum(k, func(i int) float64 { return halves.At(half, i) * x.At(rows[half*k+i], j) })
			})
		}
	})
}

func TestInterleaveFillsOnlyItsColumns(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 200 {
			src := random(t, r, anySize(r), anySize(r))
			columns := make([][]float64, src.rows)
			for j := range columns {
				columns[j] = slices.Clone(src.Row(j))
			}
			wider := New(src.cols, src.rows+2)
			Interleave(wider.Slice(0, src.cols, 1, 1+src.rows), columns)
			check(t, "Interleave", wider, 0, func(i, j int) float64 {
				if j == 0 || j > src.rows {
					return 0
				}
				return src.At(j-1, i)
			})
		}
	})
}
