package consensus

import (
	"cmp"
	"slices"
	"strconv"
)

func (v Vote) number() float64 {
	value, _ := strconv.ParseFloat(v.Label, 64) // the store has accepted it
	return value
}

// Median returns the middle one of an item's votes, which are numbers, or the mean of
// the middle two to 15 digits. A Truth is returned as it is.
func (item Item) Median() string {
	votes := slices.SortedFunc(slices.Values(item.Votes), func(a, b Vote) int { return cmp.Compare(a.number(), b.number()) })
	low, high := votes[(len(votes)-1)/2], votes[len(votes)/2]
	if item.Truth != "" || low.Label == high.Label {
		return cmp.Or(item.Truth, low.Label)
	}
	return strconv.FormatFloat((low.number()+high.number())/2, 'g', 15, 64)
}

// Range returns the distance between the least and the greatest of an item's votes, which are numbers.
func (item Item) Range() (distance float64) {
	for _, a := range item.Votes {
		for _, b := range item.Votes {
			distance = max(distance, a.number()-b.number())
		}
	}
	return distance
}
