package gp

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// priors are normal on the logs of variances, with these standard deviations.
type priors struct {
	common   float64 // of a factor on all the terms of one source, which is large for clean labels
	term     float64 // of a term's own factor
	constant float64
	column   float64
}

var classPriors = priors{common: 1.3, term: 1.5, constant: 1, column: 1.35}

const (
	// The curvatures below are upper bounds, of which a step assumes these shares.
	termCurvature   = 0.4
	columnCurvature = 0.6
	maxLogStep      = 1.5
)

// evidence adapts a kernel to the labelled points. It moves the terms' weights and
// the columns' scales towards the mode of their prior times the marginal likelihood,
// which for classes is as expectation propagation approximates it.
type evidence struct {
	points geometry.Points
	sd     priors
	// stride returns the step to take for one that is proposed. It numbers the terms and then the columns.
	stride  func(parameter int, logStep float64) float64
	prior   geometry.Kernel // with the expected weights
	sources int
	fixed   bool            // keeps the weights
	kernel  geometry.Kernel // with the present weights
	grams   []vec.Mat       // of the terms, with weight 1
}

// newEvidence starts from the settings' weights, all but the constant's times a factor.
func newEvidence(s Settings, g *geometry.Geometry, labelled geometry.Points, sd priors, factor float64) *evidence {
	e := &evidence{points: labelled, prior: g.Kernel(s.Kernel), sources: g.Sources(), fixed: s.Fixed}
	e.sd, e.stride = sd, func(_ int, logStep float64) float64 { return limited(logStep) }
	for j, t := range e.prior {
		if !s.Fixed && t.View != kernel.Constant {
			e.prior[j].Weight *= factor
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
	if relevance := e.kernel.Relevance(); relevance != nil {
		e.rescale(relevance, fit.alpha, outer, gain)
	}
	if !e.fixed {
		e.reweigh(outer, gain)
	}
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
	likelihoods, common := make([]gaussian, len(e.kernel)), slices.Repeat([]gaussian{normal(0, e.sd.common)}, e.sources)
	for j, t := range e.kernel {
		likelihoods[j] = factorLikelihood(logFactor(j), t.Weight*vec.Inner(outer, e.grams[j]), t.Weight*vec.Inner(gain, e.grams[j]), termCurvature)
		if t.View != kernel.Constant {
			common[t.Source] = common[t.Source].times(likelihoods[j].blurred(e.sd.term))
		}
	}
	for j, t := range e.kernel {
		centre, _ := common[t.Source].moments()
		prior := normal(centre, e.sd.term)
		if t.View == kernel.Constant {
			prior = normal(0, e.sd.constant)
		}
		mode, _ := prior.times(likelihoods[j]).moments()
		e.kernel[j].Weight *= math.Exp(e.stride(j, mode-logFactor(j)))
	}
}

// factorLikelihood returns the evidence as a density in the log of the factor on a part D
// of the covariance, for which used is αᵀ·D·α and expected is tr(gain·D).
func factorLikelihood(logFactor, used, expected, curvature float64) gaussian {
	used, expected = max(0, used), max(0, expected)
	tau := curvature * logMean(used, expected) / 2
	return gaussian{tau, tau*logFactor + (used-expected)/2}
}

// rescale takes a Newton step in the log of each column's relevance.
func (e *evidence) rescale(relevance []float64, alpha, outer, gain vec.Mat) {
	x, weight := e.points.Dense[kernel.Columns], 0.0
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
	firmness := 1 / (e.sd.column * e.sd.column)
	for j, now := range relevance {
		slope := now * slopes[j]
		curvature := columnCurvature * (weight*now*expected[j] + max(0, slope)) / 2
		relevance[j] *= math.Exp(e.stride(len(e.kernel)+j, (slope-firmness*math.Log(now))/(curvature+firmness)))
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
	product, forms := vec.Borrow(rows.Rows(), m.Cols()), make([]float64, rows.Rows())
	defer product.Release()
	vec.Mul(*product, rows, m)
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
