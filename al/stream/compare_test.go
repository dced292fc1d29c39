package stream_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/stream"
)

func lastOf(runs [][]float64) []float64 { return stats.Runs(runs).At(len(runs[0]) - 1) }

// The figures are an independent implementation's means over 100 runs.
func TestCompareReproducesKnownCurves(t *testing.T) {
	c, err := stream.Compare(stream.Synthetic{Rows: 1000, Noise: stream.Flips(0.1)}, stream.Plan{Repeats: 100})
	must(t, err)
	active, passive := c.Results[0], c.Results[1]
	for _, want := range []struct {
		points         int
		labels, excess float64
	}{{100, 84, 0.0142}, {300, 158, 0.0031}, {1000, 263, 0.00025}} {
		at := slices.Index(c.Points, want.points)
		labels, errors := stats.Mean(stats.Runs(active.ByPoints["Labels"]).At(at)).Mean, stats.Runs(active.ByPoints["Error"]).At(at)
		e := stats.Mean(errors)
		if !near(labels, want.labels, 0.03*want.labels) || !near(e.Mean-c.Floor, want.excess, e.High-e.Low) {
			t.Errorf("%.1f labels and an excess of %.5f; want %+v", labels, e.Mean-c.Floor, want)
		}
		if d := stats.Paired(errors, stats.Runs(passive.ByPoints["Error"]).At(at)); !near(d.Mean, 0, 1e-4) {
			t.Errorf("at %v points it differs from passive learning by %v", want.points, d.Mean)
		}
	}
	if !strings.Contains(c.Verdict(), "fewer labels") {
		t.Error(c.Verdict())
	}
}

func TestAStallIsInTheVerdict(t *testing.T) {
	c, err := stream.Compare(noisy, stream.Plan{Methods: []stream.Method{stream.CAL{}}})
	must(t, err)
	if !strings.Contains(c.Verdict(), "ended with a higher error") {
		t.Error(c.Verdict())
	}
}

func TestOneSeedFixesAComparison(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	text := func(cores int, seed uint64) string {
		runtime.GOMAXPROCS(cores)
		c, err := stream.Compare(data.WDBC(), stream.Plan{Methods: []stream.Method{nil, stream.IWAL{}}, Repeats: 4, Seed: seed})
		must(t, err)
		return c.String()
	}
	one := text(1, 1)
	if text(3, 1) != one || text(1, 2) == one {
		t.Error("the result depends on the cores, or not on the seed")
	}
	if !strings.Contains(one, "theorems do not cover it") {
		t.Error("the report does not say that Newton has no guarantee")
	}
}

func TestTraceIsTheFirstRepeat(t *testing.T) {
	plan := stream.Plan{Repeats: 2, Labels: 25, Seed: 3}
	c, err := stream.Compare(data.WDBC(), plan)
	must(t, err)
	run, err := stream.Trace(data.WDBC(), nil, plan)
	must(t, err)
	r := c.Results[0]
	if lastOf(r.ByPoints["Points"])[0] != float64(run.Tally.Seen) || lastOf(r.Values(metric.Error))[0] != run.Error || lastOf(r.ByPoints["Error"])[0] != run.Error {
		t.Errorf("the trace ends with %+v and error %v, and the repeat with %+v", run.Tally, run.Error, r)
	}
	for _, r := range c.Results {
		if !slices.Equal(lastOf(r.ByPoints["Labels"]), []float64{25, 25}) {
			t.Errorf("%s used %v labels of 25", r.Name, lastOf(r.ByPoints["Labels"]))
		}
	}
}

