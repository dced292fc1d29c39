package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// Search is the goal of a comparison that looks for one class's rows, and has no test set.
type Search struct {
	Class      string  `json:"class"`
	Rows       int     `json:"rows"` // of the class, in the first repeat's pool
	Recall     float64 `json:"recall"`
	Confidence float64 `json:"confidence"`
}

// The measures of a search. Stopped is 1 from the first advice to stop, and 0 before.
var (
	Found   = metric.Metric{Name: "Recall", Unit: "share of the class found", HigherIsBetter: true, Percent: true}
	Stopped = metric.Metric{Name: "Advised to stop", Unit: "share of runs", HigherIsBetter: true, Percent: true}
)

// spent returns the labels that each repeat took to reach a level, or +Inf if it did not.
func (c *Comparison) spent(r Result, m metric.Metric, level float64) (labels []float64) {
	for _, run := range r.runs(m).Times(-1) {
		n, ok := stats.Reach(stats.Floats(c.Labels), run, -level)
		switch found, unread := -run[len(run)-1], float64(c.PoolRows-c.budget()); {
		case ok:
		case r.Baseline == "" && m.Name == Found.Name && unread > 0: // random order goes on as expected
			n = float64(c.budget()) + unread*(level-found)/(1-found)
		default:
			n = math.Inf(1)
		}
		labels = append(labels, n)
	}
	return labels
}

// meanSpent returns the mean of [Comparison.spent], which is +Inf if some repeat's is.
func (c *Comparison) meanSpent(r Result, m metric.Metric, level float64) report.Interval {
	labels := c.spent(r, m, level)
	if slices.Contains(labels, math.Inf(1)) {
		return report.Exact(math.Inf(1))
	}
	return stats.Mean(labels).Clip(1, float64(c.PoolRows))
}

// readingSaved returns the labels saved at the wanted recall, or 0 if some repeat does not reach it.
func (c *Comparison) readingSaved(r, baseline Result) report.Interval {
	own, other := c.spent(r, Found, c.Search.Recall), c.spent(baseline, Found, c.Search.Recall)
	if slices.Contains(slices.Concat(own, other), math.Inf(1)) {
		return report.Exact(0)
	}
	return stats.Paired(other, own)
}

func (c *Comparison) searchVerdict(f finding) string {
	goal, rows := c.Search, float64(c.PoolRows)
	wanted, atEnd := name.GivenPercent(goal.Recall), func(r Result) string { return value(Found, stats.Mean(r.runs(Found).Last()).Mean) }
	own, other := c.meanSpent(f.method, Found, goal.Recall).Mean, c.meanSpent(f.baseline, Found, goal.Recall).Mean
	if math.IsInf(own+other, 1) {
		return fmt.Sprintf("In %d labels, %s found %s of the class, and random order %s. Not every run reached %s, so no saving is counted%s.",
			c.budget(), f.method.Name, atEnd(f.method), atEnd(f.baseline), wanted, name.If(c.budget() < c.PoolRows, "; raise the plan's Labels"))
	}
	text := fmt.Sprintf("%s found %s of the class in %.0f labels, against %.0f in random order", f.method.Name, wanted, own, other)
	switch {
	case f.saves():
		text += fmt.Sprintf(": %.0f%% less reading (95%% interval %.0f to %.0f fewer labels).", math.Floor(100*f.Saved.Mean/other), f.Saved.Low, f.Saved.High)
	case f.costs():
		text += ", which is clearly better."
	default:
		text += ", which is no clear difference."
	}
	stop := c.meanSpent(f.method, Stopped, 1).Mean
	if math.IsInf(stop, 1) {
		return text + fmt.Sprintf(" Being sure of that takes more than %d labels.", c.budget())
	}
	var recalls []float64
	for repeat, run := range f.method.runs(Stopped) {
		recalls = append(recalls, f.method.runs(Found)[repeat][max(0, slices.Index(run, 1))])
	}
	return text + fmt.Sprintf(" In a real search you cannot see that point. The advice to stop, which is %s sure of it, came after %.0f labels, %s of the rows, when %s had been found.",
		name.GivenPercent(goal.Confidence), stop, name.Percent(stop/rows), value(Found, stats.Mean(recalls).Mean))
}

func (c *Comparison) searchReport() report.Report {
	r := report.Report{Title: fmt.Sprintf("Searching %s for %q", c.Table, c.Search.Class)}
	r.Add(Setting(c), c.Curves(Found))
	for _, sentence := range Verdicts(c) {
		r.Add(report.Text(sentence))
	}
	if len(c.Results) > 2 && c.Recommendation() != "" {
		r.Add(report.Text(c.Recommendation()))
	}
	shares := []float64{0.5, 0.8, 0.9, c.Search.Recall}
	slices.Sort(shares)
	if t, err := c.LabelsFor(slices.Compact(shares)...); err == nil { // it fails for a damaged file's Recall
		r.Add(t)
	}
	return r
}
