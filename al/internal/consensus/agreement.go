package consensus

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Distance returns how far apart two votes on one item are on average: the share of
// pairs that differ, or for numbers their mean absolute difference. If by is not "",
// it takes only that person's pairs. It is NaN without pairs.
func Distance(items []Item, by string, numeric bool) float64 {
	var sum, pairs float64
	for _, item := range items {
		for _, a := range item.Votes {
			for _, b := range item.Votes {
				if a.By != b.By && (by == "" || a.By == by) {
					sum, pairs = sum+distance(a, b, numeric), pairs+1
				}
			}
		}
	}
	return sum / pairs
}

func distance(a, b Vote, numeric bool) float64 {
	switch {
	case numeric:
		return math.Abs(a.number() - b.number())
	case a.Label == b.Label:
		return 0
	}
	return 1
}

// Alpha returns Krippendorff's alpha, 1 − observed/expected disagreement, for nominal
// labels or for numbers on an interval scale. It is NaN if all votes are the same.
func Alpha(items []Item, numeric bool) float64 {
	var all Item
	var observed float64
	for _, item := range items {
		all.Votes = append(all.Votes, item.Votes...)
		observed += item.disagreement(numeric)
	}
	if len(items) == 0 {
		return math.NaN()
	}
	return 1 - observed/all.disagreement(numeric)
}

// disagreement returns the sum of squared distances over all ordered pairs of n votes, over n − 1.
func (item Item) disagreement(numeric bool) float64 {
	n := len(item.Votes)
	if numeric {
		values := make([]float64, n)
		for i, v := range item.Votes {
			values[i] = v.number()
		}
		return 2 * float64(n) * stat.Variance(values, nil)
	}
	unlike := n * n
	for _, count := range item.tally() {
		unlike -= count * count
	}
	return float64(unlike) / float64(n-1)
}
