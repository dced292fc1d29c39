package strategy

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/vec"
)

const (
	// exploredPool is the pool size above which a class can be too rare for
	// uncertainty to lead to it, and still have rows enough to learn.
	exploredPool = 2048
	// One label in so many explores, while a class has no label and afterwards.
	periodWhileUnseen, periodOnceSeen = 3, 16
)

// explorations returns how many of the next k labels should go to far-off rows.
// None does until the common classes have had a few labels each.
func (q Query) explorations(k int) int {
	if q.Pool.Len() <= exploredPool {
		return 0
	}
	start, period := openingLabels+2*q.Classes, periodWhileUnseen
	if len(slices.Compact(slices.Sorted(slices.Values(q.Labels)))) == q.Classes {
		period = periodOnceSeen
	}
	before := max(0, len(q.Rows)-start)
	return max(0, len(q.Rows)+k-start)/period - before/period
}

// farthest returns up to k candidates, each as far as can be from the labelled
// rows and from those before it, in standardised units. It returns no copies.
func (q Query) farthest(k int) []int {
	if k == 0 {
		return nil
	}
	candidates := newFrontier(q.Pool, q.Candidates)
	var known vec.Mat
	for labelled := range slices.Chunk(q.Rows, vec.Block) {
		standardise(&known, q.Pool, labelled)
		vec.LeastSqDist(candidates.least, known.T(), candidates.points)
	}
	return candidates.farthestFirst(k, math.SmallestNonzeroFloat64, math.MaxUint64)
}
