package stream_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/stream"
)

var methods = []stream.Method{
	stream.Rule{}, stream.AllLabels{}, stream.CAL{}, stream.DHM{}, stream.IWAL{},
	stream.Newton{}, stream.Newton{Mode: stream.Synthesise}, stream.Newton{Mode: stream.Ask},
}

var noisy = stream.Synthetic{Rows: 2000, Columns: 2, Noise: stream.Flips(0.1)}

func forEachMethod(t *testing.T, check func(t *testing.T, method stream.Method, run *stream.Run)) {
	for _, method := range methods {
		t.Run(fmt.Sprint(method), func(t *testing.T) {
			run, err := stream.Trace(noisy, method, stream.Plan{})
			must(t, err)
			check(t, method, run)
		})
	}
}

func TestEveryStepRecordsItsProbabilityAndWeight(t *testing.T) {
	forEachMethod(t, func(t *testing.T, _ stream.Method, run *stream.Run) {
		var queries, expected, variance float64
		for i, step := range run.Steps {
			p, asked := step.Probability, step.Decision == stream.Queried
			if !(p >= 0 && p <= 1 && step.Gap >= 0) || asked && (p == 0 || step.Label != run.Truth[i]) || !asked && p == 1 ||
				(step.Weight > 0) == (step.Decision == stream.Skipped) || step.Gap < step.Threshold && p != 1 {
				t.Fatalf("step %d is %+v", i, step)
			}
			if asked {
				queries++
			}
			expected, variance = expected+p, variance+p*(1-p)
		}
		if int(queries) != run.Tally.Queried || len(run.Steps) != noisy.Rows || math.Abs(queries-expected) > 4*math.Sqrt(variance) {
			t.Errorf("%v queries with probabilities that sum to %.1f, and the tally %+v", queries, expected, run.Tally)
		}
	})
}

func TestQueriesNeverExceedTheBudget(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method stream.Method, run *stream.Run) {
		for _, budget := range []int{0, 1, 5} {
			inner, err := method.Start(run.Class, 0)
			must(t, err)
			limited, asked := stream.Limit(inner, budget), 0
			for i := range 200 {
				spent := asked == budget
				step, err := limited.Observe(run.X.RawRowView(i), func() bool { asked++; return run.Truth[i] })
				must(t, err)
				if spent != (step.Decision == stream.OverBudget) {
					t.Fatalf("step %d is %+v after %d of %d labels", i, step, asked, budget)
				}
			}
			if asked != budget {
				t.Errorf("it asked for %d labels of %d", asked, budget)
			}
		}
		capped, err := stream.Trace(noisy, method, stream.Plan{Labels: 4})
		must(t, err)
		if capped.Tally.Queried != 4 {
			t.Errorf("a plan for 4 labels used %d", capped.Tally.Queried)
		}
	})
}

func TestExtremeRatesAreReported(t *testing.T) {
	short := stream.Synthetic{Rows: 1000}
	for want, c := range map[string]struct {
		source stream.Synthetic
		method stream.Method
		class  stream.Class
	}{
		"nearly always": {short, stream.Rule{C: stream.PaperC}, nil},
		"nearly never":  {short, stream.Rule{}, stream.Thresholds([]float64{5, 6})},
		"of one class":  {stream.Synthetic{Rows: 1000, Margin: func([]float64) float64 { return 1 }}, stream.Newton{}, nil},
	} {
		plan := stream.Plan{Methods: []stream.Method{c.method}, Class: c.class, Repeats: 2}
		comparison, err := stream.Compare(c.source, plan)
		must(t, err)
		run, err := stream.Trace(c.source, c.method, plan)
		must(t, err)
		for _, result := range []any{comparison, run, run.Learner} {
			if text := fmt.Sprint(result); !strings.Contains(text, want) {
				t.Errorf("no %q in:\n%s", want, text)
			}
		}
	}
	for _, method := range []stream.Method{stream.Rule{}, stream.Newton{}} {
		run, err := stream.Trace(noisy, method, stream.Plan{})
		must(t, err)
		if warning := run.Tally.Warning(); warning != "" {
			t.Errorf("%v ran well, but got: %s", method, warning)
		}
	}
}

func TestBadPointsAreRefusedAndChangeNothing(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method stream.Method, run *stream.Run) {
		tried, err := method.Start(run.Class, 7)
		must(t, err)
		spared, err := method.Start(run.Class, 7)
		must(t, err)
		for i := range 100 {
			x, ask := run.X.RawRowView(i), func() bool { return run.Truth[i] }
			bad := [][]float64{nil, {0, math.NaN()}, {inf, 0}, {0.5}}
			for _, b := range bad[:min(3+i, 4)] { // the first point sets Newton's length
				if _, err := tried.Observe(b, func() bool { t.Error("it asked"); return true }); err == nil {
					t.Fatalf("it took %v", b)
				}
				if _, err := tried.Predict(b); err == nil && i > 0 {
					t.Fatalf("it predicted for %v", b)
				}
			}
			if _, err := tried.Observe(x, nil); err == nil {
				t.Fatal("it took a nil ask")
			}
			before := slices.Clone(x)
			got, err := tried.Observe(x, ask)
			must(t, err)
			want, err := spared.Observe(x, ask)
			must(t, err)
			if got != want || !slices.Equal(x, before) {
				t.Fatalf("step %d is %+v, want %+v; the point is %v and was %v", i, got, want, x, before)
			}
		}
	})
}

