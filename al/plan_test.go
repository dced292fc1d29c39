package al_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
	"github.com/querist-al/querist/al/strategy"
)

// wrapped hides its learner's type.
type wrapped struct{ learner.Learner }

// opaque hides every ability of its learner's models but the posterior.
type opaque struct{ learner.Learner }

func (o opaque) Fit(s learner.Sample) (learner.Model, error) {
	model, err := o.Learner.Fit(s)
	return struct{ learner.LatentModel }{model.(learner.LatentModel)}, err
}

func TestAbilitiesAreFoundByInterface(t *testing.T) {
	want := must(al.Trace(data.Iris(), al.Method{Learner: learner.GP{}, Strategy: strategy.Information{}}, al.Plan{Labels: 10})).Rows
	for _, l := range []learner.Learner{nil, &learner.GP{}, wrapped{learner.GP{}}, opaque{learner.GP{}}} {
		m := al.Method{Learner: l}
		if got := must(al.Trace(data.Iris(), m, al.Plan{Labels: 10})); !slices.Equal(got.Rows, want) || !strings.HasSuffix(m.String(), " + information") {
			t.Errorf("%v asked for %v, want %v", m, got.Rows, want)
		}
	}
	c := must(al.Compare(data.Iris(), al.Plan{Labels: 3, Repeats: 1, Methods: []al.Method{{Learner: &learner.Forest{}}, {Learner: learner.Forest{}, Strategy: &strategy.Random{}}}}))
	if len(c.Results) != 2 || c.Results[0].Name != "Forest + margin" || c.Results[0].Baseline != "Forest + random" {
		t.Errorf("got %v", c)
	}
}

func TestAPlansMetricDecides(t *testing.T) {
	accuracy := metric.Metric{Name: "Accuracy", HigherIsBetter: true, Percent: true, Of: func(o *metric.Outcomes) float64 { return 1 - metric.Error.Of(o) }}
	c := must(al.Compare(data.Wine(), al.Plan{Labels: 30, Repeats: 10, Methods: []al.Method{logistic}, Metric: accuracy, OtherMetrics: []al.Metric{metric.ROCAUC}}))
	byError := must(c.By(al.Error))
	saved, _ := c.LabelsSaved("Logistic + margin")
	if want, _ := byError.LabelsSaved("Logistic + margin"); saved.Mean != want.Mean || saved.Low <= 0 {
		t.Errorf("accuracy saves %v labels, and error %v", saved, want)
	}
	if got, want := must(c.LabelsFor(0.9)).Rows, must(byError.LabelsFor(0.1)).Rows; !reflect.DeepEqual(got, want) {
		t.Errorf("90%% accuracy takes %v, and 10%% error %v", got, want)
	}
	for _, words := range []string{"reached the same accuracy", "Logistic + margin has the highest accuracy", "ROC AUC"} {
		if !strings.Contains(c.String(), words) {
			t.Errorf("no %q in\n%v", words, c)
		}
	}
	path := filepath.Join(t.TempDir(), "c.json")
	check(t, c.Save(path))
	if !reflect.DeepEqual(must(al.LoadComparison(path)), c) {
		t.Error("the saved comparison differs")
	}
	for want, m := range map[string]al.Metric{
		"needs a Name": {Of: accuracy.Of},
		"is NaN":       metric.Recall("rosé"),
		"panic":        {Name: "Faulty", Of: func(o *metric.Outcomes) float64 { return o.Proba(-1, 0) }},
	} {
		wantError(t, errOf(al.Compare(data.Wine(), al.Plan{Labels: 2, Metric: m})), want)
	}
}

