// Package consensus makes one label of several people's, and measures how well they agree.
package consensus

import (
	"cmp"
	"maps"
	"slices"
)

// Vote is one person's label for an item.
type Vote struct{ By, Label string }

// Item is a row that two or more people have labelled.
type Item struct {
	Votes []Vote // one for each person, in the order of their names
	Truth string // an owner's ruling, or ""
}

const (
	// Reliabilities count once this many people each share this many items. With
	// fewer than three, nothing shows which side of a disagreement is wrong.
	fewestPeople, fewestShared = 3, 20
	// decisiveOdds is how much better one label must explain level votes than any other.
	decisiveOdds = 2
)

// Decide returns each item's label, or "" for a tie. That is its Truth, or else the label
// with the most votes, until the items support the model of Dawid and Skene (1979). Then it
// is the likeliest label under that model, and Decide also returns each person's estimated
// accuracy. Level votes stay a tie unless the voters' reliabilities settle them: that
// one class is commoner does not.
func Decide(items []Item) (labels []string, accuracy map[string]float64) {
	labels = make([]string, len(items))
	shared := map[string]int{}
	for i, item := range items {
		labels[i] = cmp.Or(item.Truth, item.plurality())
		for _, v := range item.Votes {
			shared[v.By]++
		}
	}
	if maps.DeleteFunc(shared, func(_ string, n int) bool { return n < fewestShared }); len(shared) < fewestPeople {
		return labels, nil
	}
	m := fit(items)
	for i, candidates := range m.candidates {
		best := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.posterior, b.posterior) })
		rivalled := slices.ContainsFunc(candidates, func(c candidate) bool {
			return c.label != best.label && decisiveOdds*c.likelihood > best.likelihood
		})
		if !rivalled {
			labels[i] = best.label
		}
	}
	return labels, m.accuracies()
}

// tally returns the number of votes for each label.
func (item Item) tally() map[string]int {
	counts := map[string]int{}
	for _, v := range item.Votes {
		counts[v.Label]++
	}
	return counts
}

// plurality returns the label with more votes than any other, or "".
func (item Item) plurality() (winner string) {
	most := 0
	for label, n := range item.tally() {
		if n > most {
			winner, most = label, n
		} else if n == most {
			winner = ""
		}
	}
	return winner
}

// Unanimous reports whether all the votes are for one label.
func (item Item) Unanimous() bool { return len(item.tally()) == 1 }
