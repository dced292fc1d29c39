package learner

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
)

// Ridge is linear regression for a numeric target. With z the inputs standardised
// over the pool, it predicts a + b·z for the a and b that minimise
//
//	Σᵢ (yᵢ − a − b·zᵢ)² + λ·‖b‖².
//
// Its intervals widen as a Bayesian linear model's do, and are scaled to hold 90% of
// the leave-one-out residuals. They trust the straight line however far a row lies.
type Ridge struct {
	NumbersOnly
	// Strength is λ. 0 means the one with the least leave-one-out error, among half
	// powers of ten from 0.001 to 1,000. A tiny one gives least squares.
	Strength float64
}

// String returns "Ridge", with the strength if it is given.
func (r Ridge) String() string {
	return name.With("Ridge", name.If(r.Strength != 0, "λ = %g", r.Strength))
}

// FitNumbers implements [Regressor].
func (r Ridge) FitNumbers(s Sample) (NumberModel, error) {
	if !(r.Strength >= 0 && r.Strength < math.Inf(1)) {
		return nil, fmt.Errorf("the ridge's Strength is %g: it must be positive and finite, or 0 for the default", r.Strength)
	}
	if err := s.CheckNumbers(); err != nil {
		return nil, err
	}
	s = s.sortedBy(s.Pool.Rank)
	features := newFeatureMap(s.Pool, linearSettings{inputs: Standardised})
	m := &ridgeModel{Features: features, Centre: make([]float64, features.width()), Slopes: make([]float64, features.width()), Axes: vec.New(0, features.width())}
	m.Mean, m.SD = response.Moments(s.Values)
	if m.Reach, m.Floor = response.Reach(nil), 1; len(s.Rows) < 2 {
		return m, nil
	}
	path, err := newRidgePath(features.of(s.Pool, s.Rows), response.Standardised(s.Values, m.Mean, m.SD))
	if err != nil {
		return nil, err
	}
	m.adopt(path, path.strengthOr(r.Strength))
	return m, nil
}

// ridgePath is ridge regression at every strength, from one singular value decomposition.
type ridgePath struct {
	centre      []float64 // of each feature
	left, right vec.Mat   // the singular vectors, with a row for each label and for each axis
	values      []float64 // the singular values
	y, along    []float64 // the centred labels, and their part along each left vector
}

// newRidgePath takes a column of features for each label.
func newRidgePath(phi vec.Mat, y []float64) (ridgePath, error) {
	p, centred := ridgePath{y: y}, vec.Clone(phi)
	for j := range centred.Rows() {
		p.centre = append(p.centre, stat.Mean(centred.Row(j), nil))
		floats.AddConst(-p.centre[j], centred.Row(j))
	}
	var svd mat.SVD
	if !svd.Factorize(centred.Dense().T(), mat.SVDThin) {
		return p, errors.New("the labelled rows have no singular value decomposition; look for values of an extreme size")
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	p.left, p.right, p.values = vec.Of(&u), vec.Clone(vec.Of(&v).T()), svd.Values(nil)
	p.along = make([]float64, len(p.values))
	vec.MulVec(p.along, p.left.T(), y)
	return p, nil
}

// heldOut returns each label's leave-one-out residual, and 1 less its leverage.
func (p ridgePath) heldOut(strength float64) (residuals, rests []float64) {
	for i, residual := range p.y {
		rest := 1 - 1/float64(len(p.y))
		for k, u := range p.left.Row(i) {
			kept := p.values[k] * p.values[k] / (p.values[k]*p.values[k] + strength)
			residual, rest = residual-kept*u*p.along[k], rest-kept*u*u
		}
		rest = max(rest, 1e-12)
		residuals, rests = append(residuals, residual/rest), append(rests, rest)
	}
	return residuals, rests
}

// strengthOr returns a given strength, or for 0 the one with the least leave-one-out
// error. Errors that differ by rounding alone go to the stronger.
func (p ridgePath) strengthOr(given float64) float64 {
	best, least := given, math.Inf(1)
	for power := 3.0; given == 0 && power >= -3; power -= 0.5 {
		if residuals, _ := p.heldOut(math.Pow(10, power)); vec.Dot(residuals, residuals) < least*(1-1e-6) {
			best, least = math.Pow(10, power), vec.Dot(residuals, residuals)
		}
	}
	return best
}

// ridgeModel is the model of [Ridge]. In units of the noise, a row's variance is
// Floor + Unseen·‖u‖² + Σₖ Gains[k]·(Axes[k]·u)², where u is its features less the Centre.
type ridgeModel struct {
	Features       featureMap
	Mean, SD       float64 // of the labels
	Centre, Slopes []float64

	Axes          vec.Mat
	Gains         []float64
	Floor, Unseen float64
	Reach         float64
}

func (m *ridgeModel) adopt(p ridgePath, strength float64) {
	m.Centre, m.Axes, m.Floor = p.centre, p.right, 1+1/float64(len(p.y))
	if len(p.values) < len(p.centre) { // some directions have no axis
		m.Unseen = 1 / strength
	}
	for k, s := range p.values {
		vec.Axpy(m.Slopes, p.along[k]*s/(s*s+strength), p.right.Row(k))
		m.Gains = append(m.Gains, 1/(s*s+strength)-m.Unseen)
	}
	residuals, rests := p.heldOut(strength)
	for i, rest := range rests {
		residuals[i] *= math.Sqrt(rest)
	}
	m.Reach = response.ScaledReach(residuals)
}

// Estimates implements [NumberModel].
func (m *ridgeModel) Estimates(x mat.Matrix) (*mat.Dense, error) {
	return eachBlock(x, m.Features.Columns, response.Parts, func(dst vec.Mat, block encoded.Rows) {
		u, variances := vec.Mat{}, dst.Row(Lower)
		m.Features.fill(&u, vec.Of(block.Dense), nil)
		for j, centre := range m.Centre {
			floats.AddConst(-centre, u.Row(j))
		}
		vec.MulVec(dst.Row(Mean), u.T(), m.Slopes)
		clear(variances)
		vec.AddColumnDots(variances, u, u)
		vec.Affine(variances, variances, m.Unseen, m.Floor)
		along := vec.Product(m.Axes, u)
		for k, gain := range m.Gains {
			vec.Times(along.Row(k), along.Row(k), along.Row(k))
			vec.Axpy(variances, gain, along.Row(k))
		}
		response.Spread(dst, m.Reach, m.Mean, m.SD)
	})
}
