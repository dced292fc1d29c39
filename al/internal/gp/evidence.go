package gp

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// The priors are normal on the logs of variances, with these standard deviations.
const (
	commonSD   = 1.3 // of a factor on all the terms of one source, which is large for clean labels
	termSD     = 1.5 // of a term's own factor
	constantSD = 1
	columnSD   = 1.35
)

const (
	// The common factor is expected at log₂(classes) to this power, as it takes a
	// wider lead to beat many classes than to beat one.
	classPower = 1.5
	// The curvatures below are upper bounds, of which a step assumes these shares.
	termCurvature   = 0.4
	columnCurvature = 0.6
	maxLogStep      = 1.5
)

// evidence adapts a kernel to the labelled points. It moves the terms' weights and
// the columns' scales towards the mode of their prior times the marginal likelihood,
// as expectation propagation approximates it.
type evidence struct {
	points  geometry.Points
	prior   geometry.Kernel // with the expected weights
	sources int
	fixed   bool            // keeps the weights
	kernel  geometry.Kernel // with the present weights
	scales  []float64       // of the columns
	grams   []vec.Mat       // of the terms, with weight 1
}

func newEvidence(s Settings, g *geometry.Geometry, labelled geometry.Points, classes int) *evidence {
	scales := slices.Repeat([]float64{1}, labelled.Dense[kernel.Columns].Rows())
	e := &evidence{points: labelled.Scaled(scales), prior: g.Kernel(s.Kernel), sources: g.Sources(), fixed: s.Fixed, scales: scales}
	for j, t := range e.prior {
		if !s.Fixed && t.View != kernel.Constant {
			e.prior[j].Weight *= math.Pow(math.Log2(float64(classes)), classPower)
		}
		e.grams = append(e.grams, vec.Mat{})
		geometry.Unweighted(&e.grams[j], t, e.points, e.points)
	}
	e.kernel = slices.Clone(e.prior)
	return e
}

// gram returns the present kernel on the labelled points.
func (e *evidence) gram() vec.Mat {
	gram := vec.New(e.points.Len(), e.points.Len())
	for j, t := range e.kernel {
		vec.Add(gram, t.Weight, e.grams[j])
	}
	return gram
}

// update takes one step. The slope of the log evidence along a change D in the
// kernel is ½·Σ (αᵀ·D·α − tr(gain·D)), summed over the functions.
func (e *evidence) update(fit belief) {
	if e.points.Len() == 0 {
		return
	}
	outer, gain := vec.Product(fit.alpha.T(), fit.alpha), vec.Clone(fit.gains[0])
	for _, g := range fit.gains[1:] {
		vec.Add(gain, 1, g)
	}
	if len(e.scales) > 0 {
		e.rescale(fit.alpha, outer, gain)
	}
	if !e.fixed {
		e.reweigh(outer, gain)
	}
	e.points = e.points.Scaled(e.scales)
	for j, t := range e.kernel {
		if t.View == kernel.Relevant {
			geometry.Unweighted(&e.grams[j], t, e.points, e.points)
		}
	}
}

// reweigh moves the terms' weights. It takes the evidence as normal in the log of each
// term's factor, around MacKay's fixed point, and solves the hierarchy exactly.
func (e *evidence) reweigh(outer, gain vec.Mat) {
	logFactor := func(j int) float64 { return math.Log(e.kernel[j].Weight / e.prior[j].Weight) }
	likelihoods, common := make([]gaussian, len(e.kernel)), slices.Repeat([]gaussian{normal(0, commonSD)}, e.sources)
	for j, t := range e.kernel {
		used, expected := max(0, t.Weight*vec.Inner(outer, e.grams[j])), max(0, t.Weight*vec.Inner(gain, e.grams[j]))
		tau := termCurvature * logMean(used, expected) / 2
		likelihoods[j] = gaussian{tau, tau*logFactor(j) + (used-expected)/2}
		if t.View != kernel.Constant {
			common[t.Source] = common[t.Source].times(likelihoods[j].blurred(termSD))
		}
	}
	for j, t := range e.kernel {
		centre, _ := common[t.Source].moments()
		prior := normal(centre, termSD)
		if t.View == kernel.Constant {
			prior = normal(0, constantSD)
		}
		mode, _ := prior.times(likelihoods[j]).moments()
		e.kernel[j].Weight *= math.Exp(limited(mode - logFactor(j)))
	}
}

// rescale takes a Newton step in the log of each column's squared scale.
func (e *evidence) rescale(alpha, outer, gain vec.Mat) {
	x, weight := e.points.Dense[kernel.Relevant], 0.0
	slopes, expected := make([]float64, x.Rows()), quadratics(x, gain)
	for j, t := range e.kernel {
		switch {
		case t.View != kernel.Relevant:
		case t.Length == 0:
			fitted, used := vec.Product(alpha, x.T()), make([]float64, x.Rows())
			vec.AddColumnDots(used, fitted, fitted)
			vec.Axpy(slopes, t.Weight/2, used)
			vec.Axpy(slopes, -t.Weight/2, expected)
			weight += t.Weight
		default:
			linear := t.Weight / (2 * t.Length * t.Length) // about the weight of a linear term that acts alike
			vec.Axpy(slopes, -linear, quadratics(x, laplacian(outer, gain, e.grams[j])))
			weight += linear
		}
	}
	const firmness = 1 / (columnSD * columnSD)
	for j, slope := range slopes {
		curvature := columnCurvature * (weight*expected[j] + max(0, slope)) / 2
		e.scales[j] *= math.Exp(limited((slope-firmness*2*math.Log(e.scales[j]))/(curvature+firmness)) / 2)
	}
}

// laplacian returns the L with xᵀ·L·x = ½·Σ m[i][j]·(x[i] − x[j])², where m is
// (outer − gain) times gram, element by element.
func laplacian(outer, gain, gram vec.Mat) vec.Mat {
	l := vec.Clone(gain)
	vec.Add(l, -1, outer)
	for i := range l.Rows() {
		row := l.Row(i)
		sum := vec.Dot(row, gram.Row(i))
		vec.Times(row, row, gram.Row(i))
		row[i] -= sum
	}
	return l
}

// quadratics returns xᵀ·m·x for each row x.
func quadratics(rows, m vec.Mat) []float64 {
	product, forms := vec.Product(rows, m), make([]float64, rows.Rows())
	for k := range forms {
		forms[k] = vec.Dot(product.Row(k), rows.Row(k))
	}
	return forms
}

// logMean returns the logarithmic mean of a, b ≥ 0, kept above 0.
func logMean(a, b float64) float64 {
	a, b = a+1e-9, b+1e-9
	if math.Abs(a-b) < 1e-6*b {
		return b
	}
	return (a - b) / math.Log(a/b)
}

func limited(logStep float64) float64 { return max(-maxLogStep, min(maxLogStep, logStep)) }
