package metric_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// group is rows of one class that were all given the same probability of "yes".
type group struct {
	rows, class int
	proba       float64
}

func evaluate(groups ...group) *metric.Evaluation {
	var truth []int
	var proba []float64
	for _, g := range groups {
		for range g.rows {
			truth, proba = append(truth, g.class), append(proba, 1-g.proba, g.proba)
		}
	}
	return metric.Evaluate(must(metric.FromProba([]string{"no", "yes"}, truth, mat.NewDense(len(truth), 2, proba))))
}

func TestTheReportSaysHowTheModelComparesWithGuessing(t *testing.T) {
	for _, c := range []struct {
		e    *metric.Evaluation
		want []string
	}{
		{evaluate(group{60, 0, 0.1}, group{40, 1, 0.9}), []string{`is more accurate than always guessing "no"`, "probabilities are better"}},
		{evaluate(group{60, 0, 0.9}, group{40, 1, 0.1}), []string{"is less accurate", "probabilities are worse", `misses most rows of "no" and "yes"`}},
		{evaluate(group{980, 0, 0.02}, group{20, 1, 0.02}), []string{"not clearly more accurate", "not clearly better", `never predicts "yes".` + "\n"}},
		{evaluate(group{980, 0, 0.01}, group{20, 1, 0.3}), []string{"not clearly more accurate", `does rank the rows of "yes" better than chance`}},
		{evaluate(group{2, 0, 0.1}, group{2, 1, 0.9}), []string{"not clearly more accurate", "not clearly better"}},
		{evaluate(group{90, 0, 0}, group{10, 1, 0}), []string{"probabilities are worse", "In 10 rows the true class has a probability of 0"}},
		{evaluate(group{50, 0, 0}), []string{"cannot show whether the model beats guessing"}},
		{evaluate(group{9999, 0, 0.1}, group{1, 1, 0.1}), []string{"right on 99.99% of 10000 rows"}},
		{metric.Evaluate(nil), []string{"no labelled rows"}},
	} {
		c.e.Title, c.e.Notes = "Mine", []string{"100% first."}
		for _, want := range append(c.want, "Mine\n\n100% first.\n\n") {
			if got := c.e.String(); !strings.Contains(got, want) {
				t.Errorf("the report lacks %q:\n%s", want, got)
			}
		}
	}
}

func TestAUselessModelIsSeldomPraised(t *testing.T) {
	for _, share := range []float64{0.5, 0.02} {
		const runs = 300
		random, praised := rand.New(rand.NewPCG(1, 2)), 0
		for range runs {
			text := world{rows: 300, share: share, signal: 0.3, hidden: 1, bold: 1}.evaluate(random).String()
			if strings.Contains(text, "is more accurate") || strings.Contains(text, "are better") || strings.Contains(text, "better than chance") {
				praised++
			}
		}
		if t.Logf("share %v: praised in %d of %d runs", share, praised, runs); praised > runs/20 {
			t.Fail()
		}
	}
}

func TestAPerfectScoreOnFewRowsHasAWideInterval(t *testing.T) {
	c := evaluate(group{500, 0, 0}, group{5, 1, 1}).Classes[1]
	for i, v := range []report.Interval{c.Precision, c.Recall, c.F1, c.ROCAUC, c.AveragePrecision} {
		if v.Mean != 1 || v.High != 1 || v.Low > 0.8 {
			t.Errorf("figure %d = %v", i, v)
		}
	}
}

