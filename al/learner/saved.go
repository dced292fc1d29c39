package learner

import (
	"bytes"
	"encoding/gob"
	"slices"

	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/forest"
	"github.com/querist-al/querist/al/internal/gp"
	"github.com/querist-al/querist/al/internal/logit"
	"github.com/querist-al/querist/al/internal/vec"
)

// A model file names its model's type. These names, and the fields below, are
// part of its format.
func init() {
	gob.RegisterName("querist.GPModel", new(gpModel))
	gob.RegisterName("querist.LinearModel", new(LinearModel))
	gob.RegisterName(ratioModelName, new(RatioModel))
	gob.RegisterName("querist.ForestModel", new(forestModel))
	gob.RegisterName("querist.GPNumberModel", new(gpNumberModel))
	gob.RegisterName("querist.ForestNumberModel", new(forestNumberModel))
	gob.RegisterName("querist.RidgeModel", new(ridgeModel))
	gob.RegisterName(robustModelName, new(robustModel))
}

const ratioModelName, robustModelName = "querist.RatioModel", "querist.RobustModel"

// unmarshalUnnested is codec.Unmarshal for a model that has a field of interface type. Gob
// decodes such a field before it checks its type, and so would follow one model
// within another until the stack overflowed.
func unmarshalUnnested(data []byte, registeredName string, saved codec.Decoded) error {
	if bytes.Contains(data, []byte(registeredName)) {
		return codec.ErrShape
	}
	return codec.Unmarshal(data, saved)
}

// MarshalBinary returns the classifier, without the covariances that only choosing rows needs.
func (m *gpModel) MarshalBinary() ([]byte, error) {
	return codec.Marshal(m.classifier())
}

// UnmarshalBinary restores what Logits needs.
func (m *gpModel) UnmarshalBinary(data []byte) error {
	c := new(gp.Classifier)
	m.classifier = func() *gp.Classifier { return c }
	return codec.Unmarshal(data, c)
}

type savedLinear struct {
	Features featureMap
	Theta    vec.Mat
	Base     []float64
}

// valid reports whether a decoded map makes so many features.
func (f featureMap) valid(width int) bool {
	scaled := len(f.Mean) == f.Columns && len(f.SD) == f.Columns
	return f.Columns > 0 && f.Columns < width && width == f.width() && (scaled || f.Mean == nil && f.SD == nil)
}

func (s *savedLinear) Valid() bool {
	return s.Features.valid(s.Theta.Cols()) && codec.ValidClasses(s.Theta.Rows()) &&
		(s.Base == nil || len(s.Base) == s.Theta.Rows() && slices.Min(s.Base) > 0 && slices.Max(s.Base) <= 1)
}

// MarshalBinary returns θ, π and the scaling of the inputs, which is all that predictions need.
func (m *LinearModel) MarshalBinary() ([]byte, error) {
	return codec.Marshal(savedLinear{m.features, m.solution.Theta, m.base})
}

// UnmarshalBinary is the inverse of [LinearModel.MarshalBinary].
func (m *LinearModel) UnmarshalBinary(data []byte) error {
	var s savedLinear
	err := codec.Unmarshal(data, &s)
	*m = LinearModel{quick: m.blockLogits, features: s.Features, base: s.Base, solution: logit.Solution{Theta: s.Theta}}
	return err
}

type savedRatio struct {
	Linear *LinearModel
	Scale  density.Ratio // nil if the ratio only weighted the labels
}

func (s *savedRatio) Valid() bool { return s.Linear != nil }

// MarshalBinary returns what predictions need: the linear model and, for [RBA],
// the ratio. It is an error if that is a [density.Func].
func (m *RatioModel) MarshalBinary() ([]byte, error) {
	s := savedRatio{Linear: m.LinearModel}
	if m.robust {
		s.Scale = m.Ratio()
	}
	return codec.Marshal(s)
}

// UnmarshalBinary is the inverse of [RatioModel.MarshalBinary]. The model knows
// no pool, so it predicts but serves no strategy.
func (m *RatioModel) UnmarshalBinary(data []byte) error {
	var s savedRatio
	err := unmarshalUnnested(data, ratioModelName, &s)
	*m = RatioModel{LinearModel: s.Linear, quick: m.blockLogits, ratio: tabulatedRatio{Ratio: s.Scale}, robust: s.Scale != nil}
	return err
}

// Valid implements codec.Decoded.
func (m *forestModel) Valid() bool {
	return m.Columns > 0 && codec.ValidClasses(m.Classes) && m.Trees.Restore(m.Columns, m.Classes)
}

// MarshalBinary returns the regressor.
func (m *gpNumberModel) MarshalBinary() ([]byte, error) { return codec.Marshal(m.regressor()) }

// UnmarshalBinary restores what Estimates needs.
func (m *gpNumberModel) UnmarshalBinary(data []byte) error {
	r := new(gp.Regressor)
	m.regressor = func() *gp.Regressor { return r }
	return codec.Unmarshal(data, r)
}

// Valid implements codec.Decoded.
func (m *forestNumberModel) Valid() bool {
	return m.Columns > 0 && m.Trees.Restore(m.Columns, forest.Moments)
}

// Valid implements codec.Decoded.
func (m *ridgeModel) Valid() bool {
	return m.Features.valid(len(m.Slopes)) && len(m.Centre) == len(m.Slopes) && m.Axes.Is(len(m.Gains), len(m.Slopes))
}

type savedRobust robustModel

func (s *savedRobust) Valid() bool { return s.Features.valid(s.Slopes.Cols()) && s.Slopes.Rows() == 1 }

// MarshalBinary returns the model's fields. It is an error if the ratio is a [density.Func].
func (m *robustModel) MarshalBinary() ([]byte, error) { return codec.Marshal((*savedRobust)(m)) }

// UnmarshalBinary is the inverse of MarshalBinary.
func (m *robustModel) UnmarshalBinary(data []byte) error {
	return unmarshalUnnested(data, robustModelName, (*savedRobust)(m))
}
