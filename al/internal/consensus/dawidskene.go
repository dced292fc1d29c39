package consensus

import (
	"maps"
	"math"
	"slices"
)

const (
	rounds = 20 // of expectation and maximisation
	// A person starts as if right on priorAccuracy of priorVotes votes.
	priorAccuracy, priorVotes = 0.8, 5
	// Each row of a person's confusion matrix starts from this many votes, spread as
	// their overall accuracy says. Few votes then suffice, however many the classes.
	priorConfusion = 20
)

// model is a confusion matrix for each person, and the classes' shares. An item's
// true label is taken to be one that somebody gave it.
type model struct {
	candidates [][]candidate // by item
	people     map[string]*person
	classes    int
	counts     []*float64 // all that a round adds up
}

// person holds the expected numbers of someone's votes.
type person struct{ right, all *float64 }

// candidate is a label that an item may truly have.
type candidate struct {
	label                 string
	posterior, likelihood float64  // the likelihood is relative to the item's other candidates
	inClass               *float64 // the expected number of items with this label
	votes                 []evidence
}

// evidence is one vote, seen from a candidate.
type evidence struct {
	*person
	agrees bool
	// The person's expected votes on items of the candidate's class: those like this one, and all.
	alike, onClass *float64
}

// fit estimates the model by expectation and maximisation, from the shares of the votes.
func fit(items []Item) *model {
	m := newModel(items)
	for range rounds {
		m.count()
		for _, candidates := range m.candidates {
			m.infer(candidates)
		}
	}
	return m
}

func newModel(items []Item) *model {
	m := &model{people: map[string]*person{}}
	type key struct{ by, truth, vote string }
	counts, classes := map[key]*float64{}, map[string]bool{}
	count := func(k key) *float64 {
		if counts[k] == nil {
			counts[k] = new(float64)
			m.counts = append(m.counts, counts[k])
		}
		return counts[k]
	}
	for _, item := range items {
		tally := item.tally()
		if item.Truth != "" {
			tally = map[string]int{item.Truth: len(item.Votes)}
		}
		var candidates []candidate
		for _, label := range slices.Sorted(maps.Keys(tally)) {
			c := candidate{label: label, posterior: float64(tally[label]) / float64(len(item.Votes)), inClass: count(key{truth: label})}
			for _, v := range item.Votes {
				if m.people[v.By] == nil {
					p := &person{new(float64), new(float64)}
					m.people[v.By], m.counts = p, append(m.counts, p.right, p.all)
				}
				classes[v.Label] = true
				c.votes = append(c.votes, evidence{m.people[v.By], v.Label == label, count(key{v.By, label, v.Label}), count(key{by: v.By, truth: label})})
			}
			candidates = append(candidates, c)
		}
		m.candidates = append(m.candidates, candidates)
	}
	m.classes = max(2, len(classes))
	return m
}

// count adds up the expected votes under the present posteriors.
func (m *model) count() {
	for _, n := range m.counts {
		*n = 0
	}
	for _, candidates := range m.candidates {
		for _, c := range candidates {
			*c.inClass += c.posterior
			for _, v := range c.votes {
				*v.alike += c.posterior
				*v.onClass += c.posterior
				*v.all += c.posterior
				if v.agrees {
					*v.right += c.posterior
				}
			}
		}
	}
}

// infer gives one item's candidates their likelihoods and posteriors.
func (m *model) infer(candidates []candidate) {
	highest, total := math.Inf(-1), 0.0
	for i := range candidates {
		c := &candidates[i]
		c.likelihood = 0 // its logarithm, until the highest is known
		for _, v := range c.votes {
			prior := v.accuracy()
			if !v.agrees {
				prior = (1 - prior) / float64(m.classes-1)
			}
			c.likelihood += math.Log((*v.alike + priorConfusion*prior) / (*v.onClass + priorConfusion))
		}
		highest = max(highest, c.likelihood)
	}
	for i := range candidates {
		c := &candidates[i]
		c.likelihood = math.Exp(c.likelihood - highest)
		c.posterior = c.likelihood * (*c.inClass + 1)
		total += c.posterior
	}
	for i := range candidates {
		candidates[i].posterior /= total
	}
}

func (p *person) accuracy() float64 {
	return (*p.right + priorAccuracy*priorVotes) / (*p.all + priorVotes)
}

func (m *model) accuracies() map[string]float64 {
	accuracy := map[string]float64{}
	for name, p := range m.people {
		accuracy[name] = p.accuracy()
	}
	return accuracy
}
