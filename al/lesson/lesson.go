// Package lesson draws the charts and tables of the tutorials, so that their cells
// hold only the method. The packages below it draw for one tutorial each, and
// check the reader's results by brute force.
package lesson

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
)

// Each returns f of each value.
func Each[T, U any](values []T, f func(T) U) []U {
	results := make([]U, len(values))
	for i, v := range values {
		results[i] = f(v)
	}
	return results
}

// Chart is a figure of lines.
type Chart struct{ plot.XY }

// Lines returns a chart of the lines, on linear axes named x and y.
func Lines(title, x, y string, lines ...report.Curve) Chart {
	return Chart{plot.XY{Title: title, X: report.Axis{Name: x}, Y: report.Axis{Name: y}, Lines: lines}}
}

// LogX returns the chart with a logarithmic x axis.
func (c Chart) LogX() Chart {
	c.X.Log = true
	return c
}

// LogY returns the chart with a logarithmic y axis.
func (c Chart) LogY() Chart {
	c.Y.Log = true
	return c
}

// Marked returns the chart with a marker at each point of its solid lines.
func (c Chart) Marked() Chart {
	for _, line := range c.Lines {
		if !line.Reference {
			y := Each(line.Y, func(v report.Interval) float64 { return v.Mean })
			c.Points = append(slices.Clip(c.Points), plot.Points{Name: line.Name, X: line.X, Y: y})
		}
	}
	return c
}

// Band returns the curve of the median of f at each x, over the seeds from 0 to
// repeats−1, with a band around the middle 95%. There must be a repeat.
func Band(name string, x []float64, repeats int, f func(x float64, seed uint64) float64) report.Curve {
	return report.Curve{Name: name, X: x, Y: Each(x, func(x float64) report.Interval {
		values := make([]float64, repeats)
		for seed := range values {
			values[seed] = f(x, uint64(seed))
		}
		slices.Sort(values)
		at := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, values, nil) }
		return report.Interval{Mean: at(0.5), Low: at(0.025), High: at(0.975)}
	})}
}

// Slider returns the figure of each value on a slider that starts in the middle.
func Slider(name string, values []float64, figure func(value float64) plot.Figure) plot.Timeline {
	return plot.Timeline{Name: name, Start: len(values) / 2, Frames: Each(values, func(v float64) plot.Frame {
		return plot.Frame{Label: fmt.Sprintf("%.3g", v), Figure: figure(v)}
	})}
}

// Table is a table that rounds its numbers.
type Table struct{ report.Table }

// NewTable returns a table without rows.
func NewTable(header ...string) *Table { return &Table{report.Table{Header: header}} }

// Row adds a row and returns the table. A float64, alone or in a slice, gets three
// decimals, which leaves out the digits that depend on the processor.
func (t *Table) Row(cells ...any) *Table {
	t.AddRow(Each(cells, func(cell any) any {
		switch v := cell.(type) {
		case float64:
			return fmt.Sprintf("%.3f", round(v))
		case []float64:
			return fmt.Sprintf("%.3f", Each(v, round))
		}
		return cell
	})...)
	return t
}

// round goes by way of nine decimals, so that a half is rounded alike whatever its
// last bits are. Adding 0 drops the sign of −0.
func round(v float64) float64 { return math.Round(math.Round(v*1e9)/1e6)/1e3 + 0 }

// Check says whether the reader's values are the library's. A difference is no
// error, since the reader is free to change the method.
func Check(what string, yours, library []float64) report.Text {
	const tolerance = 1e-4
	switch {
	case len(yours) != len(library):
		return report.Text(fmt.Sprintf("✗ %s: you have %d values, and the library has %d.", what, len(yours), len(library)))
	case !floats.EqualApprox(yours, library, tolerance):
		return report.Text(fmt.Sprintf("✗ %s: your code and the library differ.", what))
	}
	return report.Text(fmt.Sprintf("✓ %s: your code and the library agree to within %g.", what, tolerance))
}

// Scores returns a table of the runs' last models, measured on their whole tables.
func Scores(runs ...*al.Run) (*Table, error) {
	t := NewTable("Method", "Labels", "Error", "Log loss (bits)", "Entropy (bits)")
	for _, run := range runs {
		o, err := run.Outcomes(len(run.Rows))
		if err != nil {
			return nil, err
		}
		t.Row(run.Name, len(run.Rows), al.Error.Of(o), al.LogLoss.Of(o), al.Entropy.Of(o))
	}
	return t, nil
}
