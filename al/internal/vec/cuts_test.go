package vec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A score is 1 plus the squares of the targets that the two sides' means explain.
func TestTryCutsScoresTheSquaresExplained(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 200 {
			x, rows := random(t, r, 1+anySize(r), 1+anySize(r)), make([]int, 1+anySize(r))
			values, classes, runs := randomSlice(t, r, len(rows)), make([]int, len(rows)), []Run{{}}
			for i := range rows {
				if i > 0 && r.IntN(5) == 0 {
					runs = append(runs, Run{})
				}
				rows[i], classes[i] = r.IntN(x.rows), len(runs)-1
				runs[classes[i]].Len++
				runs[classes[i]].Total += values[i]
			}
			scores, cuts := randomSlice(t, r, x.cols), randomSlice(t, r, x.cols)
			for j := range cuts {
				cuts[j] = float64(r.IntN(4)) / 4 // at 0, the least is not above itself
			}
			shares, columns := slices.Clone(cuts), tabulate(x.cols, len(rows), func(j, i int) float64 { return x.At(rows[i], j) })
			TryCuts(scores, cuts, x, rows, values, runs)
			checkSlice(t, "the cuts", cuts, 1e-15, func(j int) float64 {
				return (1-shares[j])*slices.Min(columns.Row(j)) + shares[j]*slices.Max(columns.Row(j))
			})
			checkSlice(t, "the scores", scores, 1e-12, func(j int) float64 {
				sums, sizes := New(2, len(runs)), [2]float64{}
				for i, v := range columns.Row(j) {
					sums.Row(OneIf(v > cuts[j]))[classes[i]] += values[i]
					sizes[OneIf(v > cuts[j])]++
				}
				if sizes[1] == 0 {
					return 0
				}
				return 1 + sum(len(rows), func(i int) float64 {
					side := OneIf(columns.At(j, i) > cuts[j])
					return values[i] * sums.At(side, classes[i]) / sizes[side]
				})
			})
		}
	})
}
