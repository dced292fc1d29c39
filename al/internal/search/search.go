// Package search finds the rows of one rare class. It asks for the likeliest rows,
// mixes in random ones as they run dry, and tests by those whether enough have been
// found.
//
// If the class has T rows, and h of them are outside the n rows that a draw was made from, the
// draw is a hit with chance (T − h)/n. The test takes a mixture of the likelihood ratios of six
// smaller totals against T, and rejects T at 1/(1 − confidence). By Ville's inequality, the true
// total is ever rejected with a chance of at most 1 − confidence, however often one looks. The
// advice comes once every total that would miss the recall is rejected. To rule out K rows
// left, the draws must cover at least 1 − exp(−3.3/K) of the rest.
//
// The ranking is kernel logistic regression of hit against miss, on the views of package
// kernel with fixed weights, plus the log odds of some trees if there are ordinary columns. For
// text it also learns whether hits are isolated rows, and marks down those like a miss. In a
// large pool it ranks only the best rows of a cheaper model.
package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/strategy"
)

const defaultRecall, defaultConfidence = 0.95, 0.95

// Goal is what a search is for.
type Goal struct {
	Class              string
	Words              []string
	Recall, Confidence float64 // 0 for the defaults
}

// Settled returns the goal with its defaults, or an error if a share is out of range.
func (g Goal) Settled() (Goal, error) {
	g.Recall, g.Confidence = cmp.Or(g.Recall, defaultRecall), cmp.Or(g.Confidence, defaultConfidence)
	switch {
	case !(g.Recall > 0 && g.Recall <= 1):
		return g, fmt.Errorf("the wanted recall is %g; give a share up to 1, such as 0.9 for 90%%", g.Recall)
	case !(g.Confidence >= 0.5 && g.Confidence < 1):
		return g, fmt.Errorf("the confidence is %g; give a share from 0.5 to under 1, such as 0.95 for 95%%", g.Confidence)
	}
	return g, nil
}

// mayMiss returns the most hits that may be left at the wanted recall.
func (g Goal) mayMiss(found int) int {
	return int(min(math.MaxInt32, float64(found)/g.Recall-float64(found)+1e-9))
}

// Answer is one label, as a search sees it.
type Answer struct {
	Row int
	Hit bool // it is of the sought class
	// Turn is the number of answers that were recorded before it, and so is the same
	// for all of one sheet. It is −1 for a label that came with the table.
	Turn int
}

// Answers are all the labels, by Turn.
type Answers []Answer

// Found returns the number of hits.
func (answers Answers) Found() (hits int) {
	for _, a := range answers {
		if a.Hit {
			hits++
		}
	}
	return hits
}

// since returns how many of the latest answers hold no more than so many hits.
func (answers Answers) since(hits int) int {
	for i, a := range slices.Backward(answers) {
		if a.Hit {
			hits--
		}
		if hits < 0 || a.Turn < 0 {
			return len(answers) - 1 - i
		}
	}
	return len(answers)
}

// State returns a search's answers, and the index of the sought class, or −1 if it has none yet.
type State func() (answers Answers, class int)

// Method returns m as a search. Unlike other strategies, it depends on the order of the labels.
func (g Goal) Method(m loop.Method, state State) loop.Method {
	searching := m
	searching.Strategy = searcher{g, m, state}
	switch {
	case m.Name != "":
	case m.Strategy != nil:
		searching.Name = "Search by " + name.Of(m.LearnerOrDefault()) + " + " + name.Of(m.Strategy)
	case m.Learner != nil:
		searching.Name = "Search by " + name.Of(m.Learner)
	default:
		searching.Name = "Search"
	}
	return searching
}

type searcher struct {
	Goal
	method loop.Method
	state  State
}

// Select implements [strategy.Strategy].
func (s searcher) Select(q strategy.Query, k int) ([]int, error) {
	answers, class := s.state()
	share := s.pace(answers, q.Pool.Len()).drawShare()
	isDraw, draws := make([]bool, min(k, len(q.Candidates))), 0
	for i := range isDraw {
		// Multiples of the golden ratio space the draws evenly, whatever the size of a batch.
		if _, part := math.Modf(float64(len(answers)+i) * math.Phi); part < share {
			isDraw[i], draws = true, draws+1
		}
	}
	drawn := firstDraws(q.Pool.Seed(), q.Candidates, draws)
	if draws == len(isDraw) {
		return drawn, nil
	}
	q.Candidates = index.Without(q.Candidates, drawn)
	ranked, err := s.likeliest(q, answers, class, len(isDraw)-draws)
	if err != nil {
		return nil, err
	}
	ranked = slices.Clone(ranked) // a user's strategy may return a slice of its own
	for i := range isDraw {
		if isDraw[i] {
			ranked, drawn = slices.Insert(ranked, min(i, len(ranked)), drawn[0]), drawn[1:]
		}
	}
	return ranked, nil
}

// likeliest returns the k best candidates. A user's learner or strategy chooses them
// once there are labels of both kinds; before that it would have nothing to tell apart.
func (s searcher) likeliest(q strategy.Query, answers Answers, class, k int) ([]int, error) {
	bonus, err := wordBonus(q.Pool, s.Words, answers)
	if err != nil {
		return nil, err
	}
	switch found := answers.Found(); {
	case found == 0 || found == len(answers):
	case s.method.Strategy != nil:
		return s.method.Strategy.Select(q, k)
	case s.method.Learner != nil:
		return q.HighestByProba(k, func(row int, p []float64) float64 {
			others := 0.0 // 1 − p[class] would round the surest rows to a tie
			for c, chance := range p {
				if c != class {
					others += chance
				}
			}
			const least = 1e-300
			return math.Log(p[class]+least) - math.Log(others+least) + bonus(row)
		})
	}
	return rank(q, class, bonus, k)
}
