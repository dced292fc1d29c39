package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNearestAgreesWithSorting(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for trial := range 40 {
			n := []int{MostCentres, 1 + anySize(r)}[min(trial, 1)]
			centres := random(t, r, n, 1+r.IntN(20))
			block, k := anyLayout(t, r, centres.cols, anySize(r)), 1+r.IntN(min(n, 12))
			squares, found := random(t, r, k, block.cols), make([]int, k*block.cols)
			Nearest(squares, found, Singles(centres), block)
			for i := range block.cols {
				exact := make([]float64, n)
				for c := range exact {
					exact[c] = sum(centres.cols, func(j int) float64 { return math.Pow(centres.At(c, j)-block.At(j, i), 2) })
				}
				own := found[k*i:][:k]
				for rank, want := range slices.Sorted(slices.Values(exact))[:k] {
					if got := squares.At(rank, i); !near(got, want, 2e-4, 1e-4) || !near(exact[own[rank]], want, 2e-4, 1e-4) || slices.Index(own, own[rank]) != rank {
						t.Fatalf("of %d centres, those nearest to column %d are %v; number %d is at %g, want %g", n, i, own, rank, got, want)
					}
				}
			}
		}
	})
}

// A saved model must find the same neighbours on any processor.
func TestNearestIsTheSameOnEveryPath(t *testing.T) {
	centres, block := dense(300, 5), Clone(dense(500, 5).T()) // the first columns are the centres
	copy(centres.Row(7), centres.Row(3))
	var first []int
	var firstSquares Mat
	onEveryPath(t, func(t *testing.T, _ *rand.Rand) {
		squares, found := New(7, block.cols), make([]int, 7*block.cols)
		if Nearest(squares, found, Singles(centres), block); first == nil {
			first, firstSquares = found, squares
		}
		if !slices.Equal(found, first) || !slices.Equal(squares.data, firstSquares.data) {
			t.Error("the neighbours differ from the first path's")
		}
		if tied := found[7*3:][:2]; !slices.Equal(tied, []int{3, 7}) || squares.At(1, 3) != 0 {
			t.Errorf("a copy of centres 3 and 7 finds %v, at %g", tied, squares.At(1, 3))
		}
	})
}
