package al_test

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/strategy"
)

type strategyFunc func(strategy.Query, int) ([]int, error)

func (f strategyFunc) Select(q strategy.Query, k int) ([]int, error) { return f(q, k) }

// oracle is a learner whose logits are its inputs.
type oracle struct{}

func (o oracle) Fit(learner.Sample) (learner.Model, error) { return o, nil }
func (oracle) Logits(x mat.Matrix) (*mat.Dense, error)     { return mat.DenseCopyOf(x), nil }

func TestScoresMatchASumByHand(t *testing.T) {
	// The logits give (¾, ¼), (½, ½), (¾, ¼) and (⅛, ⅞).
	x := mat.NewDense(4, 2, []float64{math.Log(3), 0, 2, 2, math.Log(6), math.Log(2), 0, math.Log(7)})
	run := must(al.Trace(data.FromLabelled(x, []string{"a", "a", "a", "b"}), al.Method{Learner: oracle{}}, al.Plan{Labels: 1}))
	h := func(p float64) float64 { return -p*math.Log2(p) - (1-p)*math.Log2(1-p) }
	outcomes := must(run.Outcomes(1))
	for m, want := range map[*al.Metric]float64{
		&al.Error:         0.5 / 4,
		&al.BalancedError: 0.5 / 3 / 2,
		&al.LogLoss:       -math.Log2(0.75*0.5*0.75*0.875) / 4,
		&al.Entropy:       (2*h(0.75) + 1 + h(0.125)) / 4,
	} {
		if got := m.Of(outcomes); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v = %g, want %g", m, got, want)
		}
	}
}

func TestOneSeedGivesOneResultOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plan := al.Plan{Labels: 10, Repeats: 4, Batch: 3, Noise: 0.1}
	want := must(al.Compare(data.Wine(), plan))
	runtime.GOMAXPROCS(3)
	if diff := cmp.Diff(want, must(al.Compare(data.Wine(), plan))); diff != "" {
		t.Error(diff)
	}
	plan.Seed++
	if cmp.Equal(want.Results, must(al.Compare(data.Wine(), plan)).Results) {
		t.Error("another seed gave the same result")
	}
}

func TestMethodsShareSplitsFirstLabelsAndABaseline(t *testing.T) {
	c := must(al.Compare(data.Iris(), al.Plan{Labels: 8, Repeats: 3, Start: 4, Noise: 0.3, Methods: []al.Method{
		logistic, logistic, {Learner: learner.Logistic{}, Strategy: strategy.CoreSet{}, Name: "far"},
	}}))
	var names []string
	for _, r := range c.Results {
		names = append(names, r.Name+"/"+r.Baseline)
		for repeat, scores := range r.Values(al.LogLoss) {
			if !slices.Equal(scores[:4], c.Results[0].Values(al.LogLoss)[repeat][:4]) {
				t.Errorf("%s starts apart from the others", r.Name)
			}
		}
	}
	want := []string{"Logistic + margin/Logistic + random", "Logistic + margin (2)/Logistic + random", "far/Logistic + random", "Logistic + random/"}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}
}

func TestStrategiesSeeNoTestRowAndOnlyTheAnswersGiven(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	x, classes := mat.NewDense(400, 1, nil), make([]string, 400)
	for row := range classes {
		x.Set(row, 0, float64(row%2)+float64(row)/1000)
		classes[row] = strconv.Itoa(row % 2)
	}
	wrong := 0
	spy := strategyFunc(func(q strategy.Query, k int) ([]int, error) {
		if q.Pool.Len() != 280 || len(q.Rows)+len(q.Candidates) != 280 {
			t.Errorf("%d labels and %d candidates in a pool of %d", len(q.Rows), len(q.Candidates), q.Pool.Len())
		}
		for i, row := range q.Rows {
			if q.Labels[i] != int(q.Pool.Row(row)[0]) {
				wrong++
			}
		}
		return q.Candidates[:k], nil
	})
	must(al.Compare(data.FromLabelled(x, classes), al.Plan{Labels: 251, Batch: 250, Repeats: 4, Noise: 0.2, Methods: []al.Method{{Learner: learner.Logistic{}, Strategy: spy}}}))
	if wrong < 160 || wrong > 240 {
		t.Errorf("%d of 1,000 answers were wrong, want about 200", wrong)
	}
}

