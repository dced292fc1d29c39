package erm

import (
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/lesson"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

// Theorem1 draws each method's mean error beyond that of h*, from 10 points on,
// with the shape of the theorem's bound, and the labels used. The run is one with
// the comparison's source and class.
func Theorem1(c *stream.Comparison, run *stream.Run) (plot.Panels, error) {
	_, bestError, err := run.Best()
	from, _ := slices.BinarySearch(c.Points, 10)
	seen := stats.Floats(c.Points[from:])
	lines := lesson.Each(c.ErrorByPoints().Lines, func(line report.Curve) report.Curve {
		line.X, line.Y = seen, lesson.Each(line.Y[from:], func(e report.Interval) report.Interval {
			return report.Exact(math.Round((e.Mean-bestError)*1e9) / 1e9) // keeps what is left of an exact 0 off the log axis
		})
		return line
	})
	bound := report.Reference("Shape of the bound", seen, lesson.Each(seen, theory.Bounds{Size: run.Class.Len(), BestError: bestError}.Excess))
	excess := lesson.Lines(fmt.Sprintf("Error beyond h*'s %.2f", bestError), pointsSeen, "Mean excess error", append(lines, bound)...)
	return plot.Row(excess.LogX().LogY(), plot.Lines(c.Asked())), err
}

// asked returns a run's queries so far, at eight points a decade from the given one on.
func asked(run *stream.Run, from float64) (seen, labels []float64) {
	queries := 0.0
	for i, step := range run.Steps {
		queries += count(step.Decision == stream.Queried)
		if float64(i+1) >= math.Round(from) || i+1 == len(run.Steps) {
			seen, labels, from = append(seen, float64(i+1)), append(labels, queries), from*math.Pow(10, 1.0/8)
		}
	}
	return seen, labels
}

// Growth draws the labels that each run asks for in T points, and the same over ln³T.
func Growth(runs ...*stream.Run) plot.Panels {
	all, divided := lesson.Lines("Labels in T points", pointsSeen, "Labels asked for"), lesson.Lines("The same over ln³T", pointsSeen, "Labels / ln³T")
	for _, run := range runs {
		seen, labels := asked(run, 100)
		all.Lines = append(all.Lines, report.Line(run.Name, seen, labels))
		for i, t := range seen {
			labels[i] /= math.Pow(math.Log(t), 3)
		}
		divided.Lines = append(divided.Lines, report.Line(run.Name, seen, labels))
	}
	return plot.Row(all.LogX().LogY(), divided.LogX().LogY())
}

// Shapes draws a run's labels from 1000 points on, and the bounds for the given θ.
// Their constants, κ among them, are unknown, so each gets the least that keeps it
// above the measurement.
func Shapes(run *stream.Run, theta float64) (lesson.Chart, error) {
	_, bestError, err := run.Best()
	seen, labels := asked(run, 1000)
	shape := func(name string, bound func(t float64) float64) report.Curve {
		factor := 0.0
		for i, t := range seen {
			factor = max(factor, labels[i]/bound(t))
		}
		return report.Reference(name, seen, lesson.Each(seen, func(t float64) float64 { return factor * bound(t) }))
	}
	b := theory.Bounds{Size: run.Class.Len(), BestError: bestError, Theta: theta, Kappa: 1}
	lines := []report.Curve{report.Line("Measured", seen, labels), shape("Theorem 2", b.Labels), shape("Version-space bound", b.VersionSpaceLabels)}
	if bestError > 0 { // without noise the two forms of the theorem have one shape
		lines = append(lines, shape("Theorem 2 with κ", b.LabelsWithKappa))
	}
	return lesson.Lines(run.Name, pointsSeen, "Labels asked for", lines...).LogX().LogY(), err
}
