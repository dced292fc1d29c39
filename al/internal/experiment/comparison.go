package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// Comparison holds learning curves of methods and their passive baselines. Its
// intervals are 95% intervals over the repeats: they cover the luck of the split,
// and not that of the table.
type Comparison struct {
	Table    string   `json:"table"`
	PoolRows int      `json:"pool_rows"` // or a stream's length; the least over the repeats
	TestRows int      `json:"test_rows"` // the least over the repeats
	Seed     uint64   `json:"seed"`
	Setting  string   `json:"setting"` // sentences on how the repeats were made
	Notes    []string `json:"notes"`   // where the run differs from its plan

	// Metric is the one of the Metrics that verdicts and savings speak of. They
	// describe what was measured, and have no function Of.
	Metric  metric.Metric   `json:"-"`
	Metrics []metric.Metric `json:"-"`

	Labels  []int    `json:"labels"`           // the numbers of labels at which models were scored
	Points  []int    `json:"points,omitempty"` // on a stream, the numbers of points seen at which they were scored too
	Floor   float64  `json:"floor,omitempty"`  // the error that a synthetic source's label noise forces on any model
	Results []Result `json:"results"`
}

// Result is one method's part of a comparison.
type Result struct {
	Name     string  `json:"name"`
	Baseline string  `json:"baseline"` // the result that learns alike from labels not chosen; "" if this is one
	Noise    float64 `json:"noise"`    // the chance of a wrong answer
	// ByLabels has each metric at the comparison's Labels. On a stream it ends
	// with the method's longest run, and a shorter run keeps its last value.
	ByLabels Measures `json:"by_labels"`
	// ByPoints has a stream's "Error", "Labels" asked for and "Points" seen, at
	// the comparison's Points.
	ByPoints Measures `json:"by_points,omitempty"`
	Warnings []string `json:"warnings,omitempty"` // on a stream, one for each run that earned one
}

// Values returns one metric by repeat, then by index into Comparison.Labels, or
// nil if the comparison did not measure it. They must not be modified.
func (r Result) Values(m metric.Metric) [][]float64 { return r.ByLabels[m.Name] }

func (r Result) runs(m metric.Metric) stats.Runs { return r.Values(m) }

// Result returns the result of that name, and whether there is one.
func (c *Comparison) Result(name string) (Result, bool) {
	if i := slices.IndexFunc(c.Results, func(r Result) bool { return r.Name == name }); i >= 0 {
		return c.Results[i], true
	}
	return Result{}, false
}

// Repeats returns the number of repeats that finished.
func (c *Comparison) Repeats() int { return len(c.Results[0].Values(c.Metric)) }

// By returns the comparison as another of its Metrics judges it.
func (c *Comparison) By(m metric.Metric) (*Comparison, error) {
	var names []string
	for _, measured := range c.Metrics {
		if names = append(names, measured.Name); measured.Name == m.Name {
			judged := *c
			judged.Metric = measured
			return &judged, nil
		}
	}
	return nil, fmt.Errorf("the comparison did not measure %q, only %q; add it to the plan's OtherMetrics, and run it again", m.Name, names)
}

func (c *Comparison) budget() int { return c.Labels[len(c.Labels)-1] }

// paired calls visit for each result that has a baseline.
func (c *Comparison) paired(visit func(r, baseline Result)) {
	for _, r := range c.Results {
		if baseline, ok := c.Result(r.Baseline); ok {
			visit(r, baseline)
		}
	}
}

// passive is what the baselines are called.
func (c *Comparison) passive() string {
	if c.Points != nil {
		return "every label"
	}
	return "random labels"
}

// Draw adds to curves the mean of each result's runs at the checkpoints, with its
// t interval. It leaves out a result that has no runs.
func Draw(c *Comparison, curves report.Curves, checkpoints []int, runs func(Result) [][]float64) report.Curves {
	for _, r := range c.Results {
		values := stats.Runs(runs(r))
		if values == nil {
			continue
		}
		line := values.Curve(r.Name, values.X(checkpoints))
		line.Reference = r.Baseline == ""
		if i := slices.IndexFunc(c.Results, func(active Result) bool { return active.Baseline == r.Name }); i >= 0 {
			line.Of = c.Results[i].Name
		}
		curves.Lines = append(curves.Lines, line)
	}
	return curves
}

// Curves returns each method's mean learning curve, with its t interval. There
// are none for a metric that was not measured, and the title then says so.
func (c *Comparison) Curves(m metric.Metric) report.Curves {
	return Draw(c, c.axes(m, " on the test rows"), c.Labels, func(r Result) [][]float64 { return r.Values(m) })
}

// Differences is like [Comparison.Curves] for each method's curve minus that of
// its baseline, paired by repeat.
func (c *Comparison) Differences(m metric.Metric) report.Curves {
	curves := c.axes(m, " minus that of "+c.passive())
	if c.Results[0].Values(m) == nil {
		return curves
	}
	c.paired(func(r, baseline Result) {
		x, own, other := c.overlap(r, baseline, m)
		curves.Lines = append(curves.Lines, own.Minus(other).Curve(r.Name, x))
	})
	x := stats.Floats(c.Labels)
	curves.Lines = append(curves.Lines, report.Reference("No difference", x, make([]float64, len(x))))
	return curves
}

