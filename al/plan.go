package al

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
	"github.com/querist-al/querist/al/strategy"
)

// Metric is a named measure of predictions. Package metric has more, and shows
// how to write one.
type Metric = metric.Metric

// The metrics that every comparison on classes measures.
var (
	Error         = metric.Error
	BalancedError = metric.BalancedError
	LogLoss       = metric.LogLoss
	Entropy       = metric.Entropy
)

// Plan says what to simulate. The zero value is a sound first comparison.
type Plan struct {
	// Methods are the methods to compare. Each is set beside its own learner
	// with random labels, which is added if it is not listed. Nil means the
	// default method, RBA with margin and logistic regression with margin. For a
	// numeric target, it means the default method, and a forest and ridge with greedy sampling.
	Methods []Method
	// Metric is what the verdict, the savings and the recommendation speak of.
	// The zero value means [BalancedError] if a class is rare, and otherwise [Error].
	// A class is rare if another has over three quarters of the rows, or if it has five
	// rows or more and under half of an even share.
	// For numbers it is [RMSE], or what the first method finds if it is a [strategy.Seeker].
	Metric Metric
	// OtherMetrics are measured as well, as are [Error], [BalancedError],
	// [LogLoss] and [Entropy], or for numbers [RMSE], [MAE], [R2] and coverage. A metric is known by its name.
	OtherMetrics []Metric
	// Split divides the rows into a pool and a test set. Nil means [split.ByGroup]
	// if an ID column repeats, [split.Stratified] if a class is small, and
	// otherwise [split.Random].
	Split split.Splitter
	// Labels is the budget of each run, cut to the size of the pool. 0 means 50.
	Labels int
	// Repeats is the number of splits. 0 means 30, and the limit is 10,000.
	Repeats int
	// Batch is the number of rows queried between fits. 0 means 1, except that past 50
	// labels a comparison queries all the rows up to its next score at once, about 8% more.
	Batch int
	// Start is the number of first labels that are drawn at random, the same
	// for every method. They count towards Labels.
	Start int
	// Noise is the chance that an answer is another class than the true one, or
	// the number of a random row.
	// All methods get the same wrong answers, and are scored on the truth.
	Noise float64
	// TestShare is the share of rows held out for scoring. 0 means 0.3.
	TestShare float64
	// SeeTestInputs lets methods see the inputs of the test rows, which they
	// still may not ask about.
	SeeTestInputs bool
	// Rows is the most rows that one repeat takes from a table; a larger one is
	// sampled afresh for each. 0 means 20,000.
	Rows int
	// NoCeiling saves the fits to all of the pool's labels.
	NoCeiling bool
	// Seed fixes the splits, the wrong answers and every method's randomness.
	Seed uint64

	// Find, if not empty, simulates a search for that class in the whole table, as a
	// campaign with [Find] runs it, beside reading in random order. The defaults are
	// then the default method alone, every row and 10 repeats. A round has Batch rows,
	// 5 by default, or a tenth of the labels so far if that is more.
	Find string
	// These are as the options [SearchWords], [Recall] and [Confidence].
	SearchWords        []string
	Recall, Confidence float64
}

const defaultRows = 20_000

func (p Plan) withDefaults() (Plan, error) {
	switch {
	case min(p.Labels, p.Repeats, p.Batch, p.Start, p.Rows) < 0:
		return p, fmt.Errorf("the plan has a negative count (Labels %d, Repeats %d, Batch %d, Start %d, Rows %d); leave a field out for its default",
			p.Labels, p.Repeats, p.Batch, p.Start, p.Rows)
	case !(p.Noise >= 0 && p.Noise < 1):
		return p, fmt.Errorf("the share of wrong labels is %g; give a share between 0 and 1, such as 0.1", p.Noise)
	}
	p, err := p.withSearchDefaults()
	if err != nil {
		return p, err
	}
	p.Labels, p.Rows = cmp.Or(p.Labels, 50), cmp.Or(p.Rows, defaultRows)
	if len(p.Methods) == 0 {
		p.Methods = []Method{{}, {Learner: learner.RBA{}}, {Learner: learner.Logistic{}}}
	}
	err = experiment.Settle(&p.Repeats, &p.TestShare)
	return p, err
}

