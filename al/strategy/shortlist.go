package strategy

import (
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/internal/parallel"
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