func TestEveryMethodGetsOneBaselineAndItsOwnName(t *testing.T) {
	methods := []stream.Method{stream.Rule{}, stream.Rule{C: 0.5}, &stream.Newton{C: 0.02}, stream.Newton{Mode: stream.Synthesise}}
	c, err := stream.Compare(&stream.Synthetic{Rows: 1}, stream.Plan{Methods: methods, Repeats: 1})
	must(t, err)
	var got []string
	for _, r := range c.Results {
		got = append(got, r.Name+" | "+r.Baseline)
	}
	want := []string{
		"ERM | All labels", "ERM (2) | All labels", "Newton (c = 0.02) | Newton (all labels)",
		"Newton (synthesise) | Newton (all labels)", "All labels | ", "Newton (all labels) | ",
	}
	if !slices.Equal(got, want) || strings.Contains(c.String(), "NaN") {
		t.Errorf("got %q and\n%v", got, c)
	}
}

// peeker reads labels without owning up to it.
type peeker struct{}

func (p peeker) Start(stream.Class, uint64) (stream.OnlineLearner, error) { return p, nil }
func (peeker) Predict([]float64) (bool, error)                            { return true, nil }
func (peeker) Observe(_ []float64, ask func() bool) (stream.Step, error) {
	return stream.Step{Label: ask()}, nil
}

func TestUnreportedQueriesAreCaught(t *testing.T) {
	_, err := stream.Compare(noisy, stream.Plan{Methods: []stream.Method{peeker{}}})
	if err == nil || !strings.Contains(err.Error(), "peeker: after 1 points it has called ask 1 times but reported 0") {
		t.Error(err)
	}
}

func TestCompareStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	endless := stream.Synthetic{Rows: 1e12}
	class := stream.Listed(1, 1, func(int, []float64) bool { cancel(); return true })
	if _, err := stream.CompareContext(ctx, endless, stream.Plan{Class: class}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

// stopper is AllLabels, but calls stop as its third run starts.
type stopper struct {
	runs *int
	stop func()
}

func (s stopper) Start(class stream.Class, seed uint64) (stream.OnlineLearner, error) {
	if *s.runs++; *s.runs == 3 {
		s.stop()
	}
	return stream.AllLabels{}.Start(class, seed)
}

func TestAnInterruptIsInTheReport(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, cancel := context.WithCancel(t.Context())
	c, err := stream.CompareContext(ctx, stream.Synthetic{Rows: 50}, stream.Plan{Methods: []stream.Method{stopper{new(int), cancel}}})
	must(t, err)
	if c.Repeats() != 2 || !strings.Contains(c.String(), "interrupted after 2 of 30 repeats") {
		t.Errorf("%d repeats in\n%v", c.Repeats(), c)
	}
}

func TestSavedIsTheVerdictsFigure(t *testing.T) {
	c, err := stream.Compare(data.WDBC(), stream.Plan{Repeats: 10})
	must(t, err)
	if saved, ok := c.LabelsSaved("Newton"); !ok || saved.Low <= 0 || !strings.Contains(c.Verdict(), fmt.Sprintf("with %.0f fewer labels", saved.Mean)) {
		t.Errorf("saved %v, %t, but the verdict is %q", saved, ok, c.Verdict())
	}
	for _, name := range []string{"Newton (all labels)", "nobody"} {
		if _, ok := c.LabelsSaved(name); ok {
			t.Errorf("%q has a saving", name)
		}
	}
}

func TestStreamComparisonsSaveLoadAndExport(t *testing.T) {
	c, err := stream.Compare(noisy, stream.Plan{Methods: []stream.Method{stream.CAL{}, stream.Rule{}}, Repeats: 3})
	must(t, err)
	path := t.TempDir() + "/c"
	must(t, errors.Join(c.Save(path+".json"), c.Export(path+".csv")))
	loaded, err := stream.LoadComparison(path + ".json")
	must(t, err)
	if !reflect.DeepEqual(loaded, c) || loaded.String() != c.String() {
		t.Errorf("saved\n%v\nand loaded\n%v", c, loaded)
	}
	header, rows, err := data.Cells(path + ".csv")
	must(t, err)
	end := c.ErrorByPoints().Lines[2].Y[len(c.Points)-1].Mean
	if last := rows[len(rows)-1]; fmt.Sprint(header) != "[method baseline labels error error_low error_high points querist_seal]" ||
		fmt.Sprint(last[:4], last[6:7]) != fmt.Sprintf("[All labels  %d %.6g] [%[1]d]", c.PoolRows, end) {
		t.Errorf("the export has %q, and ends with %q", header, last)
	}
	if _, err := stream.LoadComparison("../testdata/comparison-v1.json"); err == nil {
		t.Error("a pool's comparison opened as a stream's")
	}
}

func TestUnlabelledRowsAreLeftOut(t *testing.T) {
	labels := slices.Repeat([]string{"a", "b", ""}, 10)
	c, err := stream.Compare(data.FromLabelled(cells(30), labels), stream.Plan{Repeats: 2})
	must(t, err)
	if text := c.String(); !strings.Contains(text, "streams of 14 points") || !strings.Contains(text, "without a label (10)") {
		t.Error(text)
	}
}

func TestFeedShufflesAndNamesTheRows(t *testing.T) {
	learner, err := stream.NewLinear(stream.Newton{Mode: stream.Ask}, 0)
	must(t, err)
	var rows []int
	must(t, stream.Feed(learner, data.FromMatrix(cells(100)), 0, func(row int) bool {
		rows = append(rows, row)
		return row >= 50
	}))
	low, _ := learner.Predict([]float64{40})
	high, _ := learner.Predict([]float64{60})
	if distinct := slices.Compact(slices.Sorted(slices.Values(rows))); slices.IsSorted(rows) || len(rows) != 100 || len(distinct) != 100 || low || !high {
		t.Errorf("it asked about %v, and predicts %v and %v", rows, low, high)
	}
}

func TestSyntheticNoise(t *testing.T) {
	for want, noise := range map[float64]stream.Noise{0: nil, 0.2: stream.Flips(0.2), 0.25: stream.NearBoundary} {
		source := stream.Synthetic{Noise: noise}
		table, err := source.Load()
		must(t, err)
		flipped := 0.0
		for row := range table.Len() {
			if class, _ := table.Class(row); (table.Classes()[class] == "true") != (table.Matrix().At(row, 0) >= 0.5) {
				flipped++
			}
		}
		c, err := stream.Compare(source, stream.Plan{Labels: 1, Repeats: 1})
		must(t, err)
		if !near(flipped/10_000, want, 0.015) || !near(c.Floor, want, 1e-9) {
			t.Errorf("%v labels of 10,000 are flipped, and the floor is %v; want %v", flipped, c.Floor, want)
		}
	}
}

func TestAStreamKeepsPatientsTogetherAndRefusesACopy(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var rows [][]string
	for patient := range 40 {
		record := []string{fmt.Sprint(patient)}
		for range 60 {
			record = append(record, fmt.Sprint(rng.Float64()))
		}
		coin := rng.IntN(2)
		rows = append(rows, slices.Repeat([][]string{append(record, fmt.Sprint(coin), []string{"well", "ill"}[coin])}, 15)...)
	}
	header := []string{"patient_id"}
	for j := range 60 {
		header = append(header, fmt.Sprint("x", j))
	}
	table := data.With(data.Records(append(header, "flag", "y"), rows), data.Label("y"))
	if _, err := stream.Compare(table, stream.Plan{}); err == nil || !strings.Contains(err.Error(), `data.Drop("flag")`) {
		t.Errorf("a copy of the label gave %v", err)
	}
	c, err := stream.Compare(data.With(table, data.Drop("flag")), stream.Plan{Repeats: 8})
	must(t, err)
	if e := stats.Mean(lastOf(c.Results[1].ByPoints["Error"])).Mean; e < 0.3 || !strings.Contains(c.Verdict(), "no saving is counted") {
		t.Error(c)
	}
}
