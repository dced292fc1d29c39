package learner

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/logit"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// Logistic is multinomial logistic regression. It predicts the softmax over the
// classes k of ln πₖ + θₖ·φ(x), with the π of its [Base] and the θ that minimises
//
//	J = (1/n)·Σᵢ −ln P(yᵢ|xᵢ) + ½·Σₖⱼ λₖⱼ·θₖⱼ²
//
// over the n labelled rows. There is no reference class. The minimum is unique
// even when only one class has been seen, and with no labels θ is 0.
//
// Newton's method fits small or badly scaled problems, and L-BFGS larger ones. For scikit-learn's
// default, use Penalty{Strength: 1, FreeIntercept: true}, with Strength 2 for two classes.
type Logistic struct {
	Preset   Preset
	Inputs   Inputs
	Features Features
	Penalty  Penalty
	Base     Base
}

func (l Logistic) settings() linearSettings {
	return linearSettings{l.Preset, l.Inputs, l.Features, l.Penalty, l.Base}
}

// String returns "Logistic" and any settings that differ from the default.
func (l Logistic) String() string { return l.settings().describe("Logistic", "") }

// Fit implements [Learner]. The model is a [*LinearModel].
func (l Logistic) Fit(s Sample) (Model, error) {
	settings, s, err := l.settings().prepare(s)
	if err != nil {
		return nil, err
	}
	m, err := settings.fit(s, nil, nil)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// prepare resolves and checks the settings, and puts the sample in row order so
// that not even rounding depends on the order in which the labels came.
func (s linearSettings) prepare(sample Sample) (linearSettings, Sample, error) {
	if !sample.Numeric && len(sample.Labels) == len(sample.Rows) { // first, which spares Check a sort of its own
		sample = sample.inRowOrder()
	}
	if err := sample.Check(); err != nil {
		return s, sample, err
	}
	s = s.resolved()
	return s, sample, s.check(sample.Pool)
}

// fit minimises J with the score scale a and the weight c of each labelled row,
// of which at most one is not nil.
func (s linearSettings) fit(sample Sample, scale, weight []float64) (*LinearModel, error) {
	m := &LinearModel{features: newFeatureMap(sample.Pool, s), base: s.base.of(sample)}
	m.quick = m.blockLogits
	if len(sample.Rows) == 0 {
		m.lambda = vec.New(sample.Classes, m.features.width())
		m.solution = logit.Solution{Theta: m.lambda, Converged: true}
		return m, nil
	}
	phi := vec.Borrow(0, 0)
	defer phi.Release()
	m.features.fill(phi, vec.Of(sample.Pool.Matrix()), sample.Rows)
	ratio := scale
	if weight != nil {
		ratio = weight
	}
	m.lambda = s.penalty.weights(sample, m.features, *phi, ratio)
	problem := logit.Problem{Features: *phi, Labels: sample.Labels, Lambda: m.lambda, Base: m.base, Scale: scale, Weight: weight, L1: s.penalty.L1}
	var err error
	if m.solution, err = problem.Solve(); err == nil && !(m.solution.Shortfall <= mostShortfall) {
		advice := "raise the Penalty's Strength"
		if s.inputs == Raw {
			advice = "set Inputs to learner.Standardised, or bring the columns to a size near 1"
		}
		err = fmt.Errorf("the fit to %d labels stopped short of its minimum, so its predictions cannot be trusted: %s", len(sample.Rows), advice)
	}
	return m, err
}

// mostShortfall is how far above the minimum of J a usable fit may stop, in nats.
const mostShortfall = 1e-3

// LinearModel is the model of [Logistic]. Its logits are ln πₖ + θₖ·φ(x).
type LinearModel struct {
	quick
	features featureMap
	base     []float64 // nil if it is uniform, and then left out of the logits
	lambda   vec.Mat
	solution logit.Solution
}

type quick = pooled.Logits

// Theta returns a copy of θ, with a row for each class and a column for each
// feature in the order that [Features] gives.
func (m *LinearModel) Theta() *mat.Dense { return mat.DenseCopyOf(m.solution.Theta.Dense()) }

// Base returns a copy of π, with a share for each class.
func (m *LinearModel) Base() []float64 {
	if classes := m.solution.Theta.Rows(); m.base == nil {
		return slices.Repeat([]float64{1 / float64(classes)}, classes)
	}
	return slices.Clone(m.base)
}

// Lambda returns a copy of the penalty weights, laid out like θ. With no labels they are 0.
func (m *LinearModel) Lambda() *mat.Dense { return mat.DenseCopyOf(m.lambda.Dense()) }

// Objective returns the minimum of J, in nats, with the penalty included.
func (m *LinearModel) Objective() float64 { return m.solution.Objective }

// Converged is false if rounding or a limit of steps stopped the solver first. J is
// then still within 0.001 nats of its minimum, or Fit would have returned an error.
func (m *LinearModel) Converged() bool { return m.solution.Converged }

func (m *LinearModel) blockLogits(dst vec.Mat, p pooled.Pool, rows []int) error {
	m.features.scores(dst, m.solution.Theta, vec.Of(p.Matrix()), rows)
	logit.AddBase(dst, m.base)
	return nil
}

// Features returns φ, with a row for each row of x.
func (m *LinearModel) Features(x mat.Matrix) (*mat.Dense, error) {
	return eachBlock(x, m.features.Columns, m.features.width(), func(dst vec.Mat, block encoded.Rows) { m.features.fill(&dst, vec.Of(block.Dense), nil) })
}

// Logits implements [Model].
func (m *LinearModel) Logits(x mat.Matrix) (*mat.Dense, error) { return m.logits(x, m.base) }

// logits returns θₖ·φ(x), plus the log of a base that is not nil.
func (m *LinearModel) logits(x mat.Matrix, base []float64) (*mat.Dense, error) {
	theta := m.solution.Theta
	return eachBlock(x, m.features.Columns, theta.Rows(), func(dst vec.Mat, block encoded.Rows) {
		m.features.scores(dst, theta, vec.Of(block.Dense), nil)
		logit.AddBase(dst, base)
	})
}
