package search

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

var searches = flag.Int("searches", 60, "the simulated searches of each kind")

// inRowOrder is a ranking that the test controls.
type inRowOrder struct{}

func (inRowOrder) Select(q strategy.Query, k int) ([]int, error) { return q.Candidates[:k], nil }

const tableRows = 600

// hitsAt returns hits in the first rows, anywhere after those, and in the last rows.
func hitsAt(rng *rand.Rand, first, anywhere, last int) []bool {
	hits := make([]bool, tableRows)
	between := index.UpTo(tableRows)[first : tableRows-last]
	for _, row := range slices.Concat(index.UpTo(first), index.Draw(rng, between, anywhere), index.UpTo(tableRows)[tableRows-last:]) {
		hits[row] = true
	}
	return hits
}

// searchUntilAdvised starts from a hit and a miss. In sheets, the hits of a batch come first.
func searchUntilAdvised(t *testing.T, goal Goal, hits []bool, seed uint64, batch int, sheets bool) *Progress {
	pool, _ := learner.NewPool(mat.NewDense(tableRows, 1, nil), seed)
	var answers Answers
	l := loop.New(goal.Method(loop.Method{Strategy: inRowOrder{}}, func() (Answers, int) { return answers, 1 }), pool, 2, nil, index.UpTo(tableRows))
	for rows, open := []int{0, slices.Index(hits, false)}, index.UpTo(tableRows); ; {
		turn := len(answers)
		if sheets {
			misses := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return hits[row] })
			rows = append(index.Without(rows, misses), misses...)
		}
		for _, row := range rows {
			if l.Withhold(row); !sheets {
				turn = len(answers)
			}
			answers = append(answers, Answer{row, hits[row], turn})
		}
		open = index.Without(open, rows)
		if p := goal.Progress(seed, answers, open); p.Reached {
			return p
		}
		var err error
		if rows, err = l.Suggest(batch); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheRecallIsReachedAsOftenAsClaimed(t *testing.T) {
	for _, c := range []struct {
		name                  string
		recall, confidence    float64
		first, anywhere, last int
		batch                 int
		sheets                bool
		mostRead              float64
	}{
		{"a perfect ranking", 0.9, 0.95, 60, 0, 0, 10, false, 0.65},
		{"a hidden cluster, just too large", 0.9, 0.95, 60, 0, 7, 10, false, 1},
		{"a hidden cluster of half the class", 0.9, 0.95, 30, 0, 30, 10, false, 1},
		{"a fifth that no ranking finds", 0.9, 0.95, 48, 12, 0, 10, false, 1},
		{"a useless ranking", 0.9, 0.95, 1, 59, 0, 10, false, 1},
		{"a hidden cluster, in sorted sheets", 0.9, 0.95, 60, 0, 7, 150, true, 1},
		{"a hidden cluster, at 80% confidence", 0.9, 0.8, 60, 0, 7, 10, false, 1},
		{"a hidden cluster, at 95% recall", 0.95, 0.95, 60, 0, 4, 10, false, 1},
	} {
		short, read := 0.0, 0.0
		for seed := range uint64(*searches) {
			hits := hitsAt(rand.New(rand.NewPCG(seed, 1)), c.first, c.anywhere, c.last)
			p := searchUntilAdvised(t, Goal{Recall: c.recall, Confidence: c.confidence}, hits, seed, c.batch, c.sheets)
			if read += float64(p.labels); float64(p.Found) < c.recall*float64(c.first+c.anywhere+c.last) {
				short++
			}
		}
		read /= tableRows * float64(*searches)
		t.Logf("%s: short in %.1f%% of searches, after reading %.0f%%", c.name, 100*short/float64(*searches), 100*read)
		if chance := (distuv.Binomial{N: float64(*searches), P: 1 - c.confidence}).Survival(short - 1); chance < 0.01 || read > c.mostRead {
			t.Errorf("%s: %.0f of %d searches stopped short, after reading %.2f of the rows", c.name, short, *searches, read)
		}
	}
}

// Every way of placing the hits among the draws is equally likely, so the mean is exact.
func TestTheEvidenceAgainstTheTrueTotalHasMeanOne(t *testing.T) {
	const rows, total, drawn = 12, 5, 5
	sum, ways := 0.0, 0.0
	for places := range 1 << rows {
		var draws []draw
		hits := 0
		for i := range rows {
			draws = append(draws, draw{rows - i, hits, places>>i&1 == 1})
			hits += places >> i & 1
		}
		if hits == total {
			for _, b := range (Goal{Recall: 0.6}).against(total, draws[:drawn]).bets {
				sum += b.stake * math.Exp(b.logRatio)
			}
			ways++
		}
	}
	if math.Abs(sum/ways-1) > 1e-12 {
		t.Errorf("the mean is %v", sum/ways)
	}
}

func TestLabelsThatWereNotDrawnProveNothing(t *testing.T) {
	var answers Answers
	for row := range 500 {
		answers = append(answers, Answer{row, row < 50, row})
	}
	p := Goal{Recall: 0.9, Confidence: 0.95}.Progress(0, answers, index.UpTo(2000)[500:])
	if p.Reached || p.MostLeft < 500 {
		t.Errorf("got %+v", p)
	}
	if p := (Goal{Recall: 0.9, Confidence: 0.95}).Progress(0, answers, index.UpTo(505)[500:]); !p.Reached {
		t.Errorf("5 rows cannot hold a tenth of the class, yet got %+v", p)
	}
}
