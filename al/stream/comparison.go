package stream

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// Comparison is the outcome of [Compare]. It has all the fields and methods of an
// al.Comparison, by labels asked for and with the metric Error: Result, Repeats,
// Curves, Differences, LabelsFor, LabelsSaved, Savings, Verdict, Save and Export.
// Its field Points lists the checkpoints along the stream, and Floor is the error
// that the label noise of a [Synthetic] forces on any model.
type Comparison struct{ experiment.Comparison }

// Result is one method's part of a comparison, and the same as an al.Result.
type Result = experiment.Result

// LoadComparison opens a comparison on streams that Save wrote.
func LoadComparison(path string) (*Comparison, error) {
	c, err := experiment.Load(path)
	if err != nil {
		return nil, err
	}
	if c.Points == nil {
		return nil, fmt.Errorf("%s is a comparison on a pool; open it with al.LoadComparison", path)
	}
	return &Comparison{*c}, nil
}

var (
	pointsAxis = report.Axis{Name: "Points seen", Log: true}
	labelsAxis = report.Axis{Name: "Labels asked for", Log: true}
	errorAxis  = report.Axis{Name: "Test error"}
)

func (c *Comparison) alongStream(title string, y report.Axis, measure metric.Metric) report.Curves {
	axes := report.Curves{Title: title, X: pointsAxis, Y: y}
	return experiment.Draw(&c.Comparison, axes, measure, c.Points, func(r Result) [][]float64 { return r.ByPoints[measure.Name] })
}

// Asked returns the labels asked for against the points seen.
func (c *Comparison) Asked() report.Curves {
	return c.alongStream("Labels along the stream", labelsAxis, metric.Metric{Name: experiment.LabelsAsked, Max: float64(c.PoolRows)})
}

// ErrorByPoints returns the test error against the points seen.
func (c *Comparison) ErrorByPoints() report.Curves {
	return c.alongStream("Error along the stream", errorAxis, metric.Error)
}

// ErrorByLabels returns the test error against the labels asked for. Each curve
// ends with the method's longest run.
func (c *Comparison) ErrorByLabels() report.Curves {
	curves := c.Curves(metric.Error)
	curves.Title, curves.X, curves.Y = "Error for the labels spent", labelsAxis, errorAxis
	return curves
}

// Final returns a table of where the runs ended, with 95% intervals for the error
// and for its paired difference from the baseline's.
func (c *Comparison) Final() report.Table {
	t := report.Table{
		Caption: "At the end of the runs",
		Header:  []string{"Method", "Points seen", "Labels", "Share asked", "Test error", "Against all labels"},
	}
	for _, r := range c.Results {
		final := func(measure string) report.Interval { return stats.Mean(stats.Runs(r.ByPoints[measure]).Last()) }
		seen, asked, against := final(experiment.PointsSeen).Mean, final(experiment.LabelsAsked).Mean, ""
		if baseline, ok := c.Result(r.Baseline); ok {
			against = experiment.Shortfall(&c.Comparison, r, baseline).String()
		}
		t.AddRow(r.Name, fmt.Sprintf("%.0f", seen), fmt.Sprintf("%.0f", asked), name.FinePercent(asked/seen), final(metric.Error.Name).Clip(metric.Error.Limits()), against)
	}
	return t
}

// Report gives the curves, the verdict and the final table.
func (c *Comparison) Report() report.Report {
	r := report.Report{Title: "Stream active learning on " + c.Table}
	if len(c.Results) == 0 {
		return r
	}
	r.Add(c.ErrorByLabels(), c.Asked())
	for _, sentence := range experiment.Verdicts(&c.Comparison) {
		r.Add(report.Text(sentence))
	}
	r.Add(c.Final(), experiment.Setting(&c.Comparison))
	return r
}

// String returns the report as text.
func (c *Comparison) String() string { return c.Report().String() }
