package audit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/internal/binomial"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/report"
)

var names = []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}

// population is rows with their classes and a model's probabilities.
type population struct {
	truth []string
	proba *mat.Dense
}

// populate draws classes by their shares, and scores of which a row's own is higher
// by separation. The model is blind to the share hidden of the last class's rows.
func populate(rng *rand.Rand, rows int, shares []float64, separation, hidden float64) population {
	p := population{make([]string, rows), mat.NewDense(rows, len(shares), nil)}
	sums := floats.CumSum(make([]float64, len(shares)), shares)
	for i := range rows {
		class, _ := slices.BinarySearch(sums, (float64(i)+0.5)/float64(rows))
		if p.truth[i] = names[class]; class == len(shares)-1 && rng.Float64() < hidden {
			class = 0
		}
		row := p.proba.RawRowView(i)
		for k := range row {
			row[k] = shares[k] * math.Exp(separation*rng.NormFloat64())
		}
		row[class] *= math.Exp(separation * separation)
		floats.Scale(1/floats.Sum(row), row)
	}
	return p
}

// audit draws n rows, and labels those that are not skipped.
func (p population) audit(rng *rand.Rand, n int, skip func(Row) bool) Sample {
	s := Draw(rng, index.UpTo(len(p.truth)), n, names[:p.proba.RawMatrix().Cols], p.proba)
	for i, r := range s {
		if r.Given = p.truth[r.Row]; !skip(r) {
			s[i] = r
		}
	}
	return s
}

// exact returns the accuracy, and a class's precision, recall and count.
func (p population) exact(class string) []float64 {
	var right, hits, predicted, rows float64
	for i, truth := range p.truth {
		guess := names[floats.MaxIdx(p.proba.RawRowView(i))]
		right, hits = right+one(guess == truth), hits+one(guess == class && truth == class)
		predicted, rows = predicted+one(guess == class), rows+one(truth == class)
	}
	return []float64{right / float64(len(p.truth)), hits / predicted, hits / rows, rows}
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func estimates(s Sample, class string) []report.Interval {
	return []report.Interval{s.Accuracy(), s.Precision(class), s.Recall(class), s.Count(class)}
}

func TestEstimatesAreUnbiasedAndCover(t *testing.T) {
	const audits = 300
	rare, rng := []float64{0.99, 0.01}, rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name               string
		rows, n            int
		shares             []float64
		separation, hidden float64
		skips              bool
	}{
		{"1%, a good model", 4000, 100, rare, 3, 0, false},
		{"1%, a weak model", 4000, 100, rare, 1.5, 0, false},
		{"1%, a model that is sure and wrong about half", 4000, 100, rare, 4, 0.5, false},
		{"5%, most of it hidden", 2000, 100, []float64{0.95, 0.05}, 4, 0.7, false},
		{"1%, with the mistakes skipped", 2000, 100, rare, 2, 0, true},
		{"even classes", 1000, 30, []float64{0.5, 0.5}, 1, 0, false},
		{"most of the rows", 120, 100, []float64{0.8, 0.2}, 1.5, 0, false},
		{"more classes than draws", 500, 8, slices.Repeat([]float64{0.1}, 10), 2, 0, false},
	} {
		p, class := populate(rng, c.rows, c.shares, c.separation, c.hidden), names[len(c.shares)-1]
		exact := p.exact(class)
		var means, widths [4][]float64
		var covered [4]int
		for range audits {
			s := p.audit(rng, c.n, func(r Row) bool { return c.skips && r.Given != r.Predicted && rng.IntN(2) == 0 })
			for j, e := range estimates(s, class) {
				means[j], widths[j] = append(means[j], e.Mean), append(widths[j], e.High-e.Low)
				if !(exact[j] < e.Low-1e-9 || exact[j] > e.High+1e-9) {
					covered[j]++
				}
			}
		}
		for j, figure := range []string{"accuracy", "precision", "recall", "count"} {
			mean, sd := stat.MeanStdDev(means[j], nil)
			t.Logf("%s: %s %.3f, estimated as %.3f ± %.3f, width %.3f, covered %d", c.name, figure, exact[j], mean, sd, stat.Mean(widths[j], nil), covered[j])
			// Recall is a ratio of two estimates, and so has some bias.
			if biased := math.Abs(mean-exact[j]) > 4*sd/math.Sqrt(audits)+1e-9; covered[j] < 0.95*audits || biased && figure != "recall" && !c.skips {
				t.Fail()
			}
		}
	}
}

func TestADrawHasDistinctRowsThatStandForAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, classes := rapid.IntRange(1, 200).Draw(t, "rows"), rapid.IntRange(1, 10).Draw(t, "classes")
		p := populate(rng, rows, slices.Repeat([]float64{1 / float64(classes)}, classes), rapid.Float64Range(0, 8).Draw(t, "separation"), 0)
		n := rapid.IntRange(1, rows).Draw(t, "n")
		s, seen := p.audit(rng, n, func(Row) bool { return false }), map[int]bool{}
		for _, r := range s {
			seen[r.Row] = true
		}
		if len(s) != n || len(seen) != n || s.Population() != rows {
			t.Fatalf("%d draws of %d rows stand for %d", len(s), len(seen), s.Population())
		}
		for j, e := range estimates(s, "a") {
			if exact := p.exact("a")[j]; e.Mean < e.Low-1e-9 || e.Mean > e.High+1e-9 || n == rows && math.Abs(e.Low-exact)+math.Abs(e.High-exact) > 1e-9 {
				t.Errorf("figure %d is %+v, and its exact value %g", j, e, exact)
			}
		}
	})
}

func TestEqualChancesGiveClopperAndPearsonsInterval(t *testing.T) {
	right, wrong, skipped := Row{Chance: 0.1, Predicted: "a", Given: "a"}, Row{Chance: 0.1, Predicted: "b", Given: "a"}, Row{Chance: 0.1, Predicted: "a"}
	got := append(slices.Repeat(Sample{right}, 16), wrong, wrong, wrong, skipped).Accuracy()
	if !floats.EqualApprox([]float64{got.Mean, got.Low, got.High}, []float64{16.0 / 19, binomial.Interval(16, 20).Low, binomial.Interval(17, 20).High}, 1e-9) {
		t.Errorf("got %+v", got)
	}
}
