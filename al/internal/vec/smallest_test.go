package vec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSmallestMatchesSorting(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for trial := range 300 {
			x, k, distinct := make([]float64, 3*anySize(r)), 1+trial%19, 1<<(trial%11)
			var order []int
			for i := range x {
				if x[i] = []float64{math.NaN(), math.Inf(1)}[i%2]; r.IntN(50) >= trial%50 {
					x[i], order = float64(r.IntN(distinct)-3), append(order, i)
				}
			}
			slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
			values, at := make([]float64, k), make([]int, k)
			Smallest(values, at, x)
			for a := range k {
				want, wantAt := math.Inf(1), 0
				if a < len(order) {
					want, wantAt = x[order[a]], order[a]
				}
				if values[a] != want || at[a] != wantAt {
					t.Fatalf("place %d of %d elements is %v at %d, want %v at %d", a, len(x), values[a], at[a], want, wantAt)
				}
			}
		}
	})
}

func TestTake(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for rows := range 10 {
		x, columns := random(t, r, rows, 9), []int{8, 0, 3, 3}
		check(t, "Take", Take(x, columns), 0, func(i, j int) float64 { return x.At(i, columns[j]) })
	}
}
