package erm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

// Failures counts the runs, out of 100, in which each method synthesises a label
// that h* would not give.
func Failures(source stream.Synthetic, methods ...stream.Method) (report.Table, error) {
	const runs = 100
	table := report.Table{Header: []string{"Method", "Runs with a label unlike h*'s", "Mean labels", "Mean test error"}}
	type outcome struct {
		name                  string
		failed, labels, error float64
	}
	for _, method := range methods {
		outcomes, err := progress.Repeat(context.Background(), "Streams", runs, func(_ context.Context, seed int) (outcome, error) {
			run, err := stream.Trace(source, method, stream.Plan{Seed: uint64(seed)})
			if err != nil {
				return outcome{}, err
			}
			o := outcome{run.Name, 0, float64(run.Tally.Queried), run.Error}
			for i, step := range run.Steps {
				if x := run.X.RawRowView(i); step.Decision == stream.Synthesised && step.Label != says(source, x) {
					o.failed = 1
				}
			}
			return o, nil
		})
		if err != nil {
			return table, err
		}
		var sum outcome
		for _, o := range outcomes {
			sum = outcome{o.name, sum.failed + o.failed, sum.labels + o.labels, sum.error + o.error}
		}
		n := float64(len(outcomes))
		table.AddRow(sum.name, fmt.Sprintf("%.0f of %.0f", sum.failed, n), fmt.Sprintf("%.0f", sum.labels/n), fmt.Sprintf("%.3f", sum.error/n))
	}
	return table, nil
}

// says returns the source's label for x before noise.
func says(source stream.Synthetic, x []float64) bool {
	if source.Margin == nil {
		return x[0] >= target
	}
	return source.Margin(x) >= 0
}

// Theorem1 draws each method's mean error beyond that of h*, from 10 points on,
// with the shape of the theorem's bound, and beside it the labels used.
func Theorem1(c *stream.Comparison, bounds theory.Bounds) plot.Panels {
	excess, asked := c.ErrorByPoints(), c.Asked()
	excess.Title, excess.Y = "Error beyond that of h*", report.Axis{Name: "Mean excess error", Log: true}
	from, _ := slices.BinarySearch(c.Points, 10)
	for i, line := range excess.Lines {
		line.X, line.Y = line.X[from:], line.Y[from:]
		for j, e := range line.Y {
			// Rounding keeps what is left of an exact 0 off the log axis.
			line.Y[j] = report.Exact(math.Round((e.Mean-c.Floor)*1e9) / 1e9)
		}
		excess.Lines[i] = line
	}
	excess.Lines = append(excess.Lines, shape("Shape of the bound", stats.Floats(c.Points[from:]), bounds.Excess, 1))
	return plot.Row(plot.Lines(excess), plot.Lines(asked))
}

func shape(name string, x []float64, f func(float64) float64, factor float64) report.Curve {
	y := make([]float64, len(x))
	for i, t := range x {
		y[i] = factor * f(t)
	}
	return report.Reference(name, x, y)
}

// Case is a kind of noise and the rule to run on it.
type Case struct {
	Name  string
	Noise stream.Noise
	Rule  stream.Rule
	// Bounds describes the noise to [Shapes]. A Kappa of 0 stands for no finite value.
	Bounds theory.Bounds
}

// labelsAsked runs each case once, and returns its labels from 100 points on.
func labelsAsked(class stream.Class, rows int, cases []Case) ([]report.Curve, error) {
	if rows < 1000 {
		return nil, fmt.Errorf("growth needs a stream of at least 1000 points, not %d", rows)
	}
	return progress.Repeat(context.Background(), "Long streams", len(cases), func(_ context.Context, i int) (report.Curve, error) {
		curve := report.Curve{Name: cases[i].Name}
		run, err := stream.Trace(stream.Synthetic{Rows: rows, Noise: cases[i].Noise}, cases[i].Rule, stream.Plan{Class: class})
		if err != nil {
			return curve, err
		}
		asked, next := 0.0, 100.0
		for i, step := range run.Steps {
			if step.Decision == stream.Queried {
				asked++
			}
			if seen := float64(i + 1); seen >= math.Round(next) || i+1 == rows {
				curve.X, curve.Y, next = append(curve.X, seen), append(curve.Y, report.Exact(asked)), next*math.Pow(10, 0.125)
			}
		}
		return curve, nil
	})
}

var labelsAxis = report.Axis{Name: "Labels asked for", Log: true}

// Growth draws the labels that each case asks for in one stream of T rows, and
// the same divided by ln³T.
func Growth(class stream.Class, rows int, cases ...Case) (plot.Panels, error) {
	curves, err := labelsAsked(class, rows, cases)
	divided := plot.XY{Title: "The same over ln³T", X: stepAxis, Y: report.Axis{Name: "Labels / ln³T", Log: true}}
	for _, curve := range curves {
		ratios := make([]float64, len(curve.X))
		for j, t := range curve.X {
			ratios[j] = curve.Y[j].Mean / math.Pow(math.Log(t), 3)
		}
		divided.Lines = append(divided.Lines, report.Line(curve.Name, curve.X, ratios))
	}
	return plot.Row(plot.XY{Title: "Labels in T points", X: stepAxis, Y: labelsAxis, Lines: curves}, divided), err
}

// Shapes draws each case's labels beside the bounds that apply to it. Their
// constants are unknown, so each gets the least that keeps it above the measurement
// from 1000 points on.
func Shapes(class stream.Class, rows int, cases ...Case) (plot.Panels, error) {
	curves, err := labelsAsked(class, rows, cases)
	var panels plot.Panels
	for i, measured := range curves {
		from, _ := slices.BinarySearch(measured.X, 1000)
		measured = report.Curve{Name: "Measured", X: measured.X[from:], Y: measured.Y[from:]}
		figure := plot.XY{Title: cases[i].Name, X: stepAxis, Y: labelsAxis, Lines: []report.Curve{measured}}
		add := func(name string, bound func(float64) float64) {
			factor := 0.0
			for j, t := range measured.X {
				factor = max(factor, measured.Y[j].Mean/bound(t))
			}
			figure.Lines = append(figure.Lines, shape(name, measured.X, bound, factor))
		}
		b := cases[i].Bounds
		b.Size = class.Len()
		add("Theorem 2", b.Labels)
		add("Version-space bound", b.VersionSpaceLabels)
		if b.Kappa > 0 && b.BestError > 0 {
			add("Theorem 2 with κ", b.LabelsWithKappa)
		}
		panels.Figures = append(panels.Figures, figure)
	}
	return panels, err
}
