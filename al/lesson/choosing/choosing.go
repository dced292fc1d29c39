// Package choosing draws the figures of the tutorial on choosing a method. They
// work on any labelled table.
package choosing

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/strategy"
)

// Looks maps the rows that each strategy asks about with the default learner.
func Looks(src data.Source, labels int, strategies ...strategy.Strategy) (plot.Panels, error) {
	runs := make([]*al.Run, len(strategies))
	for i, s := range strategies {
		var err error
		if runs[i], err = al.Trace(src, al.Method{Strategy: s}, al.Plan{Labels: labels}); err != nil {
			return plot.Panels{}, err
		}
	}
	return plot.Queries(runs...)
}

// Contest runs the plan on each table. It reports the curves of the plan's own
// methods, and for each table the recommendation, which weighs random labels too.
func Contest(plan al.Plan, tables ...data.Source) (report.Report, error) {
	var r report.Report
	advice := report.Table{Header: []string{"Table", "Recommendation"}}
	for _, src := range tables {
		c, err := al.Compare(src, plan)
		if err != nil {
			return r, err
		}
		curves := c.Curves(c.Metric)
		if len(plan.Methods) > 0 { // the added baselines would crowd the chart
			curves.Lines = slices.Delete(curves.Lines, len(plan.Methods), len(c.Results))
		}
		curves.Title = c.Table
		r.Add(curves)
		advice.AddRow(c.Table, c.Recommendation())
	}
	r.Add(advice)
	return r, nil
}

// Calibration draws, for each table, how often each method's likeliest class is
// right against the probability that it gave. It takes the rows not asked about
// after so many labels, in ten runs, and sorts them into six equal groups by
// that probability.
func Calibration(labels int, methods []al.Method, tables ...data.Source) (report.Report, error) {
	var r report.Report
	for _, src := range tables {
		table, err := src.Load()
		if err != nil {
			return r, err
		}
		curves := report.Curves{
			Title: fmt.Sprintf("%s after %d labels", table.Name(), labels),
			X:     report.Axis{Name: "Probability of the predicted class"},
			Y:     report.Axis{Name: "Share of predictions that are right"},
		}
		lowest := 1.0
		for _, m := range methods {
			line, err := reliability(table, m, labels)
			if err != nil {
				return r, err
			}
			curves.Lines, lowest = append(curves.Lines, line), math.Min(lowest, line.X[0])
		}
		curves.Lines = append(curves.Lines, report.Reference("Calibrated", []float64{lowest, 1}, []float64{lowest, 1}))
		r.Add(curves)
	}
	return r, nil
}

const groups = 6

// A guess is a prediction's probability, and 1 if it was right or 0 if not.
type guess struct{ confidence, right float64 }

func reliability(table *data.Table, m al.Method, labels int) (report.Curve, error) {
	runs, err := progress.Repeat(context.Background(), m.String(), 10, func(_ context.Context, seed int) ([groups]guess, error) {
		guesses, err := guessesAfter(table, m, al.Plan{Labels: labels, Seed: uint64(seed)})
		if err == nil && len(guesses) < groups {
			err = fmt.Errorf("%d labels leave too few rows of %s to measure calibration on", labels, table.Name())
		}
		return grouped(guesses), err
	})
	if err != nil {
		return report.Curve{}, err
	}
	confidence, right := make(stats.Runs, len(runs)), make(stats.Runs, len(runs))
	for i, run := range runs {
		for _, g := range run {
			confidence[i], right[i] = append(confidence[i], g.confidence), append(right[i], g.right)
		}
	}
	return right.Curve(m.String(), confidence.Means(), 0, 1), nil
}

// guessesAfter returns a run's predictions for the labelled rows that it did not ask about.
func guessesAfter(table *data.Table, m al.Method, plan al.Plan) (guesses []guess, err error) {
	run, err := al.Trace(table, m, plan)
	if err != nil {
		return nil, err
	}
	model, err := run.Model(len(run.Rows))
	if err != nil {
		return nil, err
	}
	proba, err := learner.Proba(model, table.Matrix())
	if err != nil {
		return nil, err
	}
	for row := range table.Len() {
		if class, ok := table.Class(row); ok && !slices.Contains(run.Rows, row) {
			p := proba.RawRowView(row)
			g := guess{confidence: slices.Max(p)}
			if slices.Index(p, g.confidence) == class {
				g.right = 1
			}
			guesses = append(guesses, g)
		}
	}
	return guesses, nil
}

// grouped returns the means of equal groups of guesses, the least confident first.
func grouped(guesses []guess) (means [groups]guess) {
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.confidence, b.confidence) })
	for i := range means {
		group := guesses[i*len(guesses)/groups : (i+1)*len(guesses)/groups]
		for _, g := range group {
			means[i].confidence += g.confidence / float64(len(group))
			means[i].right += g.right / float64(len(group))
		}
	}
	return means
}
