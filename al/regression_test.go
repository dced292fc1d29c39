package al_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/strategy"
)

var (
	reactions, laterReactions = data.Reactions{Rows: 600}, data.Reactions{Rows: 800, Seed: 1}

	regressors = map[string]learner.Regressor{"gp": learner.GP{}, "forest": learner.Forest{Trees: 10}, "ridge": learner.Ridge{}, "rba": learner.RBA{}}
)

// measuring returns a campaign on a table with its targets hidden, and a function that gives n true answers.
func measuring(t *testing.T, src data.Source, opts ...al.Option) (job *al.Campaign, answer func(n int)) {
	table := must(src.Load())
	job = al.NewCampaign(filepath.Join(t.TempDir(), "job.labels"), data.With(table, data.HideLabels()), opts...)
	return job, func(n int) {
		for ; n > 0; n -= 10 {
			for _, row := range must(job.Suggest(min(n, 10))).Rows {
				check(t, job.Label(row, table.Label(row)))
			}
		}
	}
}

func wantWords(t *testing.T, text fmt.Stringer, words ...string) {
	t.Helper()
	for _, want := range words {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in:\n%v", want, text)
		}
	}
}

func TestACampaignOnNumbers(t *testing.T) {
	job, answer := measuring(t, reactions)
	wantError(t, errOf(job.Predict(nil)), "no number to predict")
	wantWords(t, must(job.Status()), "two different numbers")
	answer(100)
	predictions := must(job.Predict(laterReactions))
	clean := must(al.Evaluate(predictions, laterReactions)).Regression
	if clean.R2.Mean < 0.95 || clean.Coverage.Mean < 0.8 || clean.Coverage.Mean > 0.97 {
		t.Errorf("100 labels give an R² of %v and a coverage of %v", clean.R2, clean.Coverage)
	}
	wantWords(t, must(al.Evaluate(must(job.Predict(nil)), reactions)), "learnt from 100 of these rows", "On the other 500 its RMSE")

	importance := must(predictions.Predictor.Importance(laterReactions, al.RMSE))
	if last := len(importance.Columns) - 1; importance.Columns[last] != "stirring" || importance.Losses[last-2].Low <= 0 {
		t.Errorf("the importance is\n%v", importance)
	}
	wantError(t, errOf(predictions.Predictor.Importance(laterReactions, al.Error)), "al.RMSE")

	row := must(job.Suggest(1)).Rows[0]
	check(t, job.Label(row, "450"))
	if suspects := must(job.Status()).Suspects; len(suspects) == 0 || suspects[0].Row != row {
		t.Errorf("row %d is mistyped, and the suspects are %v", row, suspects)
	}
	if spoilt := must(al.Evaluate(must(job.Predict(laterReactions)), laterReactions)).Regression; spoilt.RMSE.Mean > 1.1*clean.RMSE.Mean {
		t.Errorf("a mistyped answer takes the RMSE from %v to %v", clean.RMSE, spoilt.RMSE)
	}
	check(t, job.Unlabel(row))

	must(job.Audit(80))
	answer(80)
	audit := must(job.Status()).Audit
	if got := audit.Evaluation.Regression.RMSE; got.Excludes(clean.RMSE.Mean) || audit.Right+audit.Wrong != 80 || audit.Right < 64 || audit.Population != 500 {
		t.Errorf("the RMSE on new rows is %v, and the audit says\n%v", clean.RMSE, audit)
	}
}

func TestAnExportOfNumbersReadsBackWithItsGivenLabelsAlone(t *testing.T) {
	job, answer := measuring(t, reactions, al.Using(al.Method{Learner: learner.Ridge{}}))
	answer(20)
	path := filepath.Join(t.TempDir(), "out.csv")
	must(job.Export(path))
	header, lines, err := data.Cells(path)
	check(t, err)
	given, predictions := must(job.Labels()), must(job.Predict(nil))
	for row, label := range must(data.Labels(data.File(path, data.Target("querist_label")), nil)) {
		lower := must(strconv.ParseFloat(lines[row][slices.Index(header, "querist_lower")], 64))
		if label != given[row] || math.Abs(lower-predictions.Lower[row]) > 1e-8 {
			t.Fatalf("row %d reads back as %q from %q", row, label, lines[row])
		}
	}
	row := slices.IndexFunc(lines, func(cells []string) bool { return slices.Contains(cells, "predicted") })
	lines[row][slices.Index(header, "querist_label")] = "41.5"
	if got := must(data.Labels(data.With(data.Records(header, lines), data.Target("querist_label")), nil))[row]; got != "41.5" {
		t.Errorf("a corrected prediction reads back as %q", got)
	}
}

