// Package ratios draws the maps of the tutorial on density ratios.
package ratios

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/lesson"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
)

// Map shades a table of two columns by a ratio, and numbers the labelled rows in order.
func Map(title string, table *data.Table, labelled []int, r density.Ratio) (plot.XY, error) {
	const limit = 10 // the shades run from 1/limit to limit
	names := table.Features()
	if len(names) != 2 {
		return plot.XY{}, fmt.Errorf("a map of a ratio needs a table of 2 columns, and %s has %d", table.Name(), len(names))
	}
	all, numbered := plot.Scatter("", table.Matrix(), plot.Dots), plot.Points{Name: "Labelled rows, in order", Style: plot.Bold}
	for i, row := range labelled {
		numbered.X, numbered.Y = append(numbered.X, all.X[row]), append(numbered.Y, all.Y[row])
		numbered.Labels = append(numbered.Labels, strconv.Itoa(i+1))
	}
	x, y := around(all.X), around(all.Y)
	values, err := r.SourceOverTarget(plot.Grid(x, y))
	values = lesson.Each(values, func(v float64) float64 { return max(v, 1.0/limit) }) // 0 has no place on a log scale
	return plot.XY{
		Title: title, X: report.Axis{Name: names[0]}, Y: report.Axis{Name: names[1]}, Points: []plot.Points{all, numbered},
		Note: "Grey dots: the pool.",
		Surface: &plot.Surface{
			Name: "Ratio r", X: x, Y: y, Values: values, Log: true, Diverging: true, Limits: plot.Range{Min: 1.0 / limit, Max: limit},
		},
	}, err
}

// around returns the range of the values with a margin.
func around(values []float64) plot.Range {
	lo, hi := slices.Min(values), slices.Max(values)
	return plot.Range{Min: lo - (hi-lo)/20, Max: hi + (hi-lo)/20}
}

// Weights maps a run's last model, with each label's area in proportion to 1/r.
func Weights(run *al.Run, r density.Func) (plot.Panels, error) {
	const meanArea = 2.5 // as large as a numbered marker
	maps, err := plot.Queries(run)
	if err != nil {
		return maps, err
	}
	areas := lesson.Each(run.Rows, func(row int) float64 { return 1 / r(run.Table.Matrix().RawRowView(row)) })
	floats.Scale(meanArea*float64(len(areas))/floats.Sum(areas), areas)
	groups := maps.Figures[0].(plot.XY).Points
	for g := range groups {
		for _, label := range groups[g].Labels {
			number, _ := strconv.Atoi(label) // a map numbers its queries from 1
			groups[g].Sizes = append(groups[g].Sizes, areas[number-1])
		}
		groups[g].Labels = nil
	}
	return maps, nil
}
