package report

import (
	"fmt"
	"math"
)

// Interval is an estimate with its 95% confidence interval. An exact value has
// Low == Mean == High. Where there is too little data for an interval, Low and
// High are NaN.
type Interval struct {
	Mean, Low, High float64
}

// Exact returns the interval of a value known without error.
func Exact(v float64) Interval { return Interval{v, v, v} }

// Excludes reports whether v lies outside the interval. It is false where the
// bounds are NaN.
func (i Interval) Excludes(v float64) bool { return v < i.Low || v > i.High }

// Clip returns the interval without its parts below low and above high. One whose
// Mean is not between them is returned as it is.
func (i Interval) Clip(low, high float64) Interval {
	if low <= i.Mean && i.Mean <= high {
		i.Low, i.High = max(i.Low, low), min(i.High, high)
	}
	return i
}

// String returns "mean (low to high)", or the mean alone for a value that is
// exact or has no interval.
func (i Interval) String() string {
	if i.Low < i.High {
		return fmt.Sprintf("%.3f (%.3f to %.3f)", i.Mean, i.Low, i.High)
	}
	return fmt.Sprintf("%.3f", i.Mean)
}

// Curve is one named line, with a band where its values have intervals.
// X and Y have the same length. A NaN mean breaks the line.
type Curve struct {
	Name      string
	X         []float64
	Y         []Interval
	Reference bool // a baseline or a bound, drawn dashed
	// Of names the curve whose baseline this is, if any. The two are drawn in one
	// colour, and the baseline dashed.
	Of string
}

// Line returns the curve through the exact points (x[i], y[i]).
func Line(name string, x, y []float64) Curve {
	c := Curve{Name: name, X: x, Y: make([]Interval, len(y))}
	for i, v := range y {
		c.Y[i] = Exact(v)
	}
	return c
}

// Reference is like [Line], for a baseline or a bound.
func Reference(name string, x, y []float64) Curve {
	c := Line(name, x, y)
	c.Reference = true
	return c
}

// Axis names one direction of a chart.
type Axis struct {
	Name string // with its unit, as in "Log loss (bits)"
	Log  bool
	// Share shows the whole range from 0 to 1, however little of it the values fill.
	Share bool
}

// Curves is a set of curves on shared axes.
type Curves struct {
	Title string
	X, Y  Axis
	Lines []Curve
}

func (Curves) block() {}

// Report returns a report that holds the curves alone.
func (c Curves) Report() Report { return Report{Blocks: []Block{c}} }

// String returns a table of where each curve ends.
func (c Curves) String() string {
	t := Table{Caption: c.Title, Header: []string{"Curve", c.X.Name, c.Y.Name}}
	for _, line := range c.Lines {
		last := len(line.X) - 1
		for last >= 0 && math.IsNaN(line.Y[last].Mean) {
			last--
		}
		if last >= 0 {
			t.AddRow(line.Name, fmt.Sprintf("%.6g", line.X[last]), line.Y[last])
		}
	}
	return t.String()
}
