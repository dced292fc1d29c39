package geometry

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// maxRamps is where the view Additive is given up. A wider table holds embeddings or
// counts, whose columns have no curves of their own, and would pay most for the view.
const maxRamps = 512

// knotQuantiles are where a column's curve may bend.
var knotQuantiles = [...]float64{0.02, 0.2, 0.5, 0.8, 0.98}

// ramp is Slope·x + Shift, for a value x of the view Columns that is kept between
// Low and High. A weighted sum of a column's ramps is a piecewise linear curve.
type ramp struct {
	Column       int
	Low, High    float64
	Slope, Shift float64
}

// learnRamps returns centred ramps, which share each column's variance among them.
func learnRamps(columns vec.Mat) (ramps []ramp) {
	n := columns.Cols()
	sorted, values := make([]float64, n), make([]float64, n)
	for j := range columns.Rows() {
		copy(sorted, columns.Row(j))
		slices.Sort(sorted)
		knots, first, total := knotsOf(sorted), len(ramps), 1e-12
		for k, high := range knots[1:] {
			r := ramp{Column: j, Low: knots[k], High: high, Slope: 1 / (high - knots[k])}
			r.apply(values, sorted)
			mean, variance := stat.PopMeanVariance(values, nil)
			r.Shift, total = -mean, total+variance
			ramps = append(ramps, r)
		}
		if len(ramps) > maxRamps {
			return nil
		}
		scale := math.Sqrt(floats.Dot(sorted, sorted) / float64(n) / total)
		for k := first; k < len(ramps); k++ {
			ramps[k].Slope *= scale
			ramps[k].Shift *= scale
		}
	}
	return ramps
}

// knotsOf returns one or more rising knots, which differ by more than rounding.
func knotsOf(sorted []float64) []float64 {
	equal := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	var knots []float64
	for _, q := range knotQuantiles {
		knots = append(knots, sorted[int(q*float64(len(sorted)))])
	}
	if knots = slices.CompactFunc(knots, equal); len(knots) == 1 { // a rare flag
		return slices.CompactFunc([]float64{sorted[0], sorted[len(sorted)-1]}, equal)
	}
	return knots
}

func (r ramp) apply(dst, x []float64) {
	for i, v := range x {
		dst[i] = min(max(v, r.Low), r.High)
	}
	vec.Affine(dst, dst, r.Slope, r.Shift)
}

// Weigh returns the points with the views Relevant and Additive, in which each
// column is multiplied by its scale.
func (g *Geometry) Weigh(p Points, scales []float64) Points {
	columns := p[kernel.Columns]
	p[kernel.Relevant], p[kernel.Additive] = vec.New(len(scales), p.Len()), vec.New(len(g.Ramps), p.Len())
	for j, scale := range scales {
		vec.Affine(p[kernel.Relevant].Row(j), columns.Row(j), scale, 0)
	}
	for k, r := range g.Ramps {
		r.Slope *= scales[r.Column]
		r.Shift *= scales[r.Column]
		r.apply(p[kernel.Additive].Row(k), columns.Row(r.Column))
	}
	return p
}

// Source returns the column from which row k of the view Relevant or Additive comes.
func (g *Geometry) Source(view kernel.View, k int) int {
	if view == kernel.Additive {
		return g.Ramps[k].Column
	}
	return k
}
