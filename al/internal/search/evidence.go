package search

import (
	"math"
	"sort"
)

// bet is a smaller total than the one under test, and its likelihood over that one's.
type bet struct {
	total           int
	stake, logRatio float64
}

// evidence tests that the table has a total of hits. The smaller totals depend on that
// number alone, so if it is true, the stakes' worth is a supermartingale that starts at 1.
// By Ville's inequality it then ever reaches 1/α with a chance of at most α, however
// often one looks and whatever the model does.
type evidence struct {
	total int
	bets  []bet
}

// against returns the draws' evidence that the table has fewer hits than total.
func (g Goal) against(total int, draws []draw) evidence {
	under := func(share, stake float64) bet {
		return bet{total: int(math.Ceil(share*float64(total)-1e-9)) - 1, stake: stake}
	}
	// When the test decides on stopping, the first bet is that no hit is left, and the next
	// two that a few are. The others tighten the bound on the way there.
	r := g.Recall
	e := evidence{total, []bet{under(r, 0.7), under(0.3+0.7*r, 0.1), under(0.6+0.4*r, 0.1), under(0.85*r, 0.04), under(0.65*r, 0.03), under(0.35*r, 0.03)}}
	for _, d := range draws {
		e.add(d, 1)
	}
	return e
}

func (e evidence) add(d draw, times float64) {
	outcomes := func(total int) float64 { // among the rows, that are like the drawn one
		left := max(0, total-d.hitsOutside)
		if d.hit {
			return float64(left)
		}
		return float64(d.among - left)
	}
	for i, b := range e.bets {
		e.bets[i].logRatio += times * math.Log(outcomes(b.total)/outcomes(e.total))
	}
}

func (e evidence) rejects(confidence float64) bool {
	worth := 0.0
	for _, b := range e.bets {
		worth += b.stake * math.Exp(b.logRatio)
	}
	return worth*(1-confidence) >= 1
}

// mostLeft returns the most hits among the open rows that the draws do not reject. The
// likelihood is log-concave in the total, so every larger one is rejected too.
func (g Goal) mostLeft(draws []draw, found, open int) int {
	return sort.Search(open, func(left int) bool { return g.against(found+left+1, draws).rejects(g.Confidence) })
}
