package paper

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/report"
)

// caveats starts a report with the names of the sets that are missing, and any other notes.
func (r *Results) caveats() report.Report {
	var rep report.Report
	if len(r.absent) > 0 {
		rep.Say("Left out: %s. Table 1 says why.", strings.Join(r.absent, ", "))
	}
	for _, o := range r.Outcomes {
		for _, note := range o.Comparison.Notes {
			rep.Say("%s: %s", o.Name, note)
		}
	}
	return rep
}

// header returns the given column names, then those of the sets.
func (r *Results) header(first ...string) []string {
	for _, o := range r.Outcomes {
		first = append(first, o.Name)
	}
	return first
}

// runs returns one method's metric by split and checkpoint.
func (o Outcome) runs(method string, m al.Metric) stats.Runs {
	result, _ := o.Comparison.Result(method)
	return result.Values(m)
}

// averages returns each split's mean of a metric along the curve.
func (o Outcome) averages(method string, m al.Metric) []float64 {
	return o.runs(method, m).Averages(stats.Floats(o.Comparison.Labels))
}

// Table1 describes the sets, as the paper's Table 1 does, and says how to supply
// those that are missing.
func (r *Results) Table1() report.Report {
	t := report.Table{Caption: "Table 1: the sets", Header: []string{"Set", "Columns", "Rows", "Positive class", "Positive rows"}}
	for _, o := range r.Outcomes {
		positives := 0
		for row := range o.Table.Len() {
			if class, ok := o.Table.Class(row); ok && data.ClassKey(o.Table.Classes()[class]) == data.ClassKey(o.Positive) {
				positives++
			}
		}
		t.AddRow(o.Name, len(o.Table.Columns()), o.Table.Len(), o.Positive, positives)
	}
	rep := t.Report()
	for _, err := range r.Missing {
		rep.Add(report.Text(err.Error()))
	}
	return rep
}

// Curves returns a chart for each set of the named methods' mean metric, with
// 95% t intervals. No names means all the methods, and one that was not run is skipped.
func (r *Results) Curves(m al.Metric, methods ...string) report.Report {
	if len(methods) == 0 {
		methods = r.methods
	}
	rep := r.caveats()
	for _, o := range r.Outcomes {
		curves := o.Comparison.Curves(m)
		curves.Title = o.Name
		curves.Lines = slices.DeleteFunc(curves.Lines, func(c report.Curve) bool { return !slices.Contains(methods, c.Name) })
		rep.Add(curves)
	}
	return rep
}

// figure returns titled curves, each chart of which has been through adjust.
func (r *Results) figure(title string, m al.Metric, adjust func(*report.Curves), methods ...string) report.Report {
	rep := r.Curves(m, methods...)
	rep.Title = title
	for i, block := range rep.Blocks {
		if curves, ok := block.(report.Curves); ok {
			adjust(&curves)
			rep.Blocks[i] = curves
		}
	}
	return rep
}

// logScale keeps the large losses of the first labels from flattening the rest.
func logScale(c *report.Curves) { c.Y.Log = true }

// meansOnly drops the bands, of which seven would hide the lines.
func meansOnly(c *report.Curves) {
	for _, line := range c.Lines {
		for j, y := range line.Y {
			line.Y[j] = report.Exact(y.Mean)
		}
	}
}

// Figure2 draws the log loss of optimistic active learning and of passive learning.
func (r *Results) Figure2() report.Report {
	return r.figure("Figure 2: optimistic active learning against passive learning", al.LogLoss, logScale,
		PassiveStandard, ActiveStandard, ActiveReweighted)
}

// Figure3 draws the log loss of pessimistic active learning and of passive learning.
func (r *Results) Figure3() report.Report {
	return r.figure("Figure 3: pessimistic active learning against passive learning", al.LogLoss, logScale,
		PassiveStandard, PassiveReweighted, PassiveRobust, ActiveRobust, DensityRobust)
}

// Figure4 draws the mean error of all the methods.
func (r *Results) Figure4() report.Report {
	return r.figure("Figure 4: error of all the methods", al.Error, meansOnly)
}

// table returns a report with a row for each method and a column for each set.
func (r *Results) table(caption string, cell func(o Outcome, method string) any) report.Report {
	t := report.Table{Caption: caption, Header: r.header("Method")}
	for _, method := range r.methods {
		cells := []any{method}
		for _, o := range r.Outcomes {
			cells = append(cells, cell(o, method))
		}
		t.AddRow(cells...)
	}
	rep := r.caveats()
	rep.Add(t)
	return rep
}

// Averages returns a table of each method's metric averaged along its curve,
// with a 95% t interval over the splits.
func (r *Results) Averages(m al.Metric) report.Report {
	return r.table(m.String()+", averaged along the curve, with 95% intervals", func(o Outcome, method string) any {
		mean := stats.Mean(o.averages(method, m))
		return fmt.Sprintf("%.2f ± %.2f", mean.Mean, mean.High-mean.Mean)
	})
}

// Bound returns a table of how often Theorem 1's conclusion held: the share of a
// method's fits whose mean entropy on the test rows was at least their log loss.
func (r *Results) Bound() report.Report {
	return r.table("Fits whose entropy was at least their log loss", func(o Outcome, method string) any {
		margins := slices.Concat(o.runs(method, al.Entropy).Minus(o.runs(method, al.LogLoss))...)
		// A uniform prediction meets the bound with equality, give or take rounding.
		held := floats.Count(func(margin float64) bool { return margin >= -1e-12 }, margins)
		return name.Percent(float64(held) / float64(len(margins)))
	})
}

// Report returns the curves of log loss and the averages of log loss and error.
func (r *Results) Report() report.Report {
	rep := r.Curves(al.LogLoss)
	for _, m := range []al.Metric{al.LogLoss, al.Error} {
		blocks := r.Averages(m).Blocks
		rep.Add(blocks[len(blocks)-1])
	}
	return rep
}

// String returns the report as text.
func (r *Results) String() string { return r.Report().String() }
