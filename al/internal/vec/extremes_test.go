package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWiden(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 40 {
			rows, cols := 1+anySize(r), 1+anySize(r)
			z, old := Clone(anyLayout(t, r, rows, cols)), randomSlice(t, r, cols)
			low, high := slices.Clone(old), slices.Clone(old)
			Widen(low, high, z)
			checkSlice(t, "low", low, 0, func(j int) float64 { return min(old[j], slices.Min(column(z, j))) })
			checkSlice(t, "high", high, 0, func(j int) float64 { return max(old[j], slices.Max(column(z, j))) })
			j := r.IntN(cols)
			z.Row(r.IntN(rows))[j] = math.NaN()
			if Widen(low, high, z); !math.IsNaN(high[j]) {
				t.Errorf("a NaN leaves %v", high[j])
			}
		}
	})
}
