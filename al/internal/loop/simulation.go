package loop

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
)

// Simulation is a labelling job whose answers are known. Methods get its pool and
// the answers that they ask for; the truth stays here.
type Simulation struct {
	Pool    *learner.Pool
	Classes []string  // nil for numbers
	Free    []int     // the pool rows that may be asked about, ascending
	Truth   []float64 // by pool row
	First   []int     // the rows that every method starts with
}

// NewSimulation returns the job of labelling a table's labelled rows, of which the first
// start are drawn at random. Methods see x, which begins with the table's rows.
func NewSimulation(table *data.Table, x mat.Matrix, seed uint64, start int) (*Simulation, error) {
	pool, err := learner.NewPool(x, seed)
	if err != nil {
		return nil, err
	}
	free := LabelledRows(table)
	return &Simulation{Pool: pool, Classes: table.Classes(), Free: free, Truth: Answers(table, index.UpTo(table.Len())), First: pool.First(start, free)}, nil
}

// Conditions are those under which a method runs.
type Conditions struct {
	Batch int     // the rows queried between fits; see batch for 0
	Noise float64 // the chance of a wrong answer
	// Scored are the numbers of labels at which a model is fitted in any case, ascending.
	Scored []int
	// Growing makes a batch at least a tenth of the labels so far.
	Growing bool
}

// SingleQueries is the number of labels from which a fit for each is not worth its cost.
const SingleQueries = 50

// batch returns how many rows to query once there are n labels.
func (c Conditions) batch(n int) int {
	if next, _ := slices.BinarySearch(c.Scored, n+1); c.Batch == 0 && n >= SingleQueries && next < len(c.Scored) {
		return c.Scored[next] - n
	}
	if c.Growing {
		return max(1, c.Batch, n/10)
	}
	return max(1, c.Batch)
}

// Answer returns the one given for a row: the true one, or with chance noise any other
// class, or the number of any row. It depends on the row alone, so methods share their bad luck.
func (s *Simulation) Answer(row int, noise float64) float64 {
	if noise > 0 {
		if rng := rand.New(rand.NewPCG(s.Pool.Rank(row), 1)); rng.Float64() < noise {
			if len(s.Classes) == 0 {
				return s.Truth[s.Free[rng.IntN(len(s.Free))]]
			}
			return float64((int(s.Truth[row]) + 1 + rng.IntN(len(s.Classes)-1)) % len(s.Classes))
		}
	}
	return s.Truth[row]
}

// ErrEnough ends a run early, and is no fault.
var ErrEnough = errors.New("more labels would show nothing new")

// Run labels budget rows as the method queries them, calls after for each, and
// returns the loop as it ends, or as after returns [ErrEnough].
func (s *Simulation) Run(ctx context.Context, m Method, c Conditions, budget int, after func(l *Loop, row int) error) (*Loop, error) {
	l, queue := New(m, s.Pool, len(s.Classes), nil, slices.Clone(s.Free)), s.First
	if m.Passive() {
		c.Batch = budget // the answers do not sway it, so one batch serves
	}
	for n := range budget {
		err := ctx.Err()
		if len(queue) == 0 && err == nil {
			queue, err = l.Suggest(min(c.batch(n), budget-n))
		}
		if err != nil {
			return nil, err
		}
		l.Label(queue[0], s.Answer(queue[0], c.Noise))
		if err := after(l, queue[0]); errors.Is(err, ErrEnough) {
			break
		} else if err != nil {
			return nil, err
		}
		queue = queue[1:]
	}
	return l, nil
}

// Test sets the present model's predictions for the rows of x beside their true answers.
func (l *Loop) Test(x mat.Matrix, classes []string, truth []float64) (*metric.Outcomes, error) {
	model, err := l.Model()
	if err != nil {
		return nil, err
	}
	outcomes, err := guard.Call(func() (*metric.Outcomes, error) {
		if numbers, ok := model.(Numbers); ok {
			estimates, err := numbers.Estimates(suited(x, numbers.NumberModel))
			if err != nil {
				return nil, err
			}
			return metric.FromEstimates(truth, estimates)
		}
		logits, err := model.Logits(suited(x, model))
		if err != nil {
			return nil, err
		}
		if logits == nil || logits.RawMatrix().Rows != len(truth) || logits.RawMatrix().Cols != len(classes) {
			return nil, errors.New("the model must return one logit for each row and class")
		}
		return metric.FromLogits(classes, index.Whole(truth), logits)
	})
	if err != nil {
		return nil, l.blame(err)
	}
	return outcomes, nil
}

// suited returns x as a plain matrix, unless the model can use what it remembers.
func suited(x mat.Matrix, model any) mat.Matrix {
	if rows, ok := x.(encoded.Rows); ok {
		if _, remembers := model.(encoded.Rememberer); !remembers {
			return rows.Matrix()
		}
	}
	return x
}
