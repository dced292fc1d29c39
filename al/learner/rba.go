package learner

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/logit"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// RBA is robust bias-aware prediction (Liu, Reyzin and Ziebart, AAAI 2015). With
// r(x) the density of labelled rows over that of the pool, it predicts the
// softmax of ln πₖ + r(x)·θₖ·φ(x), which fades to the [Base] π where labels are
// scarce. θ minimises
//
//	J = (1/n)·Σᵢ −ln P(yᵢ|xᵢ)/r(xᵢ) + ½·Σₖⱼ λₖⱼ·θₖⱼ²
//
// over the n labelled rows. Where r is 1 throughout, it is [Logistic]. For a
// numeric target, see [RBA.FitNumbers].
type RBA struct {
	Preset   Preset
	Inputs   Inputs
	Features Features
	Penalty  Penalty
	Base     Base
	// Ratio estimates r, with the labelled rows as source and the pool as target.
	// Nil is the preset's [density.Coverage]; give another to change its bandwidth,
	// projection, power or clip. Any other estimator is fitted anew for each sample.
	Ratio density.Estimator
}

// Reweighted is logistic regression with importance weights (Shimodaira, 2000).
// It predicts as [Logistic] does, but the loss of labelled row i counts 1/r(xᵢ)
// times, up to a million. Its fields and r are those of [RBA].
type Reweighted struct {
	Preset   Preset
	Inputs   Inputs
	Features Features
	Penalty  Penalty
	Base     Base
	Ratio    density.Estimator
}

const (
	leastScale = 1e-300 // keeps the sign and order of logits where r underflows
	mostWeight = 1e6
)

// String returns "RBA" and any settings that differ from the default.
func (l RBA) String() string { return l.describe("RBA") }

// String returns "Reweighted" and any settings that differ from the default.
func (l Reweighted) String() string { return RBA(l).describe("Reweighted") }

// Fit implements [Learner]. The model is a [*RatioModel].
func (l RBA) Fit(s Sample) (Model, error) { return l.fit(s, true) }

// Fit implements [Learner]. The model is a [*RatioModel].
func (l Reweighted) Fit(s Sample) (Model, error) { return RBA(l).fit(s, false) }

func (l RBA) settings() linearSettings {
	return linearSettings{l.Preset, l.Inputs, l.Features, l.Penalty, l.Base}
}

func (l RBA) describe(learner string) string {
	return l.settings().describe(learner, name.If(l.Ratio != nil, "%s", name.Of(l.Ratio)))
}

