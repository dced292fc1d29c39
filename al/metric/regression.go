package metric

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/report"
)

// A chart has a sample of chartRows rows, and those with the worstRows largest errors.
const chartRows, worstRows = 1500, 20

// Regression is the evaluation of a numeric target. The errors have gamma intervals,
// which allow for one more error about as large as the largest, and cannot foresee a far larger one.
type Regression struct {
	RMSE, MAE report.Interval
	R2        report.Interval // that of the RMSE, with the variance of the true values as given
	Bias      report.Interval // the mean of the prediction less the truth
	Coverage  report.Interval // of the 90% intervals
	Width     float64         // their mean; 0 if the model gives none

	// The errors of giving every row the mean of the true values, and their median.
	GuessRMSE, GuessMAE float64

	outcomes *numbers
}

func (n *numbers) evaluate() *Regression {
	r := &Regression{outcomes: n, Width: n.width(), GuessRMSE: math.Sqrt(n.variance()), Coverage: share(n.covered(), float64(len(n.truth)))}
	median, errs := stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(n.truth)), nil), make([]float64, len(n.truth))
	for i, v := range n.truth {
		r.GuessMAE, errs[i] = r.GuessMAE+math.Abs(v-median)/float64(len(n.truth)), -n.residuals[i]
	}
	r.Bias, r.MAE, r.RMSE = stats.Mean(errs), powerMean(errs, 1), powerMean(errs, 2)
	explained := func(rmse float64) float64 { return n.explained(rmse * rmse) }
	r.R2 = report.Interval{Mean: explained(r.RMSE.Mean), Low: explained(r.RMSE.High), High: explained(r.RMSE.Low)}
	return r
}

// powerMean returns the p-th root of the mean of |error|ᵖ.
func powerMean(errs []float64, p float64) report.Interval {
	largest, losses := cmp.Or(floats.Norm(errs, math.Inf(1)), 1), make([]float64, len(errs))
	for i, e := range errs {
		losses[i] = math.Pow(math.Abs(e)/largest, p)
	}
	mean := meanLoss(losses, floats.Sum(losses), p*floats.Max(losses))
	root := func(v float64) float64 { return largest * math.Pow(v, 1/p) }
	return report.Interval{Mean: root(mean.Mean), Low: root(mean.Low), High: root(mean.High)}
}

// blocks returns the body of an evaluation's report.
func (r *Regression) blocks() []report.Block {
	t := report.Table{Caption: "With 95% intervals", Header: []string{"Measure", "Model", "Guessing"}}
	t.AddRow(RMSE, r.RMSE.Figures(), report.Figure(r.GuessRMSE, 0))
	t.AddRow(MAE, r.MAE.Figures(), report.Figure(r.GuessMAE, 0))
	t.AddRow(R2, r.R2.Figures(), 0)
	t.AddRow("Prediction less truth, on average", r.Bias.Figures(), 0)
	return []report.Block{report.Text(r.errorVerdict() + r.intervalVerdict()), t, r.Predicted(), r.Residuals()}
}

func (r *Regression) errorVerdict() string {
	on := fmt.Sprintf("its RMSE on %s is %s", rows(len(r.outcomes.truth)), r.RMSE.Figures())
	verdict := "not clearly more accurate"
	switch {
	case r.GuessRMSE == 0:
		return "These rows cannot show whether the model beats guessing, because all have one value; " + on + "."
	case r.RMSE.High < r.GuessRMSE:
		verdict = "more accurate"
	case r.RMSE.Low > r.GuessRMSE:
		verdict = "less accurate"
	}
	text := fmt.Sprintf("The model is %s than always guessing the mean: %s, against %s.", verdict, on, report.Figure(r.GuessRMSE, 0))
	const fewestToBlameOne = 20 // among fewer rows, one error often dominates by chance
	n := r.outcomes
	if worst := floats.Norm(n.residuals, math.Inf(1)); len(n.truth) >= fewestToBlameOne && 2*worst*worst > n.squaredError()*float64(len(n.truth)) {
		text += fmt.Sprintf(" One error, of %s, makes most of that, so check its true value.", report.Figure(worst, 0))
	}
	return text
}

func (r *Regression) intervalVerdict() string {
	const leastCredible = 0.7 // a coverage that may be lower is no sign that the promise is kept
	verdict := "which fits their promise"
	switch {
	case r.Width == 0:
		return ""
	case r.Coverage.High < response.Level:
		verdict = "so they are too narrow"
	case r.Coverage.Low > response.Level:
		verdict = "so they are wider than they need be"
	case r.Coverage.Low < leastCredible:
		verdict = "and it takes more rows to judge them"
	}
	return fmt.Sprintf(" Its 90%% intervals are %s wide on average. They hold %s of the true values (%s), %s.", report.Figure(r.Width, 0), name.FinePercent(r.Coverage.Mean), percents(r.Coverage), verdict)
}

// Predicted returns the chart of the predicted values against the true ones. Of more
// than 1,500 rows it has a sample, and the twenty with the largest errors.
func (r *Regression) Predicted() report.Scatter {
	n := r.outcomes
	ends := []float64{slices.Min(n.truth), slices.Max(n.truth)}
	return report.Scatter{
		Title: "Predicted against true", XAxis: report.Axis{Name: "True value"}, YAxis: report.Axis{Name: "Predicted value"},
		Groups: r.points(func(truth, mean float64) (x, y float64) { return truth, mean }),
		Lines:  []report.Curve{report.Reference("No error", ends, ends)},
	}
}

// Residuals is like [Regression.Predicted] for the true less the predicted value, against the latter.
func (r *Regression) Residuals() report.Scatter {
	chart := report.Scatter{
		Title: "Residuals", XAxis: report.Axis{Name: "Predicted value"}, YAxis: report.Axis{Name: "True less predicted"},
		Groups: r.points(func(truth, mean float64) (x, y float64) { return mean, truth - mean }),
	}
	var x []float64
	for _, g := range chart.Groups {
		x = append(x, g.X...)
	}
	chart.Lines = []report.Curve{report.Reference("No error", []float64{slices.Min(x), slices.Max(x)}, []float64{0, 0})}
	return chart
}

// points places the rows of a chart, apart by whether their intervals held.
func (r *Regression) points(place func(truth, mean float64) (x, y float64)) []report.Points {
	n := r.outcomes
	worst := index.UpTo(len(n.truth))
	slices.SortFunc(worst, func(a, b int) int { return cmp.Compare(math.Abs(n.residuals[b]), math.Abs(n.residuals[a])) })
	shown := slices.Concat(index.Sample(len(n.truth), chartRows), worst[:min(len(worst), worstRows)])
	slices.Sort(shown)
	groups := []report.Points{{Name: "Inside its 90% interval"}, {Name: "Outside it"}}
	if r.Width == 0 {
		groups = []report.Points{{Name: "Rows"}}
	}
	for _, row := range slices.Compact(shown) {
		g := &groups[len(groups)-1]
		if n.inside(row) {
			g = &groups[0]
		}
		mean, _, _ := n.estimate(row)
		x, y := place(n.truth[row], mean)
		g.X, g.Y = append(g.X, x), append(g.Y, y)
	}
	return groups
}
