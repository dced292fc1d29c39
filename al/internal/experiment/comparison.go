package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/name"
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
	Reason  string          `json:"metric_reason,omitempty"` // a sentence on why that Metric, if the plan named none

	// Guess is what a prediction that reads no column scores, in every repeat.
	// Ceiling is what the first method's learner scores with all of the pool's
	// labels, in the first repeats. Either may have no values.
	Guess   Level `json:"guess,omitzero"`
	Ceiling Level `json:"ceiling,omitzero"`

	// Search is nil unless the methods looked for one class's rows. Metric is then the share found.
	Search *Search `json:"search,omitempty"`

	Labels  []int    `json:"labels"`           // the numbers of labels at which models were scored
	Points  []int    `json:"points,omitempty"` // on a stream, the numbers of points seen at which they were scored too
	Floor   float64  `json:"floor,omitempty"`  // the error that a synthetic source's label noise forces on any model
	Results []Result `json:"results"`
}

// Level is a score that does not depend on the labels asked for.
type Level struct {
	Name   string   `json:"name"`
	Values Measures `json:"values"` // with one checkpoint
}

// Score returns the mean of a metric over the repeats, and whether it was measured.
func (l Level) Score(m metric.Metric) (float64, bool) {
	if l.Values[m.Name] == nil {
		return 0, false
	}
	return stats.Runs(l.Values[m.Name]).Means()[0], true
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
			if judged.Metric = measured; m.Name != c.Metric.Name {
				judged.Reason = ""
			}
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

// Draw adds to curves the mean of each result's runs of a metric at the checkpoints, with
// its t interval. It leaves out a result that has no runs.
func Draw(c *Comparison, curves report.Curves, m metric.Metric, checkpoints []int, runs func(Result) [][]float64) report.Curves {
	low, high := m.Limits()
	for _, r := range c.Results {
		values := stats.Runs(runs(r))
		if values == nil {
			continue
		}
		line := values.Curve(r.Name, values.X(checkpoints), low, high)
		line.Reference = r.Baseline == ""
		if i := slices.IndexFunc(c.Results, func(active Result) bool { return active.Baseline == r.Name }); i >= 0 {
			line.Of = c.Results[i].Name
		}
		curves.Lines = append(curves.Lines, line)
	}
	return curves
}

// Curves returns each method's mean learning curve, with its t interval, and then
// level lines for the Guess and the Ceiling. There are none for a metric that was
// not measured, and the title then says so.
func (c *Comparison) Curves(m metric.Metric) report.Curves {
	curves, x := Draw(c, c.axes(m, name.If(c.Search == nil && !IsBest(m), " on the test rows")), m, c.Labels, func(r Result) [][]float64 { return r.Values(m) }), stats.Floats(c.Labels)
	curves.Y.Share = m.Name == metric.Coverage.Name
	for _, level := range []Level{c.Guess, c.Ceiling} {
		if score, ok := level.Score(m); ok {
			curves.Lines = append(curves.Lines, report.Reference(level.Name, x, slices.Repeat([]float64{score}, len(x))))
		}
	}
	return curves
}

// Differences is like [Comparison.Curves] for each method's curve minus that of
// its baseline, paired by repeat.
func (c *Comparison) Differences(m metric.Metric) report.Curves {
	curves := c.axes(m, " minus that of "+c.passive())
	if c.Results[0].Values(m) == nil {
		return curves
	}
	low, high := m.Limits()
	c.paired(func(r, baseline Result) {
		x, own, other := c.overlap(r, baseline, m)
		curves.Lines = append(curves.Lines, own.Minus(other).Curve(r.Name, x, low-high, high-low))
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
// reads no label, and more coverage need not be better, so they are no measures of success.
func (c *Comparison) tabulated() (metrics []metric.Metric, headings []string) {
	for _, m := range c.Metrics {
		if (m.Name == metric.Entropy.Name || m.Name == metric.Coverage.Name) && m.Name != c.Metric.Name {
			continue
		}
		metrics, headings = append(metrics, m), append(headings, m.Name)
		if m.Unit != "" && !m.Percent && !m.HigherIsBetter {
			headings[len(headings)-1] = m.String()
		}
	}
	return metrics, headings
}

// Final returns a table of each method's scores at the end of its budget, and
// then those of the Guess and the Ceiling.
func (c *Comparison) Final() report.Table {
	metrics, headings := c.tabulated()
	t := report.Table{Caption: fmt.Sprintf("At %d labels, with 95%% intervals", c.budget()), Header: append([]string{"Method"}, headings...)}
	add := func(name string, score func(metric.Metric) report.Interval) {
		cells := []any{name}
		for _, m := range metrics {
			cells = append(cells, c.cell(score(m)))
		}
		t.AddRow(cells...)
	}
	for _, r := range c.Results {
		add(r.Name, func(m metric.Metric) report.Interval { return stats.Mean(r.runs(m).Last()).Clip(m.Limits()) })
	}
	for _, level := range []Level{c.Guess, c.Ceiling} {
		if level.Values != nil {
			add(level.Name, func(m metric.Metric) report.Interval {
				score, _ := level.Score(m)
				return report.Exact(score)
			})
		}
	}
	return t
}

// Report returns the setting, the curves of the Metric and of log loss or coverage, the verdict,
// and the tables of [Comparison.Savings] and [Comparison.Final].
func (c *Comparison) Report() report.Report {
	if c == nil || len(c.Results) == 0 {
		return report.Report{Blocks: []report.Block{report.Text("The comparison has no results; make one with Compare, and look at its error.")}}
	}
	if c.Search != nil {
		return c.searchReport()
	}
	r := report.Report{Title: "Active learning on " + c.Table}
	if c.Reason != "" {
		r.Add(report.Text(c.Reason))
	}
	r.Add(Setting(c), c.Curves(c.Metric))
	for _, second := range []metric.Metric{metric.LogLoss, metric.Coverage} {
		if c.Metric.Name != second.Name && !IsBest(c.Metric) && c.Results[0].Values(second) != nil {
			r.Add(c.Curves(second))
		}
	}
	for _, sentence := range append(Verdicts(c), c.Recommendation()) {
		if sentence != "" {
			r.Add(report.Text(sentence))
		}
	}
	if savings := c.Savings(); len(savings.Rows) > 0 {
		r.Add(savings)
	}
	r.Add(c.Final())
	return r
}

// Setting returns the setting and the notes as a paragraph.
func Setting(c *Comparison) report.Text {
	return report.Text(strings.Join(append([]string{c.Setting}, c.Notes...), " "))
}

// String returns the report as text.
func (c *Comparison) String() string { return c.Report().String() }
