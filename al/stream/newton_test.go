package stream_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/internal/testenv"
	"github.com/querist-al/querist/al/stream"
)

type example struct {
	x []float64
	y bool
}

// halfspace draws Gaussian points, labelled by the sum of their first two columns.
func halfspace(rows, columns int, seed uint64) []example {
	rng := rand.New(rand.NewPCG(seed, 1))
	examples := make([]example, rows)
	for i := range examples {
		x := make([]float64, columns)
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		examples[i] = example{x, x[0]+x[1]+0.3*rng.NormFloat64() > 0.5}
	}
	return examples
}

// trainAndTest returns the default learner after a stream, and its error on other points.
func trainAndTest(t *testing.T, train, test []example, seed uint64) (*stream.Linear, float64) {
	t.Helper()
	learner, err := stream.NewLinear(stream.Newton{}, seed)
	must(t, err)
	for _, e := range train {
		step, err := learner.Observe(e.x, func() bool { return e.y })
		must(t, err)
		if !(step.Gap >= 0) {
			t.Fatalf("step %+v", step)
		}
	}
	wrong := 0.0
	for _, e := range test {
		says, err := learner.Predict(e.x)
		must(t, err)
		if says != e.y {
			wrong++
		}
	}
	return learner, wrong / float64(len(test))
}

// The least error for halfspace is about 0.063.
const goodError = 0.08

func TestNewtonIgnoresUnitsAndOffsets(t *testing.T) {
	plain := halfspace(4000, 4, 0)
	want, wantError := trainAndTest(t, plain[:2000], plain[2000:], 0)
	scaled := halfspace(4000, 4, 0)
	for _, e := range scaled {
		floats.Mul(e.x, []float64{1e-9, -1e12, 0.01, 1})
		floats.Add(e.x, []float64{0, 1e13, 10, 1.7e9})
	}
	got, gotError := trainAndTest(t, scaled[:2000], scaled[2000:], 0)
	if got.Tally() != want.Tally() || gotError != wantError || gotError > goodError || got.Tally().Queried > 300 {
		t.Errorf("scaled: %+v and error %v; plain: %+v and error %v", got.Tally(), gotError, want.Tally(), wantError)
	}
}

func TestNewtonSurvivesAwkwardColumns(t *testing.T) {
	for name, column := range map[string]func(row int, x []float64) float64{
		"constant":            func(int, []float64) float64 { return 7 },
		"a copy":              func(_ int, x []float64) float64 { return x[0] },
		"a counter":           func(row int, _ []float64) float64 { return float64(row) },
		"varies late":         func(row int, x []float64) float64 { return x[2] * float64(row/900) },
		"rare":                func(row int, _ []float64) float64 { return float64(row % 400 / 399) },
		"a wild first row":    func(row int, x []float64) float64 { return x[2] + 1e30*float64(1/(row+1)) },
		"a wild later row":    func(row int, x []float64) float64 { return x[2] + 1e30*float64(row%1500/1499) },
		"very heavy tails":    func(_ int, x []float64) float64 { return math.Exp(12 * x[2]) },
		"tiny until it's not": func(row int, x []float64) float64 { return x[2] * math.Pow(10, float64(min(row/20, 60)-40)) },
	} {
		for seed := range uint64(5) {
			all := halfspace(4000, 3, seed)
			for i, e := range all {
				e.x[2] = column(i%2000, e.x)
			}
			if learner, e := trainAndTest(t, all[:2000], all[2000:], seed); e > goodError+0.01 {
				t.Errorf("%s: error %v with %+v", name, e, learner.Tally())
			}
		}
	}
}

func TestNewtonKeepsAColumnThatHoldsWildValues(t *testing.T) {
	for name, wild := range map[string]func(row int) float64{
		"first":     func(row int) float64 { return map[int]float64{0: 1e9}[row] },
		"early":     func(row int) float64 { return map[int]float64{7: 9999}[row] },
		"later":     func(row int) float64 { return map[int]float64{100: -4321.5}[row] },
		"a few":     func(row int) float64 { return map[int]float64{3: 9999, 50: -9999, 700: 9999}[row] },
		"sentinels": func(row int) float64 { return map[int]float64{4: -999}[row%10] },
	} {
		for seed := range uint64(5) {
			all := halfspace(4000, 3, seed)
			for i, e := range all[:2000] {
				e.x[0] = cmp.Or(wild(i), e.x[0])
			}
			if learner, e := trainAndTest(t, all[:2000], all[2000:], seed); e > goodError+0.01 {
				t.Errorf("%s: error %v with %+v", name, e, learner.Tally())
			} else if yes, _ := learner.Predict([]float64{-9999, 3, 0}); !yes {
				t.Errorf("%s: a sentinel threw a prediction", name)
			}
		}
	}
}

func TestNewtonRefusesValuesThatWouldOverflow(t *testing.T) {
	learner, _ := trainAndTest(t, halfspace(10, 2, 0), halfspace(1, 2, 1), 0)
	if _, err := learner.Observe([]float64{1e200, 0}, func() bool { return true }); err == nil || !strings.Contains(err.Error(), "rescale") {
		t.Error(err)
	}
}

func TestNewtonCopesWithAStreamSortedByClass(t *testing.T) {
	for seed := range uint64(6) {
		all := halfspace(6000, 5, seed)
		first := seed%2 == 0
		train := slices.Concat(
			slices.DeleteFunc(slices.Clone(all[:4000]), func(e example) bool { return e.y != first }),
			slices.DeleteFunc(slices.Clone(all[:4000]), func(e example) bool { return e.y == first }))
		learner, e := trainAndTest(t, train, all[4000:], seed)
		if e > goodError+0.015 || learner.Tally().Queried > 1000 || !strings.Contains(learner.String(), "sorted by class") {
			t.Errorf("error %v from %v", e, learner)
		}
	}
}

// Without spot checks, about one run in twenty on these data stops asking with a
// model two points worse than passive learning's.
func TestNewtonSeldomStalls(t *testing.T) {
	phoneme := data.File(testenv.Shared(t, "data", "phoneme.csv"), data.Label("label"))
	c, err := stream.Compare(phoneme, stream.Plan{Repeats: 200})
	must(t, err)
	active, passive, stalls := lastOf(c.Results[0].ByPoints["Error"]), lastOf(c.Results[1].ByPoints["Error"]), 0
	for i := range active {
		if active[i] > passive[i]+0.02 {
			stalls++
		}
	}
	if stalls > 4 || stats.Paired(active, passive).High > 0 {
		t.Errorf("%d runs stalled, and the mean difference is %v", stalls, stats.Paired(active, passive))
	}
}

func TestSynthesiseModeDoesNotLockIn(t *testing.T) {
	banknote := data.File(testenv.Shared(t, "data", "banknote.csv"), data.Label("label"))
	c, err := stream.Compare(banknote, stream.Plan{Methods: []stream.Method{stream.Newton{Mode: stream.Synthesise}}})
	must(t, err)
	if worst := slices.Max(lastOf(c.Results[0].ByPoints["Error"])); worst > 0.05 {
		t.Errorf("the worst run ended at an error of %v", worst)
	}
}