func TestVerdicts(t *testing.T) {
	plan := al.Plan{Labels: 30, Methods: []al.Method{logistic}}
	c := must(al.Compare(data.Wine(), plan))
	if saved, ok := c.LabelsSaved("Logistic + margin"); !ok || saved.Low <= 0 || !strings.Contains(c.Verdict(), "fewer labels") {
		t.Errorf("on wine: saved %v: %s", saved, c.Verdict())
	}
	rng, x, coins := rand.New(rand.NewPCG(1, 1)), mat.NewDense(2000, 2, nil), make([]string, 2000)
	x.Apply(func(int, int, float64) float64 { return rng.Float64() }, x)
	for row := range coins {
		coins[row] = strconv.Itoa(rng.IntN(2))
	}
	c = must(al.Compare(data.FromLabelled(x, coins), plan))
	if !strings.Contains(c.Verdict(), "no clear difference") || !strings.Contains(c.Recommendation(), "random labels will do") {
		t.Errorf("on coin flips: %s %s", c.Verdict(), c.Recommendation())
	}
}

func TestVariantsMatchPlainComparisons(t *testing.T) {
	plan := al.Plan{Labels: 12, Repeats: 2, Methods: []al.Method{logistic}}
	batches, noises := must(al.CompareBatches(data.Iris(), plan, 1, 4)), must(al.CompareNoise(data.Iris(), plan, 0, 0.25))
	batched, noisy := plan, plan
	batched.Batch, noisy.Noise = 4, 0.25
	for _, c := range []struct {
		got      *al.Comparison
		name     string
		plan     al.Plan
		position int
	}{
		{batches, "Logistic + margin, batches of 4", batched, 0}, {batches, "Logistic + random", batched, 1},
		{noises, "Logistic + margin, 25% wrong", noisy, 0}, {noises, "Logistic + random, 25% wrong", noisy, 1},
	} {
		if got, _ := c.got.Result(c.name); !cmp.Equal(got.ByLabels, must(al.Compare(data.Iris(), c.plan)).Results[c.position].ByLabels) {
			t.Errorf("%s differs from its plain comparison", c.name)
		}
	}
}

func TestAnInterruptKeepsTheFinishedRepeats(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, cancel := context.WithCancel(t.Context())
	queries := 0
	interrupting := strategyFunc(func(q strategy.Query, k int) ([]int, error) {
		if queries++; queries == 17 {
			cancel()
		}
		return strategy.Margin{}.Select(q, k)
	})
	plan := al.Plan{Labels: 5, Methods: []al.Method{{Learner: learner.Logistic{}, Strategy: interrupting}}}
	c, whole := must(al.CompareContext(ctx, data.Iris(), plan)), must(al.Compare(data.Iris(), plan))
	if !cmp.Equal(c.Results[0].Values(al.LogLoss), whole.Results[0].Values(al.LogLoss)[:3]) || !strings.Contains(c.String(), "interrupted after 3 of 30") {
		t.Errorf("got %d repeats:\n%s", c.Repeats(), c)
	}
	wantError(t, errOf(al.CompareContext(ctx, data.Iris(), plan)), "before the first repeat")
}

func TestCompareExplainsMistakes(t *testing.T) {
	x := mat.NewDense(4, 1, []float64{0.5, 2.5, 1.5, 3.25})
	repeating := al.Method{Strategy: strategyFunc(func(strategy.Query, int) ([]int, error) { return []int{0}, nil })}
	for want, err := range map[string]error{
		"data.Label":               errOf(al.Compare(data.FromMatrix(x), al.Plan{})),
		"nothing to learn":         errOf(al.Compare(data.FromLabelled(x, []string{"a", "a", "", "a"}), al.Plan{})),
		"too few":                  errOf(al.Compare(data.FromLabelled(x, []string{"a", "b", "", ""}), al.Plan{})),
		"negative":                 errOf(al.Compare(data.Iris(), al.Plan{Labels: -1})),
		"such as 0.3":              errOf(al.Compare(data.Iris(), al.Plan{TestShare: 30})),
		"such as 0.1":              errOf(al.CompareNoise(data.Iris(), al.Plan{}, 10)),
		"the limit is":             errOf(al.Compare(data.Iris(), al.Plan{Repeats: 1e9})),
		"not among the Candidates": errOf(al.Compare(data.Iris(), al.Plan{Methods: []al.Method{repeating}})),
		"row 150 is not":           errOf(al.Trace(data.Iris(), logistic, al.Plan{}, 150)),
	} {
		wantError(t, err, want)
	}
	c := must(al.Compare(data.FromLabelled(x, []string{"a", "b", "a", "b"}), al.Plan{Repeats: 1}))
	if text := c.String(); !strings.Contains(text, "only 2 rows") || !strings.Contains(text, "no intervals") {
		t.Errorf("a tiny comparison does not own up:\n%s", text)
	}
}

