package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/splitmix"
	"github.com/querist-al/querist/al/internal/top"
)

// The share of random draws rises twice as a search runs dry: soon, to meet clusters
// that the model rules out, and much later, to gather evidence for stopping.
const (
	exploringShare             = 0.3
	exploreAfter, exploreFully = 10, 50 // answers without a hit
	blindShare                 = 0.7    // before the first hit, when the model can only offer odd rows
	testingShare               = 0.95
	testAfter                  = 30 // answers without a hit, and one more for each 2 hits and each 50 rows
)

// pace is how fast hits have come of late.
type pace struct {
	rows, labels, found int
	dry                 int  // the answers since the last hit
	lean                int  // those since the hits were so few that the wanted recall could spare them
	words               bool // there are search words to go by
}

func (g Goal) pace(answers Answers, rows int) pace {
	found := answers.Found()
	return pace{rows, len(answers), found, answers.since(0), answers.since(g.mayMiss(found) / 2), len(g.Words) > 0}
}

// missed returns the pace after so many more misses.
func (p pace) missed(n int) pace {
	p.labels, p.dry, p.lean = p.labels+n, p.dry+n, p.lean+n
	return p
}

// drawShare returns the share of the next labels that go to random rows. A stray hit in
// a lean stretch interrupts the testing only for as long as it takes to try its neighbours.
func (p pace) drawShare() float64 {
	ramp := func(n, from, to int) float64 { return min(1, max(0, float64(n-from)/float64(to-from))) }
	patience := testAfter + p.found/2 + p.rows/50
	lean := max(patience, p.labels/3)
	testing := max(ramp(p.dry, patience, patience*3/2), ramp(p.lean, lean, lean*3/2)*ramp(p.dry, exploreAfter, 2*exploreAfter))
	exploring := exploringShare * ramp(p.dry, exploreAfter, exploreFully)
	if p.found == 0 {
		if exploring = blindShare; p.words {
			exploring *= ramp(p.dry, exploreAfter, exploreFully)
		}
	}
	return max(exploring, testingShare*testing)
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

	rows, outside, hitsOutside, cutoff := len(answers)+len(open), map[int]bool{}, 0, 0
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
