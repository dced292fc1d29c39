package strategy

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// taken is the distance of a chosen row, which ranks below the 0 of its copies.
const taken = -1

// frontier is pool rows, each with its squared distance, in standardised units,
// to the nearest row that is labelled or chosen.
type frontier struct {
	pool   *learner.Pool
	rows   []int
	points vec.Mat
	least  []float64
}

// newFrontier returns the rows before any is near another.
func newFrontier(pool *learner.Pool, rows []int) frontier {
	f := frontier{pool: pool, rows: rows, least: slices.Repeat([]float64{math.Inf(1)}, len(rows))}
	standardise(&f.points, pool, rows)
	return f
}

// farthestFirst chooses up to k rows, each the farthest given those before it,
// with ties in pool order. It stops at a row that comes after one with the given
// distance and rank.
func (f frontier) farthestFirst(k int, floor float64, floorRank uint64) (chosen []int) {
	reaches := func(i int, distance float64, rank uint64) bool {
		return f.least[i] > distance || f.least[i] == distance && f.pool.Rank(f.rows[i]) <= rank
	}
	for len(chosen) < k {
		best, rank := 0, f.pool.Rank(f.rows[0])
		for i := range f.least {
			if reaches(i, f.least[best], rank) {
				best, rank = i, f.pool.Rank(f.rows[i])
			}
		}
		if !reaches(best, floor, floorRank) {
			break
		}
		chosen, f.least[best] = append(chosen, f.rows[best]), taken
		vec.LeastSqDist(f.least, f.points.T().Range(best, best+1), f.points)
	}
	return chosen
}