var errMetric = errors.New(`a metric needs a Name and a function Of, as in metric.Metric{Name: "Cost", Of: cost}`)

// metrics returns all that the plan measures, each name once, starting with the usual ones.
func (p Plan) metrics(all ...Metric) ([]Metric, error) {
	for _, m := range append(slices.Clone(p.OtherMetrics), p.Metric) {
		switch i := slices.IndexFunc(all, func(other Metric) bool { return other.Name == m.Name }); {
		case i >= 0 && experiment.IsBest(m):
		case m.Name == "" || m.Of == nil:
			return nil, errMetric
		case i >= 0:
			all[i] = m
		default:
			all = append(all, m)
		}
	}
	return all, nil
}

// ceiling returns how many labels the ceiling is fitted to, and in how many repeats.
// From a few hundred labels on, one fit of the default learner costs about as much as a
// whole repeat of the default plan, so this keeps it to about a tenth of the work. A small table
// gets more repeats, since few test rows make each a rough guide.
func (p Plan) ceiling(poolRows int) (labels, repeats int) {
	if p.NoCeiling {
		return 0, 0
	}
	const costly, most, steady = 600, 5000, 2000
	affordable := p.Repeats * min(p.Labels, poolRows) / min(poolRows, costly)
	wanted := min(p.Repeats/4, 1+steady/poolRows)
	return min(poolRows, max(most, p.Labels)), min(p.Repeats, max(1, affordable, wanted))
}

// checkpoints returns the numbers of labels at which runs are scored: each up
// to 2·steps, then in steps of about 1/steps of the number, and the budget itself.
func checkpoints(budget, steps int) []int {
	var at []int
	for n := 1; n < budget; n += max(1, n/steps) {
		at = append(at, n)
	}
	return append(at, budget)
}

// arm is one curve of a comparison: a method and the conditions it runs under.
type arm struct {
	loop.Method
	loop.Conditions
	remark   string // follows the method's name, where conditions differ between arms
	baseline int    // the arm with the same learner and random labels, or −1 if this is one
}

// labelled returns an arm's loop once it has the answers for some rows of a job.
func (a arm) labelled(job *loop.Simulation, rows []int) *loop.Loop {
	labels := make(map[int]float64, len(rows))
	for _, row := range rows {
		labels[row] = job.Answer(row, a.Noise)
	}
	return loop.New(a.Method, job.Pool, len(job.Classes), labels, nil)
}

// arms returns an arm for each of the plan's methods.
func (p Plan) arms(remark string) []arm {
	arms := make([]arm, len(p.Methods))
	for i, m := range p.Methods {
		arms[i] = arm{Method: loop.Method(m), Conditions: loop.Conditions{Batch: p.Batch, Noise: p.Noise}, remark: remark}
	}
	return arms
}

// withBaselines links each arm to its random baseline, adding those that are missing.
func withBaselines(arms []arm) []arm {
	settings := func(a arm) any {
		if v := reflect.Indirect(reflect.ValueOf(a.LearnerOrDefault())); v.IsValid() {
			return v.Interface()
		}
		return nil
	}
	for i := 0; i < len(arms); i++ {
		a := arms[i]
		if arms[i].baseline = -1; a.Passive() {
			continue
		}
		at := slices.IndexFunc(arms, func(b arm) bool {
			return b.Passive() && b.Noise == a.Noise && reflect.DeepEqual(settings(a), settings(b))
		})
		if at < 0 {
			at = len(arms)
			arms = append(arms, arm{Method: loop.Method{Learner: a.Learner, Strategy: strategy.Random{}}, Conditions: a.Conditions})
			if slices.ContainsFunc(arms, func(b arm) bool { return b.Noise != a.Noise }) {
				arms[at].remark = a.remark
			}
		}
		arms[i].baseline = at
	}
	return arms
}
