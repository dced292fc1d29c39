package strategy

import (
	"math"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// CoreSet asks about the row farthest from all that are labelled or already in
// the batch: the greedy k-centre rule of Sener and Savarese (2018),
//
//	argmax over x of min over c of ‖x − c‖
//
// on standardised inputs. It needs no model and covers the pool evenly, but is
// drawn to outliers. With no labels it starts at the first row in pool order.
// Copies of a labelled or chosen row come last.
//
// The distances stay with the pool, so each new label or row of a batch costs at
// most O(rows·columns).
type CoreSet struct{}

// Select returns the k farthest candidates, each given those before it.
func (CoreSet) Select(q Query, k int) ([]int, error) {
	cache, _ := pooled.Derive(q.Pool, CoreSet{}, func() (*distanceCache, error) { return new(distanceCache), nil })
	least := cache.distancesTo(q.Sample)
	var batch, latest []int
	for k = min(k, len(q.Candidates)); len(batch) < k; batch = append(batch, latest...) {
		lowerDistances(least, q.Pool, latest)
		// One pass over the pool usually finds the whole batch among its leaders.
		wanted := k - len(batch)
		leaders, err := q.Highest(min(1+100*(wanted-1), chunk), func(row int) float64 { return least[row] })
		if err != nil {
			return nil, err
		}
		// Distances only shrink, so a choice among the leaders is the whole pool's
		// for as long as it is no worse than the last leader was at the start.
		among := newFrontier(q.Pool, leaders)
		for i, row := range leaders {
			among.least[i] = least[row]
		}
		last := leaders[len(leaders)-1]
		latest = among.farthestFirst(wanted, least[last], q.Pool.Rank(last))
		for _, row := range latest {
			least[row] = taken
		}
	}
	return batch, nil
}

func (CoreSet) String() string { return "core-set" }

// distanceCache keeps every pool row's squared distance to the nearest labelled row.
type distanceCache struct {
	mu       sync.Mutex
	labelled []int
	least    []float64
}

// distancesTo brings the distances up to date with the sample, and returns a copy.
func (c *distanceCache) distancesTo(s learner.Sample) []float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	added, ok := index.Added(s.Rows, c.labelled)
	if !ok || c.least == nil {
		added, c.least = s.Rows, slices.Repeat([]float64{math.Inf(1)}, s.Pool.Len())
	}
	lowerDistances(c.least, s.Pool, added)
	c.labelled = slices.Clone(s.Rows)
	return slices.Clone(c.least)
}

// lowerDistances lowers least to each pool row's squared distance from the given rows.
func lowerDistances(least []float64, pool *learner.Pool, rows []int) {
	if len(rows) == 0 {
		return
	}
	var centres vec.Mat
	standardise(&centres, pool, rows)
	eachBlock(pool, func(lo int, block vec.Mat) { vec.LeastSqDist(least[lo:lo+block.Cols()], centres.T(), block) })
}
