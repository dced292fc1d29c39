package learner

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/vec"
)

// Regressor is a learner that can predict numbers, as [GP], [Forest], [Ridge] and
// [RBA] can. One that cannot also predict classes embeds [NumbersOnly].
type Regressor interface {
	Learner
	// FitNumbers is like Fit for a sample that is Numeric.
	FitNumbers(s Sample) (NumberModel, error)
}

// NumberModel is like [Model] for a numeric target.
type NumberModel interface {
	// Estimates returns one row for each row of x, with the columns [Mean], [Lower]
	// and [Upper]. It must not modify x.
	Estimates(x mat.Matrix) (*mat.Dense, error)
}

// The columns of a [NumberModel]'s estimates: the expected value, and the ends of an
// interval around it that should hold 90% of the true values.
const (
	Mean  = response.Mean
	Lower = response.Lower
	Upper = response.Upper
)

// LatentNumberModel is like [LatentModel] for a numeric target. Its one function,
// plus the Noise, is the label on a scale that rises with the label's own.
type LatentNumberModel interface {
	NumberModel
	Posterior(pool *Pool, rows []int) Posterior
}

// NumbersOnly is embedded in a [Regressor] that has no use for classes.
type NumbersOnly struct{}

// Fit implements [Learner], with an error.
func (NumbersOnly) Fit(Sample) (Model, error) {
	return nil, errors.New("the learner predicts numbers, and these labels are classes; name a column of numbers with data.Target, or use a learner such as learner.GP")
}

// CheckNumbers is like [Sample.Check] for a sample that should be Numeric.
func (s Sample) CheckNumbers() error {
	if !s.Numeric {
		return errors.New("the sample is not Numeric: fit its classes with Fit")
	}
	if err := s.checkRows(len(s.Values)); err != nil {
		return err
	}
	for i, v := range s.Values {
		if !vec.Finite(v * v) {
			return fmt.Errorf("row %d has the label %g, which no model can use", s.Rows[i], v)
		}
	}
	return nil
}

// Estimates returns the model's estimates for the rows of x. It is an error if they
// have the wrong shape, are not finite, or have a mean outside its interval.
func Estimates(m NumberModel, x mat.Matrix) (*mat.Dense, error) {
	if m == nil || x == nil {
		return nil, errors.New("estimates need a fitted model and a matrix of rows, but one of them is nil")
	}
	estimates, err := m.Estimates(x)
	if err != nil {
		return nil, err
	}
	rows, _ := x.Dims()
	if err := response.Check(estimates, rows); err != nil {
		return nil, fmt.Errorf("%T: %w", m, err)
	}
	return estimates, nil
}