func TestComparisonsSaveLoadAndExport(t *testing.T) {
	d := newDesk(t, points(3))
	c := must(al.Compare(data.Iris(), al.Plan{Labels: 6, Repeats: 3, Methods: []al.Method{{Learner: learner.RBA{}, Name: "=mine"}}}))
	for range 2 {
		check(t, c.Save(d.folder+"/c.json"))
		check(t, c.Export(d.folder+"/c.csv"))
	}
	if diff := cmp.Diff(c, must(al.LoadComparison(d.folder+"/c.json"))); diff != "" {
		t.Error(diff)
	}
	lines := readCSV(d.folder + "/c.csv")
	if want := c.Curves(al.Error).Lines[0].Y[5].High; len(lines) != 13 || lines[6][0] != "'=mine" || math.Abs(must(strconv.ParseFloat(lines[6][5], 64))-want) > 1e-5 {
		t.Errorf("exported %q", lines)
	}
	wantError(t, c.Save(d.table), "left untouched")
	wantError(t, c.Export(d.table), "left untouched")
}

func TestComparisonsOfEveryVersionOpenWhole(t *testing.T) {
	c := must(al.LoadComparison("testdata/comparison-v1.json"))
	want := &al.Comparison{Table: "mail", PoolRows: 7, TestRows: 3, Seed: 9, Notes: []string{"A note."}, Labels: []int{1, 2}, Results: []al.Result{
		{Name: "A", Baseline: "B", Noise: 0.1, ByLabels: map[string][][]float64{
			"Error": {{0.5, 0.25}}, "Balanced error": {{0.6, 0.3}}, "Log loss": {{1.5, 1}}, "Entropy": {{0.9, 0.8}},
		}},
		{Name: "B", Noise: 0.1, ByLabels: map[string][][]float64{
			"Error": {{0.5, 0.5}}, "Balanced error": {{0.6, 0.5}}, "Log loss": {{1.5, 1.25}}, "Entropy": {{0.9, 0.7}},
		}},
	}}
	if diff := cmp.Diff(want, c, cmpopts.IgnoreFields(*c, "Setting", "Metric", "Metrics")); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(c, must(al.LoadComparison("testdata/comparison-v2.json"))); diff != "" {
		t.Error(diff)
	}
	if auc := c.Curves(metric.ROCAUC); c.Results[0].Values(metric.ROCAUC) != nil || len(auc.Lines)+len(c.Differences(metric.ROCAUC).Lines) > 0 || !strings.Contains(auc.Title, "not measured") {
		t.Errorf("a metric that the file lacks gives %v", auc)
	}
	wantError(t, errOf(c.By(metric.ROCAUC)), "did not measure")

	text, path := string(must(os.ReadFile("testdata/comparison-v1.json"))), t.TempDir()+"/c.json"
	for want, content := range map[string]string{
		"upgrade":     strings.Replace(text, `"version": 1`, `"version": 3`, 1),
		"damaged":     strings.Replace(text, `"labels": [1, 2]`, `"labels": [1]`, 1),
		"not a whole": text[:len(text)/2],
	} {
		check(t, os.WriteFile(path, []byte(content), 0o600))
		wantError(t, errOf(al.LoadComparison(path)), want)
	}
}

// counting is a strategy that notes the size of each batch.
type counting struct{ sizes *[]int }

func (c counting) Select(q strategy.Query, k int) ([]int, error) {
	*c.sizes = append(*c.sizes, k)
	return q.Candidates[:k], nil
}

func TestPastFiftyLabelsRowsAreQueriedFromScoreToScore(t *testing.T) {
	for batch, want := range map[int][]int{0: {2, 4, 4, 5}, 1: slices.Repeat([]int{1}, 15)} {
		var sizes []int
		c := must(al.Compare(data.Iris(), al.Plan{Methods: []al.Method{{Learner: learner.Logistic{}, Strategy: counting{&sizes}}}, Labels: 65, Repeats: 1, Batch: batch}))
		if said := strings.Contains(c.String(), "in batches"); slices.Max(sizes[:50]) != 1 || !slices.Equal(sizes[50:], want) || said != (batch == 0) {
			t.Errorf("with Batch %d and scores at %v, the batches were %v", batch, c.Labels, sizes)
		}
	}
}

// plain hides a model's other abilities, and so the test rows' memory.
type plain struct{ learner.Model }

type plainGP struct{ learner.GP }

func (p plainGP) Fit(s learner.Sample) (learner.Model, error) {
	m, err := p.GP.Fit(s)
	return plain{m}, err
}

func TestRememberedTestRowsGiveTheSameScores(t *testing.T) {
	methods := []al.Method{{Strategy: strategy.Margin{}}, {Learner: plainGP{}, Strategy: strategy.Margin{}}}
	c := must(al.Compare(data.Digits(), al.Plan{Methods: methods, Labels: 12, Repeats: 2, NoCeiling: true}))
	for repeat, want := range c.Results[1].Values(al.LogLoss) {
		if got := c.Results[0].Values(al.LogLoss)[repeat]; !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("repeat %d has the log losses %v, want %v", repeat, got, want)
		}
	}
}
