package learner

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
)

// FitNumbers implements [Regressor], as robust covariate shift regression (Chen, Monfort,
// Liu and Ziebart, 2016). With y standardised by a normal base, it predicts the
// density N(0, 1)·exp(r(x)·(y·b·φ(x) − a·y²/2)), normalised. That is normal, with
//
//	precision 1 + a·r(x)  and  mean r(x)·b·φ(x)/(1 + a·r(x)),
//
// so it fades to the base where labels are scarce. The a > 0 and b minimise
//
//	J = Σᵢ −ln P(yᵢ|xᵢ)/r(xᵢ) + λ·‖b‖²/(2a),
//
// where the intercept goes unpenalised. λ is the Penalty's Strength, or else the one
// that [Ridge] would choose; the rest of the Penalty is not read. The [Shares] base has
// the labels' mean and twice their deviation, since values move where inputs do. The [Uniform]
// base is the paper's, and spans their range with two deviations either way. Under the
// [Practical] preset, a nil Ratio is a [density.Classifier], which can fall to 0, and is 1
// where it finds no shift.
//
// The adversary chooses the P(y|x) nearest to the base over the target's rows, among those that
// match the labels' means of y·φ(x) and y² over the source's. The multipliers are b and −a/2, and J
// is the dual. This derivation has not been checked against the paper's text, but a test solves
// the adversary's problem on a grid, with no normal form assumed.
func (l RBA) FitNumbers(s Sample) (NumberModel, error) {
	if err := s.CheckNumbers(); err != nil {
		return nil, err
	}
	settings := l.settings().resolved()
	if err := settings.check(s.Pool); err != nil {
		return nil, err
	}
	s = s.inRowOrder()
	if l.Ratio == nil && l.Preset == Practical {
		l.Ratio = density.Classifier{}
	}
	ratio, err := l.estimateRatio(s)
	if err != nil {
		return nil, err
	}
	m := &robustModel{Features: newFeatureMap(s.Pool, settings), Ratio: untabulated(ratio)}
	m.Slopes = vec.New(1, m.Features.width())
	if m.Mean, m.SD = response.Moments(s.Values); len(s.Rows) < 2 {
		return m, nil
	}
	game := robustGame{phi: m.Features.of(s.Pool, s.Rows), ratios: make([]float64, len(s.Rows))}
	path, err := newRidgePath(game.phi, response.Standardised(s.Values, m.Mean, m.SD))
	if err != nil {
		return nil, err
	}
	if low, high := slices.Min(s.Values), slices.Max(s.Values); settings.base == Uniform && low < high {
		m.Mean, m.SD = (low+high)/2, (high-low)/4
	} else {
		m.SD *= 2
	}
	game.y, game.strength = response.Standardised(s.Values, m.Mean, m.SD), path.strengthOr(l.Penalty.Strength)
	ratio.Rows(game.ratios, s.Rows)
	floats.AddConst(1/mostWeight, game.ratios)
	m.Precision, err = game.solve(m.Slopes.Row(0))
	return m, err
}

// robustGame is the J of [RBA.FitNumbers].
type robustGame struct {
	phi       vec.Mat // a column for each label
	y, ratios []float64
	strength  float64
}

// solve returns a, and stores b. J is convex, so its slope in a rises once b is at
// its best, and bisection finds where it is 0.
func (g robustGame) solve(b []float64) (a float64, err error) {
	low, high := -14.0, 20.0 // of ln a
	for range 32 {
		a = math.Exp((low + high) / 2)
		if !g.bestSlopes(b, a) {
			return 0, errors.New("the labelled rows are too ill-conditioned for RBA: raise the Penalty's Strength, or set Inputs to learner.Standardised")
		}
		if g.slope(a, b) < 0 {
			low = math.Log(a)
		} else {
			high = math.Log(a)
		}
	}
	return a, nil
}

// bestSlopes stores the b that solves (Σ φ·φᵀ·r/(1 + a·r) + λ/a)·b = Σ y·φ, and reports success.
func (g robustGame) bestSlopes(b []float64, a float64) bool {
	weighted, weights := vec.New(g.phi.Rows(), g.phi.Cols()), make([]float64, len(g.y))
	for i, r := range g.ratios {
		weights[i] = r / (1 + a*r)
	}
	for j := range b {
		vec.Times(weighted.Row(j), g.phi.Row(j), weights)
	}
	system := vec.Product(weighted, g.phi.T())
	for j := 1; j < len(b); j++ {
		system.Row(j)[j] += g.strength / a
	}
	if !vec.Cholesky(system) {
		return false
	}
	vec.MulVec(b, g.phi, g.y)
	vec.SolveVec(system, b)
	return true
}

// slope returns 2·∂J/∂a: the labels' sum of squares less the predicted one, and less the penalty's part.
func (g robustGame) slope(a float64, b []float64) float64 {
	scores, slope := make([]float64, len(g.y)), -g.strength*vec.Dot(b[1:], b[1:])/(a*a)
	vec.MulVec(scores, g.phi.T(), b)
	for i, y := range g.y {
		mean, variance := robustMoments(a, scores[i], g.ratios[i])
		slope += (y-mean)*(y+mean) - variance
	}
	return slope
}

// robustMoments returns those of the prediction where b·φ is score.
func robustMoments(a, score, ratio float64) (mean, variance float64) {
	variance = 1 / (1 + a*ratio)
	return ratio * score * variance, variance
}

// robustModel is the model of [RBA] for numbers.
type robustModel struct {
	Features  featureMap
	Mean, SD  float64 // of the base
	Precision float64 // a
	Slopes    vec.Mat // b, in one row
	Ratio     density.Ratio
}

// Estimates implements [NumberModel].
func (m *robustModel) Estimates(x mat.Matrix) (*mat.Dense, error) {
	scores, err := eachBlock(x, m.Features.Columns, 1, func(dst vec.Mat, block encoded.Rows) { m.Features.scores(dst, m.Slopes, vec.Of(block.Dense), nil) })
	if err != nil || scores.IsEmpty() {
		return scores, err
	}
	ratios, err := checkedRatios(m.Ratio, x)
	if err != nil {
		return nil, err
	}
	block := vec.New(response.Parts, len(ratios))
	for i, r := range ratios {
		block.Row(Mean)[i], block.Row(Lower)[i] = robustMoments(m.Precision, scores.At(i, 0), r)
	}
	response.Spread(block, response.Z, m.Mean, m.SD)
	return vec.Clone(block.T()).Dense(), nil
}