func TestThresholds(t *testing.T) {
	outcome := func(th *metric.Threshold, err error) string {
		if err != nil {
			return err.Error()
		}
		return th.String()
	}
	clean := func(positives int) *metric.Evaluation {
		return evaluate(group{99, 0, 0.1}, group{positives, 1, 0.87654})
	}
	flat := evaluate(group{300, 0, 0.25}, group{100, 1, 0.25})
	for _, c := range [][2]string{
		{outcome(clean(36).ThresholdForRecall("yes", 0.9)), "at least 0.876. With 95% confidence"},
		{outcome(clean(35).ThresholdForRecall("yes", 0.9)), "cannot assure a recall of 90%"},
		{outcome(clean(368).ThresholdForRecall("yes", 0.99)), "With 95% confidence"},
		{outcome(clean(368).ThresholdForRecall("yes", 1)), "cannot assure a recall of 100%"},
		{outcome(clean(66).ThresholdForPrecision("yes", 0.9)), "With 95% confidence"},
		{outcome(clean(65).ThresholdForPrecision("yes", 0.9)), "cannot assure a precision of 90%"},
		{outcome(flat.ThresholdForRecall("yes", 0.9)), "not clearly above the 25.0% of rows picked at random"},
		{outcome(flat.ThresholdForPrecision("yes", 0.9)), "out of reach: on these rows no threshold above 0 gives more than 25.0%"},
		{outcome(evaluate(group{9, 0, 0}, group{5, 1, 0}, group{5, 1, 1}).ThresholdForRecall("yes", 0.9)), "more than 50.0%"},
		{outcome(flat.ThresholdForRecall("Yes", 0.9)), `no class "Yes": the classes are "no" and "yes"`},
		{outcome(flat.ThresholdForRecall("yes", 90)), "at most 1, as in 0.9, and not 90"},
		{outcome(flat.ThresholdForRecall("yes", math.NaN())), "not NaN"},
		{outcome(evaluate(group{9, 0, 0.1}).ThresholdForRecall("yes", 0.9)), `no row is of the class "yes"`},
		{outcome(evaluate(group{9, 0, 0.1}).ThresholdForRecall("no", 0.9)), `all the rows are of the class "no"`},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("want %q in:\n%s", c[1], c[0])
		}
	}
}

func TestAnyOutcomesGiveSoundFigures(t *testing.T) {
	logit := rapid.OneOf(rapid.Float64Range(-3, 3), rapid.SampledFrom([]float64{0, 0, 1, 1e-300, 1e-5, 800, -1e200, math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		rows, k := rapid.IntRange(1, 25).Draw(t, "rows"), rapid.IntRange(1, 4).Draw(t, "classes")
		truth := rapid.SliceOfN(rapid.IntRange(0, k-1), rows, rows).Draw(t, "truth")
		o, err := metric.FromLogits(names(k), truth, mat.NewDense(rows, k, rapid.SliceOfN(logit, rows*k, rows*k).Draw(t, "logits")))
		if err != nil {
			t.Skip("a row has no finite logit")
		}
		e := metric.Evaluate(o)
		if text := e.String(); strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Fatalf("the report is:\n%s", text)
		}
		shares := append([]report.Interval{e.Accuracy, e.BalancedAccuracy}, e.Calibration.Y...)
		for class, c := range e.Classes {
			if c.Rows == 0 || c.Rows == rows {
				continue
			}
			shares = append(shares, c.Precision, c.Recall, c.F1, c.ROCAUC, c.AveragePrecision)
			for _, find := range []func(string, float64) (*metric.Threshold, error){e.ThresholdForRecall, e.ThresholdForPrecision} {
				if th, err := find(c.Name, 0.5); err == nil {
					checkRule(t, o, class, th.Rule)
					checkRule(t, o, class, th.Bare)
				}
			}
		}
		for i, v := range shares {
			if !(0 <= v.Low && v.Low <= v.Mean && v.Mean <= v.High && v.High <= 1 && v.Low < v.High) {
				t.Fatalf("share %d is %#v", i, v)
			}
		}
		if loss := e.LogLoss; rows > 1 && !(0 <= loss.Low && loss.Low <= loss.Mean && loss.Mean <= loss.High) {
			t.Fatalf("the log loss is %#v", loss)
		}
	})
}

// checkRule applies a rule to the rows, as a user would.
func checkRule(t *rapid.T, o *metric.Outcomes, class int, rule metric.Rule) {
	var flagged, found float64
	for row := range o.Len() {
		if o.Proba(row, class) >= rule.Proba {
			if flagged++; o.Truth(row) == class {
				found++
			}
		}
	}
	if !near(rule.Flagged, flagged/float64(o.Len())) || !near(rule.Precision.Mean, found/flagged) {
		t.Fatalf("%+v flags %v rows, of which %v are right", rule, flagged, found)
	}
}

func TestManyClassesGiveABoundedReport(t *testing.T) {
	e := metric.Evaluate(must(metric.FromLogits(noisyLogits(2000, 1000, 3))))
	if text := e.String(); len(text) > 8000 || !strings.Contains(text, "other classes") || !strings.Contains(text, "for the 15 of") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
	matrix := e.Confusion()
	for i, cells := range matrix.Cells {
		var counts []float64
		for _, cell := range cells {
			counts = append(counts, cell.Count)
		}
		if want := must(e.Class(matrix.Truth[i])).Rows; len(cells) != 16 || floats.Sum(counts) != float64(want) {
			t.Errorf("%s has the cells %v, want 16 that add up to %d", matrix.Truth[i], counts, want)
		}
	}
}
