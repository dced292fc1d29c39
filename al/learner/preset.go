package learner

import (
	"cmp"
	"fmt"
	"math"

	"github.com/querist-al/querist/al/internal/name"
)

// Preset fills in every setting of [Logistic], [Reweighted] and [RBA] that is
// left at zero.
type Preset int

const (
	// Practical uses standardised inputs, linear features, the [ByWidth] penalty,
	// the class [Shares] as its base and a tempered, clipped density ratio. It suits
	// tables in any units.
	Practical Preset = iota
	// Paper follows Liu, Reyzin and Ziebart (AAAI 2015): raw inputs, quadratic
	// features, the [Spread] penalty, a [Uniform] base and a density ratio at full
	// strength. It depends on the units of the columns, and suits a few columns of
	// modest size.
	Paper
)

// String returns "practical" or "paper".
func (p Preset) String() string { return choiceName(p, "practical", "paper") }

// choiceName returns the name of one of a list of constants.
func choiceName[T ~int](v T, names ...string) string {
	if v < 0 || int(v) >= len(names) {
		return fmt.Sprintf("unknown %d", int(v))
	}
	return names[v]
}

// linearSettings is what the three linear learners have in common.
type linearSettings struct {
	preset   Preset
	inputs   Inputs
	features Features
	penalty  Penalty
	base     Base
}

// resolved returns the settings with the preset's choices in place of zeros.
func (s linearSettings) resolved() linearSettings {
	inputs, features, rule, base := Standardised, Linear, ByWidth, Shares
	if s.preset == Paper {
		inputs, features, rule, base = Raw, Quadratic, Spread, Uniform
	} else if s.penalty.Strength != 0 || s.penalty.L1 {
		rule = PerLabel
	}
	s.base = cmp.Or(s.base, base)
	s.inputs = cmp.Or(s.inputs, inputs)
	s.features = cmp.Or(s.features, features)
	s.penalty.Rule = cmp.Or(s.penalty.Rule, rule)
	s.penalty.Strength = cmp.Or(s.penalty.Strength, s.penalty.Rule.strength())
	return s
}

// check returns an error unless the resolved settings suit the pool.
func (s linearSettings) check(pool *Pool) error {
	columns := pool.Dim()
	switch {
	case s.preset != Practical && s.preset != Paper:
		return fmt.Errorf("there is no Preset %d: use learner.Practical or learner.Paper", s.preset)
	case s.inputs != Standardised && s.inputs != Raw:
		return fmt.Errorf("there are no Inputs %d: use learner.Standardised or learner.Raw", s.inputs)
	case s.features != Linear && s.features != Quadratic:
		return fmt.Errorf("there are no Features %d: use learner.Linear or learner.Quadratic", s.features)
	case s.base != Shares && s.base != Uniform:
		return fmt.Errorf("there is no Base %d: use learner.Shares or learner.Uniform", s.base)
	case s.features == Quadratic && columns > MaxQuadraticColumns:
		return fmt.Errorf("quadratic features take at most %d columns, and the pool has %d: set Features to learner.Linear, or drop columns",
			MaxQuadraticColumns, columns)
	}
	mean, sd := pool.Moments()
	for j := 0; s.inputs == Raw && j < columns; j++ {
		if math.Abs(mean[j]) > mostOffset*sd[j] {
			return fmt.Errorf("column %d lies near %.3g and varies by under a millionth of that, which a fit to raw inputs loses to rounding: "+
				"set Inputs to learner.Standardised, or subtract the column's mean", j, mean[j])
		}
	}
	return s.penalty.check()
}

// describe returns the learner's name with the settings that differ from the
// default, followed by the name of its ratio unless that is empty.
func (s linearSettings) describe(learner, ratio string) string {
	s, usual := s.resolved(), linearSettings{preset: s.preset, penalty: Penalty{L1: s.penalty.L1}}.resolved()
	return name.With(learner,
		name.If(s.preset != Practical, "%v", s.preset),
		name.If(s.inputs != usual.inputs, "%v", s.inputs),
		name.If(s.features != usual.features, "%v", s.features),
		name.If(s.penalty.Rule != usual.penalty.Rule || s.penalty.Strength != usual.penalty.Strength, "%s", s.penalty.formula()),
		name.If(s.penalty.L1, "ℓ1"),
		name.If(s.penalty.FreeIntercept, "free intercept"),
		name.If(s.base != usual.base, "%v base", s.base),
		ratio)
}