func TestTestRowsDoNotShapeTheEncoding(t *testing.T) {
	var rows [][]string
	for day := range 20 {
		rows = append(rows, []string{fmt.Sprintf("2024-01-%02d", day+1), []string{"1", "3", ""}[day%3], []string{"a", "b"}[day%2], strconv.Itoa(day % 2)})
		if day >= 15 {
			rows[day][1], rows[day][2] = "1000", "later"
		}
	}
	spy := strategyFunc(func(q strategy.Query, k int) ([]int, error) {
		if got := fmt.Sprint(q.Pool.Len(), q.Pool.Row(2)); got != "15 [2 1 0]" {
			t.Errorf("the pool and its row with a missing value are %s", got)
		}
		return q.Candidates[:k], nil
	})
	table := data.With(data.Records([]string{"day", "x", "kind", "y"}, rows), data.Label("y"), data.Drop("day"))
	must(al.Compare(table, al.Plan{Labels: 1, Repeats: 1, TestShare: 0.25, Split: split.ByTime{Column: "day"}, Methods: []al.Method{{Strategy: spy}}}))
}

func TestASplitByGroupShowsThatCoinTossesCannotBeLearnt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var rows [][]string
	for patient := range 40 {
		x, y, coin := rng.Float64(), rng.Float64(), strconv.Itoa(rng.IntN(2))
		for range 5 + rng.IntN(10) {
			rows = append(rows, []string{strconv.Itoa(patient), fmt.Sprint(x + rng.Float64()/1e3), fmt.Sprint(y), coin})
		}
	}
	table := data.With(data.Records([]string{"patient_id", "x", "y", "ill"}, rows), data.Label("ill"))
	finalError := func(s split.Splitter) float64 {
		c := must(al.Compare(table, al.Plan{Labels: 1000, Batch: 1000, Repeats: 6, Split: s, Methods: []al.Method{{Learner: learner.Forest{Trees: 10}, Strategy: strategy.Random{}}}}))
		return c.Curves(al.Error).Lines[0].Y[len(c.Labels)-1].Mean
	}
	if leaky, fair := finalError(split.Random{}), finalError(split.ByGroup{Column: "patient_id"}); leaky > 0.05 || math.Abs(fair-0.5) > 0.15 {
		t.Errorf("the error is %.2f at random and %.2f by patient", leaky, fair)
	}
}

func TestAGivenTestTableIsReadLikeThePool(t *testing.T) {
	pool, rows := data.With(data.Records(orderColumns, orders(80, 1)), data.Label("kind")), orders(30, 2)
	plan := al.Plan{Labels: 80, Batch: 80, Repeats: 2, Methods: []al.Method{logistic}, Split: split.Given{Test: data.Records(orderColumns, rows)}}
	rows[0][5] = ""
	c := must(al.Compare(pool, plan))
	p, wrong := must(al.Adapt(learner.Logistic{}, pool, data.Records(orderColumns, rows))), 0.0
	for i, row := range rows[1:] {
		if p.Class(i+1) != row[5] {
			wrong++
		}
	}
	if got := c.Results[0].Values(al.Error)[1][len(c.Labels)-1]; c.PoolRows != 80 || c.TestRows != 29 || math.Abs(got-wrong/29) > 1e-9 {
		t.Errorf("the error is %g, want %g of 29:\n%v", got, wrong, c)
	}
	rows[0][5] = "huge"
	wantError(t, errOf(al.Compare(pool, plan)), `has the class "huge"`)
}

func TestCompareRunsOnEveryEverydayTable(t *testing.T) {
	for i, path := range must(filepath.Glob(testenv.Shared(t, "suite", "tables") + "/*.csv")) {
		table := must(data.File(path, data.Label("label")).Load())
		plan := al.Plan{Labels: 10, Batch: 5, Repeats: 1, Rows: 600, Metric: metric.ROCAUC}
		plan.Split = []split.Splitter{split.ByGroup{Column: table.Columns()[0]}, split.Given{Test: table}}[i%2]
		c := must(al.Compare(table, plan))
		if auc := c.Results[0].Values(metric.ROCAUC)[0]; !(slices.Min(auc) > 0 && slices.Max(auc) <= 1) || !strings.Contains(c.Verdict(), "ROC AUC") {
			t.Errorf("%s:\n%v", table.Name(), c)
		}
	}
}