func TestSavedModelsOfNumbers(t *testing.T) {
	for name, r := range regressors {
		job, answer := measuring(t, reactions, al.Using(al.Method{Learner: r}))
		answer(20)
		path := filepath.Join(t.TempDir(), "m")
		check(t, job.SaveModel(path))
		model, want := must(al.LoadModel(path)), must(job.Predict(laterReactions))
		if got := must(model.Predict(laterReactions)); !model.Numeric() || !floats.EqualApprox(slices.Concat(got.Mean, got.Lower, got.Upper), slices.Concat(want.Mean, want.Lower, want.Upper), 1e-9) {
			t.Errorf("%s: the saved model predicts otherwise", name)
		}
		var scored strings.Builder
		check(t, model.PredictCSV(&scored, strings.NewReader("temperature,hours,catalyst,solvent,pH,stirring\n80,6,2.5,water,7,400\n"), nil))
		wantWords(t, &scored, "querist_label,querist_source,querist_mean,querist_lower,querist_upper", ",predicted,")
	}
}

// The files were written once, by the version that their names give.
func TestStoredNumbersOpenAsTheyDid(t *testing.T) {
	_, lines, err := data.Cells("testdata/models-v1/expected-numbers.csv")
	if check(t, err); len(lines) != 3*len(regressors) {
		t.Errorf("%d expected rows", len(lines))
	}
	for i, line := range lines {
		p := must(must(al.LoadModel("testdata/models-v1/numbers-" + line[0] + ".model")).Predict(laterReactions))
		want := must(data.Records([]string{"a", "b", "c"}, [][]string{line[1:]}).Load()).Matrix().RawRowView(0)
		if got := []float64{p.Mean[i%3], p.Lower[i%3], p.Upper[i%3]}; !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%q now gives %v", line, got)
		}
	}
	table := must(reactions.Load())
	job := al.NewCampaign("testdata/numbers-v2.labels", data.With(table, data.HideLabels()))
	labels := must(job.Labels())
	for row, label := range labels {
		if label != table.Label(row) {
			t.Errorf("row %d has the label %s", row, label)
		}
	}
	if audit := must(job.Status()).Audit; len(labels) != 15 || audit.Evaluation.Rows != 5 {
		t.Errorf("the journal has %d labels, and the audit\n%v", len(labels), audit)
	}
	wantWords(t, must(al.LoadComparison("testdata/comparison-v2-numbers.json")), "judged by RMSE", "Ridge + greedy", "R²")
}

func TestComparingOnNumbers(t *testing.T) {
	c := must(al.Compare(reactions, al.Plan{Labels: 40, Repeats: 8, Batch: 4, NoCeiling: true}))
	wantWords(t, c, "GP + variance reduction reached the same RMSE as GP + random", "fewer labels", "Ridge + greedy", "Forest + greedy")
	r := c.Results[0]
	for repeat, run := range r.Values(al.RMSE) {
		if last := len(run) - 1; r.Values(al.MAE)[repeat][last] > run[last] || r.Values(al.R2)[repeat][last] < 0.7 {
			t.Errorf("repeat %d ends with the RMSE %g, MAE %g and R² %g", repeat, run[last], r.Values(al.MAE)[repeat][last], r.Values(al.R2)[repeat][last])
		}
	}
	small := al.Plan{Labels: 5, Repeats: 2, NoCeiling: true}
	with := func(change func(*al.Plan)) error {
		plan := small
		change(&plan)
		return errOf(al.Compare(reactions, plan))
	}
	wantError(t, with(func(p *al.Plan) { p.Metric = al.Error }), "al.RMSE")
	wantError(t, with(func(p *al.Plan) { p.Find = "1" }), "strategy.Improvement")
	wantError(t, with(func(p *al.Plan) { p.Methods = []al.Method{{Learner: learner.Logistic{}}} }), "the learner predicts classes")
	wantError(t, with(func(p *al.Plan) { p.Methods = []al.Method{{Strategy: strategy.Margin{}}} }), "the strategy needs classes")
	wantError(t, errOf(al.Compare(data.Iris(), al.Plan{Metric: metric.RMSE, Labels: 2, Repeats: 1})), "RMSE")
	check(t, with(func(p *al.Plan) { p.Noise = 0.5 }))
}

// generated returns 300 rows with the uniform columns a and b, a column c and the target y.
func generated(cells func(a, b float64, rng *rand.Rand) (c any, y float64)) data.Source {
	rng, rows := rand.New(rand.NewPCG(1, 2)), make([][]string, 300)
	for i := range rows {
		a, b := rng.Float64(), rng.Float64()
		c, y := cells(a, b, rng)
		rows[i] = []string{fmt.Sprint(a), fmt.Sprint(b), fmt.Sprint(c), fmt.Sprint(y)}
	}
	return data.With(data.Records([]string{"a", "b", "c", "y"}, rows), data.Target("y"))
}

