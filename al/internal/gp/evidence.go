package gp

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	// weightPrior is the firmness of a term's given weight: twice the shape of
	// the gamma prior on it.
	weightPrior = 0.25
	// A column is relevant with prior probability relevantColumns/d, and then
	// its slope has variance slab, in units of its standard deviation.
	relevantColumns  = 0.3
	slab             = 6
	relevanceDamping = 0.6
	maxRelevant      = 16
)

// relevance makes the view Relevant by scaling some of the view Columns.
type relevance struct {
	Columns []int
	Scales  []float64
}

func (r relevance) addTo(p geometry.Points) geometry.Points {
	p[kernel.Relevant] = vec.New(len(r.Columns), p.Len())
	for at, j := range r.Columns {
		vec.Affine(p[kernel.Relevant].Row(at), p[kernel.Columns].Row(j), r.Scales[at], 0)
	}
	return p
}

// evidence adapts a kernel to the labelled points, by raising the marginal
// likelihood that expectation propagation approximates.
type evidence struct {
	prior     kernel.Sum
	fixed     bool
	points    geometry.Points
	variances []float64 // of the view Columns over the pool
	weights   []float64 // of the terms now
	grams     []vec.Mat // of the terms with weight 1, except in the view Relevant
	extra     []float64 // each column's expected slope variance
	relevant  relevance
}

func newEvidence(prior kernel.Sum, labelled geometry.Points, variances []float64, fixed bool) *evidence {
	e := &evidence{
		prior: prior, fixed: fixed, points: labelled, variances: variances,
		weights: make([]float64, len(prior)), grams: make([]vec.Mat, len(prior)), extra: make([]float64, len(variances)),
	}
	for j, t := range prior {
		if t.View != kernel.Relevant {
			e.weights[j], t.Weight = t.Weight, 1
			e.grams[j] = geometry.Gram(kernel.Sum{t}, labelled, labelled)
		}
	}
	return e
}

// kernel returns the terms with their present weights.
func (e *evidence) kernel() kernel.Sum {
	k := slices.Clone(e.prior)
	for j, w := range e.weights {
		k[j].Weight = w
	}
	return k
}

// gram returns the present kernel on the labelled points.
func (e *evidence) gram() vec.Mat {
	changing := slices.DeleteFunc(e.kernel(), func(t kernel.Term) bool { return t.View != kernel.Relevant })
	gram := geometry.Gram(changing, e.points, e.points)
	for j, t := range e.prior {
		if t.View != kernel.Relevant {
			vec.Add(gram, e.weights[j], e.grams[j])
		}
	}
	return gram
}

// update takes one step. The slope of the log evidence along a change D in the
// kernel is ½·Σ (αᵀ·D·α − tr(gain·D)), summed over the functions.
func (e *evidence) update(fit belief) {
	gain := vec.Clone(fit.gains[0])
	for _, g := range fit.gains[1:] {
		vec.Add(gain, 1, g)
	}
	if !e.fixed {
		e.reweigh(vec.Product(fit.alpha.T(), fit.alpha), gain)
	}
	if slices.ContainsFunc(e.prior, func(t kernel.Term) bool { return t.View == kernel.Relevant }) {
		e.selectColumns(fit.alpha, gain)
	}
}

// reweigh takes MacKay's fixed-point step for each weight.
func (e *evidence) reweigh(outer, gain vec.Mat) {
	for j, t := range e.prior {
		if w := e.weights[j]; t.View != kernel.Relevant {
			used, expected := w*vec.Inner(outer, e.grams[j]), w*vec.Inner(gain, e.grams[j])
			e.weights[j] *= (used + weightPrior) / (expected + weightPrior*w/t.Weight)
		}
	}
}

// selectColumns weighs, for each column, the evidence that it has a large slope
// of its own, and makes the view Relevant of the likeliest.
func (e *evidence) selectColumns(alpha, gain vec.Mat) {
	x, functions := e.points[kernel.Columns], float64(alpha.Rows())
	gained, slopes := vec.Product(x, gain), vec.Product(x, alpha.T())
	prior := min(0.5, relevantColumns/float64(x.Rows()))
	best := top.New(maxRelevant)
	for j, variance := range e.variances {
		if variance < 1e-12 {
			continue
		}
		// Tipping and Faul's sparsity and quality, without the column's own part.
		sparsity := vec.Dot(gained.Row(j), x.Row(j)) / variance / functions
		own := max(0.02, 1-e.extra[j]*sparsity)
		sparsity /= own
		quality := vec.Dot(slopes.Row(j), slopes.Row(j)) / variance / (own * own)
		logFactor := (slab*quality/(1+slab*sparsity) - functions*math.Log1p(slab*sparsity)) / 2
		e.extra[j] += relevanceDamping * (slab/(1+(1-prior)/prior*math.Exp(-logFactor)) - e.extra[j])
		best.Offer(top.Entry{Score: e.extra[j], Rank: uint64(j), Row: j})
	}
	e.relevant = relevance{Columns: best.Rows()}
	total := 1e-9
	for _, j := range e.relevant.Columns {
		total += e.extra[j]
	}
	for _, j := range e.relevant.Columns {
		e.relevant.Scales = append(e.relevant.Scales, math.Sqrt(e.extra[j]/total/e.variances[j]))
	}
	e.points = e.relevant.addTo(e.points)
	for j, t := range e.prior {
		if t.View == kernel.Relevant {
			e.weights[j] = t.Weight * total
		}
	}
}
