package al_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
)

// classesOfSize returns a table of well separated classes, in order, with a column of free text.
func classesOfSize(sizes ...int) data.Source {
	rng := rand.New(rand.NewPCG(1, 1))
	var rows [][]string
	for class, size := range sizes {
		for range size {
			rows = append(rows, []string{fmt.Sprint(float64(4*class) + rng.NormFloat64()), fmt.Sprint("remark ", len(rows)), fmt.Sprint("c", class)})
		}
	}
	return data.With(data.Records([]string{"x", "remark", "y"}, rows), data.Label("y"))
}

var glance = al.Plan{Labels: 4, Repeats: 3, Methods: []al.Method{logistic}}

func TestTheMetricFitsTheTable(t *testing.T) {
	for _, tc := range []struct {
		sizes []int
		want  al.Metric
	}{
		{[]int{100, 100}, al.Error}, {[]int{140, 60}, al.Error}, {[]int{100, 100, 2}, al.Error},
		{[]int{172, 28}, al.BalancedError}, {[]int{2, 198}, al.BalancedError}, {[]int{100, 100, 8}, al.BalancedError},
	} {
		c := must(al.Compare(classesOfSize(tc.sizes...), glance))
		if c.Metric.Name != tc.want.Name || !strings.Contains(c.String(), "judged by "+strings.ToLower(tc.want.Name)) {
			t.Errorf("classes of %v rows are judged by %v", tc.sizes, c.Metric)
		}
		wantText(t, c.String(), `left out, so no model saw them: "remark"`)
	}
}

func TestTheGuessAndTheCeiling(t *testing.T) {
	plan := glance
	plan.OtherMetrics = []al.Metric{metric.ROCAUC}
	c := must(al.Compare(classesOfSize(160, 40), plan))
	for m, want := range map[*al.Metric]float64{&al.Error: 0.2, &al.BalancedError: 0.5, &metric.ROCAUC: 0.5, &al.LogLoss: -0.2*math.Log2(0.2) - 0.8*math.Log2(0.8)} {
		if line := c.Curves(*m).Lines[2]; line.Name != "Guessing" || math.Abs(line.Y[0].Mean-want) > 1e-9 {
			t.Errorf("%v: %s is at %g, want %g", m, line.Name, line.Y[0].Mean, want)
		}
	}
	plan.Labels, plan.Batch = 140, 140
	c = must(al.Compare(classesOfSize(160, 40), plan))
	lines := c.Curves(al.LogLoss).Lines
	if end := lines[1].Y[len(c.Labels)-1].Mean; lines[3].Name != "Logistic with all labels" || math.Abs(lines[3].Y[0].Mean-end) > 1e-6 {
		t.Errorf("%s is at %g, and a run through the whole pool ends at %g", lines[3].Name, lines[3].Y[0].Mean, end)
	}
	if c = must(al.Compare(classesOfSize(5000, 5000), glance)); c.Ceiling.Name != "Logistic with 5000 labels" {
		t.Errorf("a large pool's ceiling is %q", c.Ceiling.Name)
	}
}

func TestASampleOfALargeTableKeepsASmallClass(t *testing.T) {
	plan := glance
	plan.Rows, plan.Repeats, plan.Metric = 100, 20, metric.Recall("c1") // it is an error if a repeat tests none
	if c := must(al.Compare(classesOfSize(3000, 3), plan)); c.PoolRows != 70 || c.TestRows != 30 {
		t.Error(c.Setting)
	}
}

func TestCoinTossesByPatientAreNeverASuccess(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 1))
		var rows [][]string
		for patient := range 40 {
			x, y, coin := rng.Float64(), rng.Float64(), fmt.Sprint(rng.IntN(2))
			for range 8 {
				rows = append(rows, []string{fmt.Sprint(patient), fmt.Sprint(x + rng.Float64()/1e3), fmt.Sprint(y), coin})
			}
		}
		table := data.With(data.Records([]string{"patient_id", "x", "y", "ill"}, rows), data.Label("ill"))
		plan := al.Plan{Labels: 40, Batch: 10, Repeats: 10, Methods: []al.Method{{Learner: learner.Forest{Trees: 10}}}}
		text := must(al.Compare(table, plan)).String()
		if !strings.Contains(text, `"patient_id" is an ID that repeats`) || !strings.Contains(text, "none can be recommended") || strings.Contains(text, "fewer label") {
			t.Error(text)
		}
		if plan.Split = (split.Random{}); seed == 0 && strings.Contains(must(al.Compare(table, plan)).String(), "none can be recommended") {
			t.Error("the patients' rows do not leak when they are mixed, so this tests nothing")
		}
	}
}

func TestAGiveawayStopsAComparison(t *testing.T) {
	table := must(classesOfSize(60, 60).Load())
	var rows [][]string
	for row := range table.Len() {
		rows = append(rows, slices.Concat(table.Record(row), []string{fmt.Sprint(40_000 + 37*row)}))
	}
	src := data.With(data.Records([]string{"x", "remark", "y", "account"}, rows), data.Label("y"))
	for _, option := range []string{`data.Drop("account")`, `data.Trust("account")`} {
		wantError(t, errOf(al.Compare(src, glance)), option)
	}
	for columns, option := range map[int]data.Option{1: data.Drop("account"), 2: data.Trust("account")} {
		if table := must(data.With(src, option).Load()); len(table.Columns()) != columns || errOf(al.Compare(table, glance)) != nil {
			t.Errorf("with the columns %q it still stops", table.Columns())
		}
	}
}
