package strategy

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/splitmix"
	"github.com/querist-al/querist/al/learner"
)

// selector chooses among some rows, by their positions.
type selector interface {
	// best takes the remaining row with the highest score.
	best() int
	observe(i int)
}

// takeBest marks and returns the position of the highest score that is not taken.
func takeBest(scores []float64, taken []bool) int {
	best := slices.Index(taken, false)
	for i, score := range scores {
		if !taken[i] && score > scores[best] {
			best = i
		}
	}
	taken[best] = true
	return best
}

// dealOut returns k candidates from shortlists of a size. A large batch is dealt out to
// several, so that its cost stays linear. Order returns at least n candidates, or all,
// with those to shortlist in front.
func (q Query) dealOut(k, size int, order func(n int) []int, independent bool, newSelector func(rows []int, counts []float64) selector) []int {
	lists := (3*k + size - 1) / size
	rows, counts, copies := distinct(q.Pool, order(lists*size), lists*size)
	wanted := min(k, len(rows))
	lists = min(lists, wanted)
	queries := make([]int, wanted, k)
	parallel.Chunks(lists, 1, func(list, _ int) {
		var hand []int
		var weights []float64
		for i := list; i < len(rows); i += lists {
			hand, weights = append(hand, rows[i]), append(weights, counts[i])
		}
		short := newSelector(hand, weights)
		for at := list; at < wanted; at += lists {
			i := short.best()
			queries[at] = hand[i]
			if !independent && at+lists < wanted {
				short.observe(i)
			}
		}
	})
	return append(queries, copies[:k-wanted]...)
}

func checkShortlist(strategy string, size int) error {
	if size < 0 || size > maxShortlist {
		return fmt.Errorf("the strategy %s has Shortlist = %d: give 1 to %d, or 0 for the default", strategy, size, maxShortlist)
	}
	return nil
}

// distinct returns the first n of the rows that differ in their inputs, how
// often it met each, and the copies that it passed over.
func distinct(pool *learner.Pool, rows []int, n int) (kept []int, counts []float64, copies []int) {
	positions := make(map[uint64]int, min(n, len(rows)))
	for _, row := range rows {
		var hash uint64
		for _, v := range pool.Row(row) {
			hash = bits.RotateLeft64((hash^math.Float64bits(v))*splitmix.Golden, 29) + 1
		}
		if at, ok := positions[hash]; ok && slices.Equal(pool.Row(row), pool.Row(kept[at])) {
			counts[at]++
			copies = append(copies, row)
			continue
		}
		if len(kept) == n {
			break
		}
		positions[hash] = len(kept)
		kept, counts = append(kept, row), append(counts, 1)
	}
	return kept, counts, copies
}