// overlap returns two results' runs over the checkpoints that both have.
func (c *Comparison) overlap(a, b Result, m metric.Metric) (x []float64, aRuns, bRuns stats.Runs) {
	shared := min(len(a.Values(m)[0]), len(b.Values(m)[0]))
	return stats.Floats(c.Labels[:shared]), a.runs(m).First(shared), b.runs(m).First(shared)
}

func (c *Comparison) axes(m metric.Metric, of string) report.Curves {
	if c.Results[0].Values(m) == nil {
		of = " was not measured in this comparison"
	}
	return report.Curves{Title: m.Name + of, X: report.Axis{Name: "Labels", Log: c.Points != nil}, Y: report.Axis{Name: m.String()}}
}

// tabulated returns the metrics that tables show, and their headings. Entropy
// reads no label, so it is no measure of success.
func (c *Comparison) tabulated() (metrics []metric.Metric, headings []string) {
	for _, m := range c.Metrics {
		if m.Name == metric.Entropy.Name && m.Name != c.Metric.Name {
			continue
		}
		metrics, headings = append(metrics, m), append(headings, m.Name)
		if m.Unit != "" && !m.Percent && !m.HigherIsBetter {
			headings[len(headings)-1] = m.String()
		}
	}
	return metrics, headings
}

// Final returns a table of each method's scores at the end of its budget.
func (c *Comparison) Final() report.Table {
	metrics, headings := c.tabulated()
	t := report.Table{Caption: fmt.Sprintf("At %d labels, with 95%% intervals", c.budget()), Header: append([]string{"Method"}, headings...)}
	for _, r := range c.Results {
		cells := []any{r.Name}
		for _, m := range metrics {
			cells = append(cells, stats.Mean(r.runs(m).Last()))
		}
		t.AddRow(cells...)
	}
	return t
}

// LabelsFor returns a table of the labels from which each method's mean stays at
// least as good as each target, by the comparison's Metric. A share is given as
// such, 0.05 for 5%.
func (c *Comparison) LabelsFor(targets ...float64) (report.Table, error) {
	m, bound := c.Metric, "most"
	if m.HigherIsBetter {
		bound = "least"
	}
	t := report.Table{Caption: fmt.Sprintf("Labels needed for a mean test %s of at %s", noun(m), bound), Header: []string{"Method"}}
	for _, target := range targets {
		switch {
		case m.Percent && !(target >= 0 && (target < 1 || target == 1 && m.HigherIsBetter)):
			return report.Table{}, fmt.Errorf("the target %s is %g; give a share between 0 and 1, such as 0.05 for 5%%", noun(m), target)
		case math.IsNaN(target):
			return report.Table{}, fmt.Errorf("the target %s is NaN; give a number", noun(m))
		case m.Percent:
			t.Header = append(t.Header, fmt.Sprintf("%.3g%%", 100*target))
		default:
			t.Header = append(t.Header, fmt.Sprintf("%.4g", target))
		}
	}
	for _, r := range c.Results {
		losses, cells := r.runs(m).Times(sign(m)), []any{r.Name}
		x := losses.X(c.Labels)
		for _, target := range targets {
			if n, ok := stats.Reach(x, losses.Means(), sign(m)*target); ok {
				cells = append(cells, math.Ceil(n))
			} else {
				cells = append(cells, fmt.Sprintf("over %.0f", x[len(x)-1]))
			}
		}
		t.AddRow(cells...)
	}
	return t, nil
}

// Report returns the curves of the Metric and of log loss, the verdict, and the
// tables of [Comparison.Savings] and [Comparison.Final].
func (c *Comparison) Report() report.Report {
	if c == nil || len(c.Results) == 0 {
		return report.Report{Blocks: []report.Block{report.Text("The comparison has no results; make one with Compare, and look at its error.")}}
	}
	r := report.Report{Title: "Active learning on " + c.Table}
	r.Add(c.Curves(c.Metric))
	if second := metric.LogLoss; c.Metric.Name != second.Name && c.Results[0].Values(second) != nil {
		r.Add(c.Curves(second))
	}
	for _, sentence := range append(Verdicts(c), c.Recommendation()) {
		if sentence != "" {
			r.Add(report.Text(sentence))
		}
	}
	if savings := c.Savings(); len(savings.Rows) > 0 {
		r.Add(savings)
	}
	r.Add(c.Final(), Footnote(c))
	return r
}

// Footnote returns the setting and the notes as a paragraph.
func Footnote(c *Comparison) report.Text {
	return report.Text(strings.Join(append([]string{c.Setting}, c.Notes...), " "))
}

// String returns the report as text.
func (c *Comparison) String() string { return c.Report().String() }
