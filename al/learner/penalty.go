package learner

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/vec"
)

// Penalty sets the term ½·Σ λₖⱼ·θₖⱼ² that a linear learner adds to its mean loss,
// for class k and feature j. The zero value leaves it to the [Preset].
type Penalty struct {
	// Rule gives λ from the n labelled rows.
	Rule PenaltyRule
	// Strength replaces the constant in the rule's formula. Zero keeps it.
	// Without a Rule, a Strength or L1 makes the [Practical] preset use [PerLabel].
	Strength float64
	// L1 makes the term Σ λₖⱼ·|θₖⱼ|, which sets many coefficients to exactly 0.
	L1 bool
	// FreeIntercept leaves the constant feature unpenalised once every class has
	// a label. Before that, a free intercept would have no finite best value.
	FreeIntercept bool
}

// PenaltyRule is a formula for the penalty weights λ. Zero leaves it to the [Preset].
type PenaltyRule int

const (
	// PerLabel is λ = 0.5/n. In scikit-learn's terms Strength is 1/C, or 2/C
	// with two classes, where it fits one vector in place of two.
	PerLabel PenaltyRule = iota + 1
	// Spread is λₖⱼ = 2·σₖⱼ/√n, where σₖⱼ is the standard deviation of ±φⱼ over
	// the labelled rows, with + for class k. Where ±φⱼ does not vary, σₖⱼ is the
	// root mean square of φⱼ over the pool.
	Spread
	// RatioSpread is [Spread] with φ first multiplied by the learner's ratio: r
	// for [RBA] and 1/r for [Reweighted]. It is the paper's repair for a ratio
	// whose overall size is far from 1.
	RatioSpread
	// ByWidth is λₖⱼ = 1·√(d/20)·(2/K)^¾/(n·vⱼ) for K classes, of which ten at most
	// count, and min(1, 10/d)/n for the constant feature.
	//
	// Here vⱼ is 1, except that it is p·(1 − p) for a standardised column with two
	// values, one of them in a share p of the pool: such a column is penalised as if it
	// were left at 0 and 1. The width d is the sum of v over the features that vary, and
	// at least 1. So the more columns there are to fit noise with, the more it costs to
	// use them in place of the intercept.
	ByWidth
)

// The constants of [ByWidth], chosen on public tables.
const (
	slopeWidth     = 20
	interceptWidth = 10
	classPower     = 0.75
	mostClasses    = 10
)

func (r PenaltyRule) strength() float64 {
	switch r {
	case PerLabel:
		return 0.5
	case ByWidth:
		return 1
	}
	return 2
}

func (p Penalty) formula() string {
	return fmt.Sprintf("λ = %g%s", p.Strength, choiceName(p.Rule, "", "/n", "σ/√n", "σ(rφ)/√n", "√(d/20)(2/K)^¾/n"))
}

func (p Penalty) check() error {
	if p.Rule < PerLabel || p.Rule > ByWidth {
		return fmt.Errorf("there is no penalty Rule %d: use learner.ByWidth, learner.PerLabel, learner.Spread or learner.RatioSpread", p.Rule)
	}
	if !(p.Strength > 0 && p.Strength < math.Inf(1)) {
		return fmt.Errorf("the penalty's Strength is %g: it must be positive and finite, or 0 for the default", p.Strength)
	}
	return nil
}

// weights returns λ for a sample whose features are the columns of phi. Ratio is
// the learner's ratio at each labelled row, or nil.
func (p Penalty) weights(s Sample, f featureMap, phi vec.Mat, ratio []float64) vec.Mat {
	n := float64(len(s.Rows))
	lambda := vec.Wrap(slices.Repeat([]float64{p.Strength / n}, s.Classes*f.width()), s.Classes, f.width())
	switch p.Rule {
	case ByWidth:
		factors, width := f.flagFactors(s.Pool)
		slope := p.Strength * math.Sqrt(width/slopeWidth) * math.Pow(2/float64(min(s.Classes, mostClasses)), classPower)
		for k := range s.Classes {
			vec.Affine(lambda.Row(k), factors, slope/n, 0)
			lambda.Row(k)[0] = min(1, interceptWidth/width) / n
		}
	case Spread, RatioSpread:
		if p.Rule != RatioSpread || ratio == nil {
			ratio = slices.Repeat([]float64{1}, len(s.Rows))
		}
		featureSpreads(lambda, s, f, phi, ratio)
		for k := range s.Classes {
			floats.Scale(p.Strength/math.Sqrt(n), lambda.Row(k))
		}
	}
	if p.FreeIntercept && len(slices.Compact(slices.Sorted(slices.Values(s.Labels)))) == s.Classes {
		for k := range s.Classes {
			lambda.Row(k)[0] = 0
		}
	}
	return lambda
}

// featureSpreads stores the σ of [Spread] for the features times the ratio.
func featureSpreads(sigma vec.Mat, s Sample, f featureMap, phi vec.Mat, ratio []float64) {
	n, typical := float64(len(s.Rows)), stat.Mean(ratio, nil)
	signed, values := make([]float64, len(s.Rows)), make([]float64, len(s.Rows))
	for k := range s.Classes {
		for i, y := range s.Labels {
			if signed[i] = ratio[i]; y != k {
				signed[i] = -ratio[i]
			}
		}
		for j := range f.width() {
			vec.Times(values, signed, phi.Row(j))
			largest := floats.Norm(values, math.Inf(1))
			vec.Affine(values, values, 1, -floats.Sum(values)/n)
			if sigma.Row(k)[j] = math.Sqrt(vec.Dot(values, values) / n); sigma.At(k, j) <= 1e-9*largest {
				sigma.Row(k)[j] = typical * f.sizes(s.Pool)[j]
			}
		}
	}
}