// cells returns the points 0.5, 1.5, … between the whole-number cuts.
func cells(n int) *mat.Dense { return mat.NewDense(n, 1, stream.Grid(0.5, float64(n)-0.5, n-1)) }

func second[T any](_ T, err error) error { return err }

func TestBadSettingsAreRefused(t *testing.T) {
	good, nan, x := stream.Thresholds([]float64{1}), math.NaN(), cells(3)
	start := func(class stream.Class) error { return second(stream.NewERM(class, stream.Rule{})) }
	rule := func(r stream.Rule) error { return second(stream.NewERM(good, r)) }
	plan := func(p stream.Plan) error { return second(stream.Compare(stream.Synthetic{Rows: 10}, p)) }
	source := func(src data.Source) error { return second(stream.Compare(src, stream.Plan{})) }
	var unmade stream.ERM
	var unstarted stream.Linear
	yes := func() bool { return true }
	for i, c := range []struct {
		want string
		err  error
	}{
		{"no hypothesis class", start(nil)},
		{"at least one cut", start(stream.Thresholds(nil))},
		{"at least one cut", start(stream.Stumps(nil, nil))},
		{"at least one cut", start(stream.QuantileStumps(data.WDBC(), 0))},
		{"no table", start(stream.QuantileStumps(nil, 3))},
		{"cut 1 is NaN", start(stream.Thresholds([]float64{0, nan}))},
		{"cut 0 is NaN", start(stream.Intervals([]float64{nan, 1, 2}))},
		{"list 1, cut 0 is NaN", start(stream.Stumps([]float64{1}, []float64{nan}))},
		{"two different cuts", start(stream.Intervals([]float64{1, 1}))},
		{"no rows", start(stream.Directions(nil))},
		{"3 directions but 1", start(stream.Directions(x, []float64{0}))},
		{"no predict function", start(stream.Listed(1, 1, nil))},
		{"not 0", start(stream.Listed(0, 1, good.Predict))},
		{"must be positive", rule(stream.Rule{C: -1})},
		{"must be positive", rule(stream.Rule{C: nan})},
		{"must be positive", rule(stream.Rule{C: inf})},
		{"between 0 and 1", rule(stream.Rule{Delta: 1})},
		{"between 0 and 1", rule(stream.Rule{Delta: nan})},
		{"must be positive", second(stream.IWAL{C0: -1}.Start(good, 0))},
		{"no mode 9", second(stream.NewLinear(stream.Newton{Mode: 9}, 0))},
		{"NewERM", second(unmade.Observe([]float64{1}, yes))},
		{"NewERM", second(unmade.Predict([]float64{1}))},
		{"NewLinear", second(unstarted.Observe([]float64{1}, yes))},
		{"no learner", second(stream.Limit(nil, 1).Predict([]float64{1}))},
		{"Labels = -1", plan(stream.Plan{Labels: -1})},
		{"Repeats = -1", plan(stream.Plan{Repeats: -1})},
		{"TestShare = 1", plan(stream.Plan{TestShare: 1})},
		{"read 2 columns", plan(stream.Plan{Class: stream.Stumps(nil, []float64{0})})},
		{"no table", source(nil)},
		{"OneVsRest", source(data.Iris())},
		{"data.Label", source(data.FromMatrix(x))},
		{"at least 1 row", source(stream.Synthetic{Rows: -1})},
		{"from 0 to 0.5", source(stream.Synthetic{Noise: stream.Flips(10)})},
		{"fewer rows", second(stream.Trace(stream.Synthetic{Rows: 1e12}, nil, stream.Plan{}))},
		{"a learner", stream.Feed(nil, data.WDBC(), 0, nil)},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, c.err, c.want)
		}
	}
}

func TestMemoryDoesNotGrowWithTheStream(t *testing.T) {
	allocated := func(rows int) int64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		plan := stream.Plan{Methods: []stream.Method{stream.Rule{}, stream.Newton{Mode: stream.Ask}}, Repeats: 1}
		_, err := stream.Compare(stream.Synthetic{Rows: rows, Noise: stream.NearBoundary}, plan)
		must(t, err)
		runtime.ReadMemStats(&after)
		return int64(after.TotalAlloc - before.TotalAlloc)
	}
	if short, long := allocated(30_000), allocated(300_000); long > short+50_000 {
		t.Errorf("a short stream took %d bytes, and a long one %d", short, long)
	}
}
