package search

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/querist-al/querist/al/internal/splitmix"
	"github.com/querist-al/querist/al/internal/top"
)

// The share of random draws rises twice as a search runs dry: soon, to meet clusters
// that the model rules out, and much later, to gather evidence for stopping.
const (
	exploringShare             = 0.3
	exploreAfter, exploreFully = 10, 50 // answers without a hit
	testingShare               = 0.9
	testAfter                  = 30 // answers without a hit, and one more for each 2 hits and each 50 rows
)

// drawShare returns the share of the next labels that go to random rows.
func drawShare(dry, found, rows int) float64 {
	ramp := func(from, to int) float64 { return min(1, max(0, float64(dry-from)/float64(to-from))) }
	patience := testAfter + found/2 + rows/50
	return exploringShare*ramp(exploreAfter, exploreFully) + (testingShare-exploringShare)*ramp(patience, patience*3/2)
}

// drawKey is a row's place in the order of the draws. That is not pool order, on which
// the model rests: the test needs the next draw to be unknown to all that came before.
func drawKey(seed uint64, row int) uint64 { return splitmix.Step(splitmix.Step(^seed) + uint64(row)) }

// firstDraws returns the first k of some rows in the order of the draws.
func firstDraws(seed uint64, rows []int, k int) []int {
	if k == 0 {
		return nil
	}
	first := top.New(k)
	for _, row := range rows {
		first.Offer(top.Entry{Rank: drawKey(seed, row), Row: row})
	}
	return first.Rows()
}

// draw is a row that was uniform among so many, when so many hits were not among them.
type draw struct {
	among, hitsOutside int
	hit                bool
}

// slack is how many turns early a row may be answered and still count as a draw, so
// that a batch can be answered in any order.
const slack = 100

// firstDrawTurn returns the turn before which no draw was offered.
func (answers Answers) firstDrawTurn() int {
	for i, a := range answers {
		if answers[:i+1].dry() > exploreAfter {
			return a.Turn + 1
		}
	}
	return len(answers)
}

// drawsOf returns the draws that the answers hold. They need no record: as far as the
// order of the draws is answered without a break, each row in it is uniform among those
// that were still open a little before its predecessors had all been answered.
func drawsOf(seed uint64, answers Answers, open []int) (draws []draw) {
	end := uint64(math.MaxUint64)
	for _, row := range open {
		end = min(end, drawKey(seed, row))
	}
	unbroken := slices.DeleteFunc(slices.Clone(answers), func(a Answer) bool { return drawKey(seed, a.Row) > end })
	slices.SortFunc(unbroken, func(a, b Answer) int { return cmp.Compare(drawKey(seed, a.Row), drawKey(seed, b.Row)) })

	rows, outside, hitsOutside, cutoff := len(answers)+len(open), map[int]bool{}, 0, answers.firstDrawTurn()
	remove := func(a Answer) {
		if !outside[a.Row] && a.Hit {
			hitsOutside++
		}
		outside[a.Row] = true
	}
	for _, a := range unbroken {
		for ; len(answers) > 0 && answers[0].Turn < cutoff; answers = answers[1:] {
			remove(answers[0])
		}
		if !outside[a.Row] {
			draws = append(draws, draw{rows - len(outside), hitsOutside, a.Hit})
			remove(a)
			cutoff = max(cutoff, a.Turn-slack)
		}
	}
	return draws
}

// A bet is that draws hit only ratio times as often as some total of hits would have them.
// Most of the stake is on next to none, which is what a good ranking leaves.
var bets = [...]struct{ ratio, stake float64 }{{0.02, 0.45}, {0.2, 0.25}, {0.45, 0.15}, {0.7, 0.1}, {0.9, 0.05}}

// evidence is the log of each bet's likelihood ratio against a total. Under the true
// total their mixture is a martingale of mean 1, so by Ville's inequality it ever reaches
// 1/α with a chance of at most α: however often one looks, and whatever the model does.
type evidence [len(bets)]float64

// against returns the draws' evidence that the table has fewer hits than total.
func against(total int, draws []draw) (e evidence) {
	for _, d := range draws {
		e.add(total, d, 1)
	}
	return e
}

func (e *evidence) add(total int, d draw, times float64) {
	chance := float64(total-d.hitsOutside) / float64(d.among)
	for i, bet := range bets {
		ratio := bet.ratio
		if !d.hit {
			ratio = (1 - bet.ratio*chance) / (1 - chance)
		}
		e[i] += times * math.Log(ratio)
	}
}

func (e evidence) rejects(confidence float64) bool {
	wealth := 0.0
	for i, bet := range bets {
		wealth += bet.stake * math.Exp(e[i])
	}
	return wealth*(1-confidence) >= 1
}

// mostLeft returns the most hits among the open rows that the draws do not reject.
func mostLeft(draws []draw, found, open int, confidence float64) int {
	return sort.Search(open, func(left int) bool { return against(found+left+1, draws).rejects(confidence) })
}
