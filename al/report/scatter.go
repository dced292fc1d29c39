package report

import "fmt"

// Scatter is points at (X[i], Y[i]), beside lines to read them by.
type Scatter struct {
	Title        string
	XAxis, YAxis Axis
	Groups       []Points
	Lines        []Curve
}

// Points is a named group of a [Scatter]. X and Y have the same length.
type Points struct {
	Name string
	X, Y []float64
}

func (Scatter) block() {}

// Report returns a report that holds the chart alone.
func (s Scatter) Report() Report { return Report{Blocks: []Block{s}} }

// String returns the title and the axes.
func (s Scatter) String() string {
	return fmt.Sprintf("%s (chart of %s against %s)", s.Title, s.YAxis.Name, s.XAxis.Name)
}
