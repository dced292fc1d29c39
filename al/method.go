package al

import (
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// Method is a learner and the strategy that chooses its queries. The zero value is
// the default method, [learner.GP] with [strategy.Information].
type Method struct {
	// Learner fits the model. Nil means learner.GP.
	Learner learner.Learner
	// Strategy chooses the queries. Nil means strategy.Information if the learner's
	// model is a [learner.LatentModel], as a GP's is, and otherwise strategy.Margin.
	// For a numeric target, it means that of [strategy.ForNumbers].
	Strategy strategy.Strategy
	// Name, if not empty, stands for the method in charts and reports.
	Name string
}

// String returns the method's Name, or else "learner + strategy". To name a nil
// strategy, it fits the learner to one unlabelled row.
func (m Method) String() string {
	pool, _ := learner.NewPool(mat.NewDense(1, 1, nil), 0) // the row is finite
	if m.Name == "" && m.Strategy == nil {
		model, err := loop.New(loop.Method(m), pool, 2, nil, nil).Model()
		if _, numeric := m.Learner.(learner.Regressor); numeric && err != nil {
			model, _ = loop.New(loop.Method(m), pool, 0, nil, nil).Model() // a learner that fails has no ability
		}
		m.Strategy = loop.StrategyFor(model)
	}
	return loop.New(loop.Method(m), pool, 2, nil, nil).Name()
}
