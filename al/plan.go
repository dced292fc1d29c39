package al

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/search"
	"github.com/querist-al/querist/al/internal/study"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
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

// The metrics that every comparison on a numeric target measures, with [metric.Coverage].
var (
	RMSE = metric.RMSE
	MAE  = metric.MAE
	R2   = metric.R2
)

// The best true value among the rows labelled so far. A comparison measures the one that a
// [strategy.Seeker] among its methods seeks. They have no function Of, as they read no prediction.
var (
	LargestFound  = experiment.Largest
	SmallestFound = experiment.Smallest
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

// withSearchDefaults fills in those defaults that differ for a search.
func (p Plan) withSearchDefaults() (Plan, error) {
	switch {
	case p.Find == "" && (p.SearchWords != nil || p.Recall != 0 || p.Confidence != 0):
		return p, errors.New("the plan's SearchWords, Recall and Confidence belong to a search; name its class in Find")
	case p.Find == "":
		return p, nil
	case p.Metric.Name != "" || p.OtherMetrics != nil || p.Split != nil || p.SeeTestInputs:
		return p, errors.New("a search reads the whole table and is judged by its recall; leave out the plan's Metric, OtherMetrics, Split and SeeTestInputs")
	case len(p.Methods) == 0:
		p.Methods = []Method{{}}
	}
	const repeats, batch = 10, 5
	p.Labels, p.Repeats, p.Batch = cmp.Or(p.Labels, p.Rows, defaultRows), cmp.Or(p.Repeats, repeats), cmp.Or(p.Batch, batch)
	return p, nil
}

// numberMethods are a plan's default for a numeric target.
func numberMethods() []Method {
	return []Method{{}, {Learner: learner.Forest{}}, {Learner: learner.Ridge{}}}
}

// arms returns an arm for each of the plan's methods.
func (p Plan) arms(remark string) []study.Arm {
	arms := make([]study.Arm, len(p.Methods))
	for i, m := range p.Methods {
		arms[i] = study.Arm{Method: loop.Method(m), Conditions: loop.Conditions{Batch: p.Batch, Noise: p.Noise}, Remark: remark}
	}
	return arms
}

// run compares some arms on a table, as the rest of the plan says.
func (p Plan) run(ctx context.Context, table *data.Table, arms []study.Arm) (*Comparison, error) {
	design := study.Plan{
		Arms: arms, Metric: p.Metric, OtherMetrics: p.OtherMetrics, Split: p.Split, TestShare: p.TestShare, SeeTestInputs: p.SeeTestInputs,
		Labels: p.Labels, Repeats: p.Repeats, Start: p.Start, Rows: p.Rows, NoCeiling: p.NoCeiling, Seed: p.Seed,
	}
	if p.Find != "" {
		return study.Search(ctx, table, design, search.Goal{Class: p.Find, Words: p.SearchWords, Recall: p.Recall, Confidence: p.Confidence})
	}
	return study.Compare(ctx, table, design)
}
