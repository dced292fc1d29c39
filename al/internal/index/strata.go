package index

import (
	"math/rand/v2"
	"slices"
)

// Strata returns the rows that share each key. The keys are from 0, one for each row.
func Strata(rows, keys []int) [][]int {
	strata := make([][]int, slices.Max(keys)+1)
	for i, key := range keys {
		strata[key] = append(strata[key], rows[i])
	}
	return strata
}

// DrawStrata returns about n rows in random order, from each stratum in proportion
// to its size. Each gives at least least rows, or all that it has, and then keeps
// one back if it can. The largest makes up the difference, as far as those rules let it.
func DrawStrata(rng *rand.Rand, strata [][]int, n, least int) (drawn []int) {
	total, largest := 0, 0
	for k, rows := range strata {
		if total += len(rows); len(rows) > len(strata[largest]) {
			largest = k
		}
	}
	bounded := func(quota, size int) int { return max(min(least, size), min(quota, size-1)) }
	// Carrying the fractions from a random start rounds each quota without bias.
	quotas, carried, left := make([]int, len(strata)), rng.IntN(total), n
	for k, rows := range strata {
		carried += n * len(rows)
		quotas[k], carried = bounded(carried/total, len(rows)), carried%total
		left -= quotas[k]
	}
	quotas[largest] = bounded(quotas[largest]+left, len(strata[largest]))
	for k, rows := range strata {
		drawn = append(drawn, Draw(rng, rows, quotas[k])...)
	}
	return Draw(rng, drawn, len(drawn))
}