func TestACopyOfTheTargetIsRefused(t *testing.T) {
	plan := al.Plan{Labels: 2, Repeats: 1, NoCeiling: true, Methods: []al.Method{{Learner: learner.Ridge{}}}}
	with := func(column func(y float64, rng *rand.Rand) any) error {
		return errOf(al.Compare(generated(func(a, _ float64, rng *rand.Rand) (any, float64) {
			y := 100 * math.Exp(a+rng.NormFloat64())
			return column(y, rng), y
		}), plan))
	}
	wantError(t, with(func(y float64, _ *rand.Rand) any { return fmt.Sprintf("%.1f", 32+1.8*y) }), `column "c"`)
	wantError(t, with(func(y float64, _ *rand.Rand) any { return math.Log10(y) }), "a copy of the target")
	check(t, with(func(y float64, rng *rand.Rand) any { return y * (1 + 0.02*rng.NormFloat64()) }))
}

func TestAdviceOnNumbers(t *testing.T) {
	for want, signal := range map[al.Advice]float64{al.NoSignal: 0, al.Settled: 8} {
		job, answer := measuring(t, generated(func(a, _ float64, rng *rand.Rand) (any, float64) { return rng.Float64(), signal*a + rng.NormFloat64() }))
		if answer(30); must(job.Status()).Stop {
			t.Error("30 labels were enough to stop")
		}
		if answer(110); must(job.Status()).Advice != want {
			t.Errorf("with a signal of %g:\n%v", signal, must(job.Status()))
		}
	}
}

func TestTextPredictsANumber(t *testing.T) {
	words := strings.Fields("the parcel box driver came left door today and was with our order from shop street morning")
	reviews := generated(func(a, _ float64, rng *rand.Rand) (any, float64) {
		stars := rng.IntN(3)
		text := []string{[]string{"awful", "fine", "superb"}[stars]}
		for range 8 {
			text = append(text, words[rng.IntN(len(words))])
		}
		rng.Shuffle(len(text), func(i, j int) { text[i], text[j] = text[j], text[i] })
		return strings.Join(text, " "), float64(stars) + a + 0.1*rng.NormFloat64()
	})
	job, answer := measuring(t, reviews)
	answer(120)
	path := filepath.Join(t.TempDir(), "m")
	check(t, job.SaveModel(path))
	model := must(al.LoadModel(path))
	if e := must(al.Evaluate(must(model.Predict(reviews)), reviews)).Regression; e.R2.Mean < 0.85 || e.Coverage.Mean < 0.85 {
		t.Errorf("the R² is %v, and the coverage %v", e.R2, e.Coverage)
	}
	if found := must(model.Importance(reviews, al.RMSE)).Words; found[0].Words[0] != "superb" || found[1].Words[0] != "awful" {
		t.Errorf("the words are %v", found)
	}
}

func TestSearchingForExtremes(t *testing.T) {
	bowl := generated(func(a, b float64, rng *rand.Rand) (any, float64) { return rng.Float64(), math.Hypot(a-0.3, b-0.6) })
	values := must(must(bowl.Load()).Numbers("y"))
	for smallest, want := range map[bool]int{false: floats.MaxIdx(values), true: floats.MinIdx(values)} {
		method := al.Method{Strategy: strategy.Improvement{Smallest: smallest}}
		if run := must(al.Trace(bowl, method, al.Plan{Labels: 30})); !slices.Contains(run.Best().Values, values[want]) {
			t.Errorf("row %d was not found:\n%v", want, run)
		}
		job, answer := measuring(t, bowl, al.Using(method))
		answer(60)
		wantWords(t, must(job.Status()), "You can stop", fmt.Sprint("in row ", want), "The best rows so far")
	}
	c := must(al.Compare(bowl, al.Plan{Labels: 20, Repeats: 8, Methods: []al.Method{{Strategy: strategy.Improvement{Smallest: true}}}}))
	wantWords(t, c, "reached the same smallest value found as GP + random", "fewer labels")
	for _, run := range c.Results[0].Values(al.SmallestFound) {
		if slices.Reverse(run); !slices.IsSorted(run) {
			t.Errorf("the best so far gets worse: %v", run)
		}
	}
}

func TestAdaptingNumbersWidensIntervalsFarFromTheLabels(t *testing.T) {
	line := generated(func(a, b float64, rng *rand.Rand) (any, float64) {
		return rng.Float64(), a + 3*b + 0.1*rng.NormFloat64()
	})
	p := must(al.Adapt(nil, data.With(line, data.Where(func(r data.Row) bool { return r.Number("a") < 0.4 })), line))
	a := must(must(line.Load()).Numbers("a"))
	near, far := floats.MinIdx(a), floats.MaxIdx(a)
	if p.Upper[far]-p.Lower[far] < 3*(p.Upper[near]-p.Lower[near]) {
		t.Errorf("the intervals are %g to %g near the labels, and %g to %g far off", p.Lower[near], p.Upper[near], p.Lower[far], p.Upper[far])
	}
	alike := must(al.Adapt(nil, data.With(line, data.Where(func(r data.Row) bool { return r.Index%2 == 0 })), line))
	if e := must(al.Evaluate(alike, line)).Regression; e.RMSE.Mean > 0.11 || e.Coverage.Excludes(0.9) {
		t.Errorf("with no shift and a noise of 0.1, the RMSE is %v and the coverage %v", e.RMSE, e.Coverage)
	}
}
