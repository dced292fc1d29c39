package report_test

import (
	"math"
	"testing"

	"github.com/querist-al/querist/al/report"
)

func TestColumnsStayAligned(t *testing.T) {
	table := report.Table{Header: []string{"A", "B", "C"}}
	table.AddRow("x", "a long cell", "1")
	table.AddRow("y", "", "")
	table.AddRow("two\nlines", "a\tb", "3")
	const want = `A          B            C
x          a long cell  1
y
two lines  a b          3`
	if got := table.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestACurveEndsBeforeItsLastMissingValue(t *testing.T) {
	curves := report.Curves{X: report.Axis{Name: "x"}, Y: report.Axis{Name: "y"}, Lines: []report.Curve{
		report.Line("a", []float64{1, 2}, []float64{5, math.NaN()}), report.Line("b", []float64{1}, []float64{math.NaN()}),
	}}
	if got, want := curves.String(), "Curve  x  y\na      1  5.000"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
