package strategy

import (
	"math"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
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
// The distances stay with the pool, so each new label or row of a batch adds at
// most O(rows·columns). Most rows are ruled out by a few centres, and cost far less.
type CoreSet struct{}

// Select returns the k farthest candidates, each given those before it.
func (CoreSet) Select(q Query, k int) ([]int, error) {
	cache, _ := pooled.Derive(q.Pool, CoreSet{}, func() (*distanceCache, error) { return new(distanceCache), nil })
	cache.mu.Lock()
	defer cache.mu.Unlock()
	d := cache.update(q)
	var batch, latest []int
	for k = min(k, len(q.Candidates)); len(batch) < k; batch = append(batch, latest...) {
		if len(latest) > 0 {
			d = d.with(latest)
		}
		// One pass over the pool usually finds the whole batch among its leaders.
		wanted := k - len(batch)
		leaders, err := d.farthest(q, min(1+100*(wanted-1), wanted+len(q.Candidates)/8, chunk))
		if err != nil {
			return nil, err
		}
		// Distances only shrink, so a choice among the leaders is the whole pool's
		// for as long as it is no worse than the last leader was at the start.
		among := newFrontier(q.Pool, leaders)
		for i, row := range leaders {
			among.least[i] = d.least[row]
		}
		last := leaders[len(leaders)-1]
		latest = among.farthestFirst(wanted, d.least[last], q.Pool.Rank(last))
	}
	return batch, nil
}

func (CoreSet) String() string { return "core-set" }

// distances holds each pool row's squared distance to the nearest of the centres
// that it has met. That is an upper bound until it has met them all.
type distances struct {
	centres []int // in the order in which rows meet them
	least   []float64
	met     []int32
}

// distanceCache keeps the distances to the labelled rows.
type distanceCache struct {
	mu sync.Mutex
	distances
}

// update makes the query's labelled rows the centres.
func (c *distanceCache) update(q Query) distances {
	added, ok := index.Added(q.Rows, c.centres)
	if n := q.Pool.Len(); !ok || c.least == nil {
		added, c.distances = q.Rows, distances{nil, slices.Repeat([]float64{math.Inf(1)}, n), make([]int32, n)}
	}
	c.centres = append(c.centres, added...)
	return c.distances
}

// with returns a copy in which the chosen rows are centres too, and are taken.
func (d distances) with(chosen []int) distances {
	d = distances{slices.Concat(d.centres, chosen), slices.Clone(d.least), slices.Clone(d.met)}
	for _, row := range chosen {
		d.least[row] = taken
	}
	return d
}

// firstCentres is how many centres a row meets before it can be ruled out.
const firstCentres = 18

// farthest returns the k farthest candidates, whose distances it makes exact. A row
// meets no more centres once k others are known to be farther.
func (d distances) farthest(q Query, k int) ([]int, error) {
	var centres vec.Mat
	if len(d.centres) > 0 {
		standardise(&centres, q.Pool, d.centres)
	}
	return q.rank(k, nil, func() blockScorer {
		var block vec.Mat
		best, open := top.New(k), make([]int, 0, vec.Block)
		return func(scores []float64, rows []int) error {
			open = d.contenders(open, rows, best.Floor())
			for step := firstCentres; len(open) > 0; step *= 3 {
				from := len(d.centres)
				for i, row := range open {
					from, scores[i] = min(from, int(d.met[row])), d.least[row]
				}
				to := min(from+step, len(d.centres))
				if from < to {
					standardise(&block, q.Pool, open)
					vec.LeastSqDist(scores[:len(open)], centres.T().Range(from, to), block)
				}
				for i, row := range open {
					d.least[row], d.met[row] = scores[i], max(d.met[row], int32(to))
				}
				if to == len(d.centres) {
					break
				}
				open = d.contenders(open, open, best.Floor())
			}
			err := q.offer(best, open, scores, nil)
			for i, row := range rows {
				scores[i] = d.least[row]
			}
			return err
		}
	})
}

// contenders overwrites dst, which may be rows, with the rows that may be as far as floor.
func (d distances) contenders(dst, rows []int, floor float64) []int {
	dst = dst[:0]
	for _, row := range rows {
		if d.least[row] >= floor {
			dst = append(dst, row)
		}
	}
	return dst
}