func (l RBA) fit(s Sample, robust bool) (Model, error) {
	settings, s, err := l.settings().prepare(s)
	if err != nil {
		return nil, err
	}
	m := &RatioModel{robust: robust}
	m.quick = m.blockLogits
	if m.ratio, err = l.estimateRatio(s); err != nil {
		return nil, err
	}
	r := make([]float64, len(s.Rows))
	m.scales(r, s.Rows)
	if robust {
		m.LinearModel, err = settings.fit(s, r, nil)
	} else {
		for i := range r {
			r[i] = min(1/r[i], mostWeight)
		}
		m.LinearModel, err = settings.fit(s, nil, r)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// poolRatio is a ratio that is quick to evaluate on the pool's own rows.
type poolRatio interface {
	density.Ratio
	Rows(dst []float64, rows []int)
	LogDensity(row int) float64
}

func (l RBA) estimateRatio(s Sample) (poolRatio, error) {
	estimator := l.Ratio
	if estimator == nil && l.Preset == Paper {
		estimator = density.PaperCoverage(s.Pool.Dim())
	} else if estimator == nil {
		estimator = density.Coverage{}
	}
	if coverage, ok := estimator.(density.Coverage); ok || len(s.Rows) == 0 { // with no labels its ratio is 1
		type key density.Coverage
		tracker, err := pooled.Derive(s.Pool, key(coverage), func() (*density.Tracker, error) { return coverage.Track(s.Pool.Matrix()) })
		if err != nil {
			return nil, err
		}
		return tracker.Ratio(s.Rows)
	}
	ratio, err := estimator.FitRatio(s.Pool.Gather(s.Rows), s.Pool.Matrix())
	if err != nil {
		return nil, fmt.Errorf("estimating the density ratio with %s: %w", name.Of(estimator), err)
	}
	values, err := checkedRatios(ratio, s.Pool.Matrix())
	return tabulatedRatio{ratio, values}, err
}

// checkedRatios holds a ratio, which may be a user's, to its contract.
func checkedRatios(ratio density.Ratio, x mat.Matrix) ([]float64, error) {
	if ratio == nil {
		return nil, errors.New("the density ratio estimator returned neither a ratio nor an error")
	}
	values, err := ratio.SourceOverTarget(x)
	if err != nil {
		return nil, err
	}
	if n, _ := x.Dims(); len(values) != n {
		return nil, fmt.Errorf("the density ratio gave %d values for %d rows", len(values), n)
	}
	for i, r := range values {
		if !(r >= 0 && r < math.Inf(1)) {
			return nil, fmt.Errorf("the density ratio is %g at row %d: it must be finite and not negative", r, i)
		}
	}
	return values, nil
}

// tabulatedRatio is any ratio with its value at each row of the pool.
type tabulatedRatio struct {
	density.Ratio
	values []float64
}

func (t tabulatedRatio) Rows(dst []float64, rows []int) {
	for i, row := range rows {
		dst[i] = t.values[row]
	}
}

func (t tabulatedRatio) LogDensity(row int) float64 { return math.Log(max(t.values[row], leastScale)) }

// RatioModel is the model of [RBA] and [Reweighted]: a [LinearModel] together
// with the density ratio r that it was fitted with.
type RatioModel struct {
	*LinearModel
	quick
	ratio  poolRatio
	robust bool
}

// Ratio returns r, whose source is the labelled rows and whose target is the
// pool. For a [density.Coverage] it is a [*density.PoolRatio].
func (m *RatioModel) Ratio() density.Ratio { return untabulated(m.ratio) }

func untabulated(ratio poolRatio) density.Ratio {
	if t, ok := ratio.(tabulatedRatio); ok {
		return t.Ratio
	}
	return ratio
}

// LabelDensity implements [DensityModel]. It is the log density of the labelled
// rows for a [density.Coverage], and ln r for any other estimator.
func (m *RatioModel) LabelDensity(row int) float64 { return m.ratio.LogDensity(row) }

// scales stores r at the given rows of the pool. Adding the floor changes no
// ratio that is not next to it.
func (m *RatioModel) scales(dst []float64, rows []int) {
	m.ratio.Rows(dst, rows)
	vec.Affine(dst, dst, 1, leastScale)
}

func (m *RatioModel) blockLogits(dst vec.Mat, p pooled.Pool, rows []int) error {
	if !m.robust {
		return m.LinearModel.blockLogits(dst, p, rows)
	}
	m.features.scores(dst, m.solution.Theta, vec.Of(p.Matrix()), rows)
	ratios := vec.Borrow(1, len(rows))
	defer ratios.Release()
	m.scales(ratios.Row(0), rows)
	for class := range dst.Rows() {
		vec.Times(dst.Row(class), dst.Row(class), ratios.Row(0))
	}
	logit.AddBase(dst, m.base)
	return nil
}

// Logits implements [Model]. For [RBA] they are ln πₖ + r(x)·θₖ·φ(x), with r at least
// 1e-300 so that under a [Uniform] base the likeliest class is never lost. For
// [Reweighted] they are those of the [LinearModel].
func (m *RatioModel) Logits(x mat.Matrix) (*mat.Dense, error) {
	if !m.robust {
		return m.LinearModel.Logits(x)
	}
	logits, err := m.logits(x, nil)
	if err != nil || logits.IsEmpty() {
		return logits, err
	}
	ratios, err := checkedRatios(m.ratio, x)
	if err != nil {
		return nil, err
	}
	logBase := make([]float64, m.solution.Theta.Rows())
	logit.AddBase(vec.Wrap(logBase, len(logBase), 1), m.base)
	for i, r := range ratios {
		floats.AddScaledTo(logits.RawRowView(i), logBase, r+leastScale, logits.RawRowView(i))
	}
	return logits, nil
}
