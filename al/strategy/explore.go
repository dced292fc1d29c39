package strategy

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	// exploredPool is the pool size above which a class can be too rare for
	// uncertainty to lead to it, and still have rows enough to learn.
	exploredPool = 2048
	// One label in so many explores, while a class has no label and afterwards.
	periodWhileUnseen, periodOnceSeen = 3, 16
	// With two classes, one label in so many is a spot check.
	spotCheckPeriod = 4
)

// explorations returns how many of the next k labels should go to far-off rows.
// None does until the common classes have had a few labels each.
func (q Query) explorations(k int) int {
	if q.Pool.Len() <= exploredPool || q.hasDirections() {
		return 0
	}
	period := periodWhileUnseen
	if q.allClassesSeen() {
		period = periodOnceSeen
	}
	return q.turns(k, openingLabels+2*q.Classes, period)
}

// spotChecks returns how many of the next k labels should go to random rows. On the
// one border of two classes, labels look like coin tosses whether the rest of the pool
// is clean or noisy, so they cannot show a model that it is too sure. With more classes,
// a row on one border lies well inside the others.
func (q Query) spotChecks(k int) int {
	if q.Classes > 2 || !q.allClassesSeen() {
		return 0
	}
	return q.turns(k, openingLabels, spotCheckPeriod)
}

// hasDirections reports whether the pool has text or an embedding. Such rows are all
// about as far from each other, and each has few others that are like it.
func (q Query) hasDirections() bool { return encoded.SourceOf(q.Pool.Inputs(nil)).Vectors() != nil }

func (q Query) allClassesSeen() bool {
	return len(slices.Compact(slices.Sorted(slices.Values(q.Labels)))) == q.Classes
}

// turns returns how many of the next k labels fall to a rule that takes one in each
// period, once there are start labels.
func (q Query) turns(k, start, period int) int {
	return max(0, len(q.Rows)+k-start)/period - max(0, len(q.Rows)-start)/period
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
