package loop

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// Numbers is a model of a numeric target, wherever a [learner.Model] goes.
type Numbers struct{ learner.NumberModel }

// Logits implements [learner.Model], with an error.
func (Numbers) Logits(mat.Matrix) (*mat.Dense, error) {
	return nil, errors.New("the model predicts numbers, and so has no logits; it is a learner.NumberModel, with Estimates")
}

// Outputs returns a model's probabilities or estimates for the rows of x, having checked them.
func Outputs(model learner.Model, x mat.Matrix) (*mat.Dense, error) {
	if numbers, ok := model.(Numbers); ok {
		return learner.Estimates(numbers.NumberModel, x)
	}
	return learner.Proba(model, x)
}

// Fit returns the query's model, for either kind of label.
func Fit(q *strategy.Query) (learner.Model, error) {
	if !q.Numeric {
		return q.Model()
	}
	model, err := q.NumberModel()
	if model == nil {
		return nil, err
	}
	return Numbers{model}, err
}

// Seeks returns 1 if the method searches for the largest numbers, −1 for the smallest, and otherwise 0.
func (m Method) Seeks() float64 {
	if s, ok := m.Strategy.(strategy.Seeker); ok {
		return s.Direction()
	}
	return 0
}
