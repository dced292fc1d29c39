package stream

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/stream/internal/points"
)

// run is one learner on one stream. It keeps its own tally, since the learner may
// be a user's, and lets the learner see a label only by asking.
type run struct {
	episode
	learner OnlineLearner
	tally   Tally
}

func (p *Plan) start(pop *population, method Method, repeat int) (*run, error) {
	seed := p.seedOf(repeat)
	l, err := method.Start(p.Class, seed)
	if err == nil && l == nil {
		err = errors.New("its Start returned no learner")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name.Of(method), err)
	}
	return &run{episode: pop.draw(seed), learner: l}, nil
}

// play calls after for each step, until rows points have passed or the budget,
// unless it is 0, is spent.
func (r *run) play(ctx context.Context, rows, budget int, after func(x []float64, truth bool, step Step) error) error {
	var truth bool
	asked := 0
	ask := func() bool {
		asked++
		return truth
	}
	for r.tally.Seen < rows && (budget == 0 || asked < budget) {
		if r.tally.Seen%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		x, label, err := r.next()
		if err != nil {
			return err
		}
		truth = label
		step, err := r.learner.Observe(x, ask)
		if err != nil {
			return err
		}
		if r.tally.count(&step); asked != r.tally.Queried {
			return fmt.Errorf("after %d points it has called ask %d times but reported %d queries", r.tally.Seen, asked, r.tally.Queried)
		}
		if err := after(x, truth, step); err != nil {
			return err
		}
	}
	return nil
}

// Run is the record of one stream. Its size grows with the stream's.
type Run struct {
	Name    string
	Class   Class      // the plan's, or the default
	X       *mat.Dense // the points, in the order of their arrival
	Truth   []bool     // their labels, asked for or not
	Steps   []Step
	Learner OnlineLearner // as it ended
	Tally   Tally
	Error   float64 // of the final model, on the test points

	test testSet
}

// Trace runs one method on the stream that [Compare] would use for the plan's
// first repeat, and records every step. A nil method means the default.
func Trace(src data.Source, method Method, plan Plan) (*Run, error) {
	plan.Methods = []Method{method}
	pop, err := plan.prepare(src)
	if err != nil {
		return nil, err
	}
	const stepSize = 6 // in values
	if err := checkRoom(pop.rows, pop.columns+stepSize); err != nil {
		return nil, err
	}
	r, err := plan.start(pop, plan.Methods[0], 0)
	if err != nil {
		return nil, err
	}
	trace := &Run{
		Name: name.Of(plan.Methods[0]), Class: plan.Class, Learner: r.learner, test: r.test,
		Truth: make([]bool, 0, pop.rows), Steps: make([]Step, 0, pop.rows),
	}
	values := make([]float64, 0, pop.rows*pop.columns)
	err = r.play(context.Background(), pop.rows, plan.Labels, func(x []float64, truth bool, step Step) error {
		values, trace.Truth, trace.Steps = append(values, x...), append(trace.Truth, truth), append(trace.Steps, step)
		return nil
	})
	if err == nil {
		trace.Error, err = r.test.errorOf(r.learner.Predict)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", trace.Name, err)
	}
	trace.X, trace.Tally = mat.NewDense(len(trace.Steps), pop.columns, values), r.tally
	return trace, nil
}

// Best returns the hypothesis of the run's class with the lowest test error, the
// lowest-numbered of a tie, and that error. On a [Synthetic] it is h*, up to the
// spacing of the test points.
func (r *Run) Best() (h int, testError float64, err error) {
	oracle, err := open(r.Class)
	if err != nil {
		return 0, 0, err
	}
	if len(r.test) == 0 {
		return 0, 0, errors.New("the run has no test points: make it with Trace")
	}
	for _, point := range r.test {
		if err := points.Check(point.x, r.Class.Columns()); err != nil {
			return 0, 0, err
		}
		// Only the excess of the likelier label tells hypotheses apart.
		if excess := 2*point.chanceTrue - 1; excess != 0 {
			oracle.Add(point.x, excess > 0, math.Abs(excess))
		}
	}
	h = oracle.Best()
	testError, err = r.test.errorOf(func(x []float64) (bool, error) { return r.Class.Predict(h, x), nil })
	return h, testError, err
}

// Report gives the counts, the model, its error and any [Tally.Warning].
func (r *Run) Report() report.Report {
	model := "Its test error is " + name.FinePercent(r.Error) + "."
	if l, ok := r.Learner.(interface{ model() string }); ok {
		model = l.model() + " " + model
	}
	if l, ok := r.Learner.(interface{ caveat() string }); ok {
		model += " " + l.caveat()
	}
	return r.Tally.report(r.Name, model)
}

// String returns the report as text.
func (r *Run) String() string { return r.Report().String() }
