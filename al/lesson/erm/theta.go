package erm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream"
	"github.com/querist-al/querist/al/stream/theory"
)

// geometry is a class, a set of equally likely points and their labels under the target.
type geometry struct {
	name  string
	class stream.Class
	x     *mat.Dense
	truth func(x []float64) bool
	drawn bool
}

func points(n int, point func(i float64) []float64) *mat.Dense {
	x := mat.NewDense(n, len(point(0)), nil)
	for i := range n {
		x.SetRow(i, point(float64(i)))
	}
	return x
}

func onCircle(degrees float64) []float64 {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return []float64{cos, sin}
}

func geometries() []geometry {
	cuts, coarse := stream.Grid(0, 1, 100), stream.Grid(0, 1, 10)
	line := points(100, func(i float64) []float64 { return []float64{(i + 0.5) / 100} })
	circle := points(360, func(i float64) []float64 { return onCircle(i + 0.5) })
	cube := points(1000, func(i float64) []float64 {
		cell := func(place float64) float64 { return (math.Mod(math.Floor(i/place), 10) + 0.5) / 10 }
		return []float64{cell(1), cell(10), cell(100)}
	})
	halfspaces := stream.Directions(points(180, onCircle), slices.Repeat([][]float64{{0}}, 180)...)
	singletons := stream.Listed(101, 1, func(h int, x []float64) bool { return int(100*x[0]) == h-1 })
	from := func(low, high float64) func([]float64) bool {
		return func(x []float64) bool { return low <= x[0] && x[0] < high }
	}
	return []geometry{
		{"Threshold at an end", stream.Thresholds(cuts), line, from(0, 1), true},
		{"Threshold at 0.5", stream.Thresholds(cuts), line, from(0.5, 1), true},
		{"Stump on three columns", stream.Stumps(coarse, coarse, coarse), cube, from(0.5, 1), false},
		{"Halfspace on a circle", halfspaces, circle, from(0, 1), false},
		{"Interval of width 0.25", stream.Intervals(cuts), line, from(0.4, 0.65), true},
		{"Interval of width 0.05", stream.Intervals(cuts), line, from(0.5, 0.55), true},
		{"Empty interval", stream.Intervals(cuts), line, from(0, 0), true},
		{"Nothing, among 100 single points", singletons, line, from(0, 0), false},
	}
}

// Coefficients measures the disagreement coefficient of some classes and targets.
// It lists them all, and draws P(DIS(r))/r for those on a line.
func Coefficients() (report.Report, error) {
	curves := report.Curves{
		Title: "θ is the highest point of each curve",
		X:     report.Axis{Name: "Radius r", Log: true}, Y: report.Axis{Name: "P(DIS(r)) / r", Log: true},
	}
	table := report.Table{Header: []string{"Target", "Hypotheses", "θ"}}
	for _, g := range geometries() {
		y := make([]bool, g.x.RawMatrix().Rows)
		for i := range y {
			y[i] = g.truth(g.x.RawRowView(i))
		}
		_, best, err := theory.Kappa(g.class, g.x, y)
		if err != nil {
			return report.Report{}, err
		}
		d, err := theory.Theta(g.class, best, g.x, 0)
		if err != nil {
			return report.Report{}, err
		}
		table.AddRow(g.name, g.class.Len(), fmt.Sprintf("%.3g", d.Theta))
		if g.drawn {
			curves.Lines = append(curves.Lines, d.Curve(g.name))
		}
	}
	return report.Report{Blocks: []report.Block{curves, table}}, nil
}
