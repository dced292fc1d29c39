// Package index makes and checks lists of row numbers.
package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// UpTo returns 0, 1, …, n−1.
func UpTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Sample returns min(k, n) distinct numbers below n, in a random order that is
// the same on every call, in O(k) time. Every prefix is a uniform sample too.
func Sample(n, k int) []int {
	rng := rand.New(rand.NewPCG(1, 2))
	if n <= 4*k {
		return rng.Perm(n)[:min(k, n)]
	}
	rows, seen := make([]int, 0, k), make(map[int]bool, k)
	for len(rows) < k {
		if row := rng.IntN(n); !seen[row] {
			rows, seen[row] = append(rows, row), true
		}
	}
	return rows
}

// Draw returns n of the rows, uniformly at random and in random order.
func Draw(rng *rand.Rand, rows []int, n int) []int {
	rows = slices.Clone(rows)
	for i := range n {
		j := i + rng.IntN(len(rows)-i)
		rows[i], rows[j] = rows[j], rows[i]
	}
	return rows[:n]
}

// Without returns a copy of rows that lacks those among taken.
func Without(rows, taken []int) []int {
	taken = slices.Sorted(slices.Values(taken))
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
		_, found := slices.BinarySearch(taken, row)
		return found
	})
}

// Added returns the rows of now that are not in earlier, for sums that are kept up
// to date one label at a time. Neither list may repeat a row. It returns false if
// an earlier row has gone, so that the sums must restart.
func Added(now, earlier []int) (added []int, ok bool) {
	added = Without(now, earlier)
	return added, len(now)-len(added) == len(earlier)
}

// Labelled returns the labelled rows of a pool of n in ascending order. It is an
// error if one is not in the pool or comes twice.
func Labelled(rows []int, n int) ([]int, error) {
	rows = slices.Clone(rows)
	slices.Sort(rows)
	for i, row := range rows {
		switch {
		case row < 0 || row >= n:
			return nil, fmt.Errorf("labelled row %d is not in the pool of %d rows", row, n)
		case i > 0 && row == rows[i-1]:
			return nil, fmt.Errorf("row %d is labelled twice", row)
		}
	}
	return rows, nil
}

// Take returns the values at the given positions.
func Take[T any](values []T, at []int) []T {
	taken := make([]T, len(at))
	for i, position := range at {
		taken[i] = values[position]
	}
	return taken
}

// Whole returns the indices that some whole numbers stand for.
func Whole(values []float64) []int {
	indices := make([]int, len(values))
	for i, v := range values {
		indices[i] = int(v)
	}
	return indices
}
