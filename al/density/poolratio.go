package density

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/report"
)

// PoolRatio is the ratio that [Coverage] defines, for one set of labelled rows.
// It is a [Ratio] whose source is those rows and whose target is the pool. Methods
// that take a row panic if it is not in the pool, as an index does.
type PoolRatio struct {
	ratio    coverageRatio
	settings Coverage
	labelled []int
	logSums  []float64 // of the kernels, at each pool row
	logScale float64   // l = logSum + logScale
}

// coverageRatio is the part of a [PoolRatio] that evaluates new rows, and is saved.
type coverageRatio struct {
	Space        space
	Labelled     mixture // without centres, the ratio is flat
	Power, Shift float64 // ln r = Power·logSum + Shift, before clipping
	Min, Max     float64
}

// Valid implements [codec.Decoded].
func (c *coverageRatio) Valid() bool {
	clips := !math.Signbit(c.Min) && c.Min <= c.Max && vec.Finite(c.Min)
	return clips && c.Space.valid() && (c.flat() || c.Labelled.valid(c.Space.dims()))
}

// normalise sets the scale of a ratio that is not flat, given the variances along the axes.
func (r *PoolRatio) normalise(variances []float64) {
	n, power := len(r.logSums), r.settings.Power
	r.logScale = r.ratio.Labelled.logScale()
	if r.settings.Unnormalised {
		shift := r.logScale + math.Log(float64(n))
		for _, variance := range variances {
			shift -= math.Log(variance) / 2
		}
		r.ratio.Shift = shift * power
		return
	}
	// A log sum is at least 0 at a centre and at most ln(maxCentres), so the
	// total neither underflows nor overflows.
	const chunk = 8 * vec.Block
	totals := make([]float64, (n+chunk-1)/chunk)
	parallel.Workers(n, chunk, func() func(lo, hi int) {
		terms := make([]float64, min(n, chunk))
		return func(lo, hi int) {
			vec.Exp(terms[:hi-lo], r.logSums[lo:hi], power)
			totals[lo/chunk] = floats.Sum(terms[:hi-lo])
		}
	})
	r.ratio.Shift = settle(-math.Log(floats.Sum(totals) / float64(n)))
}

// Adding coarse and taking it away again rounds to a multiple of 2⁻³².
const coarse = 3 << 19

// settle rounds away the last digits of a log, which depend on the order in which
// labels arrived. Rows that tie then do so whatever that order was.
func settle(v float64) float64 { return (v + coarse) - coarse }

// flat reports whether there is nothing to tell one row from another.
func (c *coverageRatio) flat() bool { return c.Labelled.Centres.Rows() == 0 }

// unclipped turns log kernel sums into ratios.
func (c *coverageRatio) unclipped(values []float64) {
	vec.Affine(values, values, 1, coarse) // as settle does
	vec.Affine(values, values, 1, -coarse)
	vec.Affine(values, values, c.Power, c.Shift)
	vec.Exp(values, values, 1)
}

// finish turns log kernel sums into clipped ratios.
func (c *coverageRatio) finish(values []float64) {
	c.unclipped(values)
	clip(values, c.Min, min(c.Max, math.MaxFloat64))
}

// At returns r at one row of the pool.
func (r *PoolRatio) At(row int) float64 {
	value := []float64{r.logSums[row]}
	r.ratio.finish(value)
	return value[0]
}

// Rows stores r at pool row rows[i] in dst[i]. It is much quicker than calling At for each.
func (r *PoolRatio) Rows(dst []float64, rows []int) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = r.logSums[row]
	}
	r.ratio.finish(dst)
}

// LogDensity returns l at one row of the pool, or 0 if there are no labels. It
// orders rows as r does, without the ties that clipping and underflow cause.
func (r *PoolRatio) LogDensity(row int) float64 { return settle(r.logSums[row]) + r.logScale }

// Alpha returns the kernel's variance, as it was given or found.
func (r *PoolRatio) Alpha() float64 { return r.ratio.Labelled.Variance }

// Dims returns m, the number of axes in which the density was estimated.
func (r *PoolRatio) Dims() int { return r.ratio.Labelled.Centres.Cols() }

// SourceOverTarget returns r at each row of x, with the pool's axes and scale.
func (r *PoolRatio) SourceOverTarget(x mat.Matrix) ([]float64, error) {
	values, err := r.ratio.Space.evaluate(x, func(dst []float64, u vec.Mat) {
		if !r.ratio.flat() {
			r.ratio.Labelled.logSums(dst, u)
		}
	})
	r.ratio.finish(values)
	return values, err
}

// Report says how well the labels cover the pool, and how much was clipped.
func (r *PoolRatio) Report() report.Report {
	if r.logSums == nil {
		return decodedReport()
	}
	ratios := slices.Clone(r.logSums)
	r.ratio.unclipped(ratios)
	var raised, lowered float64
	for _, v := range ratios {
		switch {
		case v < r.settings.Min:
			raised++
		case v > r.settings.Max:
			lowered++
		}
	}
	n := float64(len(ratios))
	t := report.Table{Caption: "Labelled density over pool density: " + r.settings.String(), Header: []string{"Quantity", "Value"}}
	t.AddRow("Labelled rows", fmt.Sprintf("%d of %d", len(r.labelled), len(ratios)))
	t.AddRow("Density dimensions", r.Dims())
	t.AddRow("Kernel variance α", fmt.Sprintf("%.3g", r.Alpha()))
	t.AddRow("Ratio before clipping", fmt.Sprintf("%.3g to %.3g", floats.Min(ratios), floats.Max(ratios)))
	t.AddRow("Rows clipped up", name.FinePercent(raised/n))
	t.AddRow("Rows clipped down", name.FinePercent(lowered/n))
	atLabelled := make([]float64, len(r.labelled))
	r.Rows(atLabelled, r.labelled)
	t.AddRow("Effective labels with weights 1/r", fmt.Sprintf("%.1f", effectiveSize(atLabelled)))
	return t.Report()
}

// String returns the report as text.
func (r *PoolRatio) String() string { return r.Report().String() }
