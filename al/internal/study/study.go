// Package study simulates labelling on a table whose labels are known: it fits a plan
// to the table, runs every method on each split or search, and measures them.
package study

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
)

// study is what the repeats of a comparison on a pool share.
type study struct {
	*experiment.Comparison
	table  *data.Table
	rows   []int     // those with a label
	strata [][]int   // the same, by class
	shares []float64 // of each class among them
	plan   Plan
	arms   []Arm
	// Each repeat's numbers of rows, and whether its test rows lack a class.
	poolRows, testRows []int
	untested           []bool
}

// Compare scores the plan's arms and their baselines on test rows, as their labels grow.
func Compare(ctx context.Context, table *data.Table, plan Plan) (_ *experiment.Comparison, err error) {
	s := study{table: table, plan: plan, arms: withBaselines(plan.Arms)}
	s.poolRows, s.testRows, s.untested = make([]int, plan.Repeats), make([]int, plan.Repeats), make([]bool, plan.Repeats)
	if s.rows, err = Rows(table); err != nil {
		return nil, err
	}
	s.Comparison = &experiment.Comparison{Table: s.table.Name(), Seed: plan.Seed, Guess: experiment.Level{Name: "Guessing"}}
	if err := s.fitPlan(); err != nil {
		return nil, err
	}
	// The budget must fit the smallest pool.
	for repeat := 0; repeat < plan.Repeats && ctx.Err() == nil; repeat++ {
		pool, _, _, err := s.split(repeat)
		if err != nil {
			return nil, err
		}
		s.poolRows[repeat] = pool.Len()
	}
	s.PoolRows = slices.Min(s.poolRows)
	s.Labels = checkpoints(min(plan.Labels, s.PoolRows), modelSteps)
	if err := experiment.Run(ctx, s.Comparison, "Comparing on "+s.Table, plan.Repeats, s.repeat); err != nil {
		return nil, err
	}
	s.describe()
	return s.Comparison, nil
}

// Rows returns the rows of a table that have a label, having checked that labelling
// can be simulated on them.
func Rows(table *data.Table) (rows []int, err error) {
	rows = loop.LabelledRows(table)
	switch answers := loop.Answers(table, rows); {
	case len(rows) == 0 && table.LabelColumn() == "":
		err = fmt.Errorf(`%s has no labels, and a simulation needs the true classes; name their column, as in data.File(path, data.Label(%q)) or with data.Target for numbers, or label the table with al.NewCampaign`,
			table.Name(), table.Header()[len(table.Header())-1])
	case len(rows) == 0:
		err = fmt.Errorf("%s has no labels in column %q, and a simulation needs the true classes; label the table with al.NewCampaign", table.Name(), table.LabelColumn())
	case slices.Min(answers) == slices.Max(answers):
		err = fmt.Errorf("every labelled row of %s has %s %q, so there is nothing to learn; check that %q is the right label column",
			table.Name(), map[bool]string{false: "class", true: "the value"}[table.NumericTarget()], table.Label(rows[0]), table.LabelColumn())
	}
	return rows, err
}

// fitPlan fills in what the plan leaves to the table, and refuses a table that gives its labels away.
func (s *study) fitPlan() (err error) {
	known := leak.Of(s.table)
	s.strata, s.shares = index.Strata(known.Rows, known.Classes), classShares(known)
	usual, judge, reason := s.fittingMetrics(known)
	if s.plan.Metric.Name == "" && s.plan.Metric.Of == nil {
		s.plan.Metric, s.Reason = judge, reason
	}
	s.Metric = s.plan.Metric
	if s.Metrics, err = s.plan.metrics(usual...); err != nil {
		return err
	}
	if s.plan.Split == nil {
		var why string
		s.plan.Split, why = fittingSplit(known, s.plan.TestShare)
		s.note(why != "", "%s", why)
	}
	if grouping, ok := s.plan.Split.(split.Grouper); ok {
		if known, err = known.GroupedBy(grouping.GroupColumn()); err != nil {
			return err
		}
	}
	return known.Check()
}

// split returns a repeat's two parts, and its generator as the split left it.
func (s *study) split(repeat int) (pool *data.Table, test data.Source, rng *rand.Rand, err error) {
	rng = rand.New(rand.NewPCG(s.plan.Seed, uint64(repeat)))
	rows := s.sample(rng, s.rows, s.strata)
	_, err = guard.Call(func() (_ any, err error) {
		pool, test, err = s.plan.Split.Split(s.table.Subset(rows), s.plan.TestShare, rng)
		return nil, err
	})
	switch {
	case err != nil:
	case pool == nil || test == nil || len(loop.LabelledRows(pool)) < pool.Len() || pool.Len() < s.PoolRows:
		err = fmt.Errorf("the splitter %s must return two parts of the table that it is given, the same for the same generator", name.Of(s.plan.Split))
	case pool.Len() < 2:
		err = fmt.Errorf("%s leaves a pool of one row, which is too few to compare on; bring more rows or change the plan's TestShare", s.Table)
	}
	return pool, test, rng, err
}

// sample returns the rows, or as many of them as the plan allows, with two of each class for the two parts.
func (s *study) sample(rng *rand.Rand, rows []int, strata [][]int) []int {
	if len(rows) > s.plan.Rows {
		return index.DrawStrata(rng, strata, s.plan.Rows, 2)
	}
	return rows
}

// prepare returns a repeat's labelling job and its test rows, all encoded as the
// pool's rows alone say.
func (s *study) prepare(repeat int) (job *loop.Simulation, x mat.Matrix, truth []float64, err error) {
	pool, held, rng, err := s.split(repeat)
	if err != nil {
		return nil, nil, nil, err
	}
	test, err := pool.Match(held)
	if err != nil {
		return nil, nil, nil, err
	}
	rows := loop.LabelledRows(test)
	if len(rows) == 0 {
		return nil, nil, nil, fmt.Errorf("the test table %s has no labels; it needs the column %q", test.Name(), pool.LabelColumn())
	}
	rows = s.sample(rng, rows, index.Strata(rows, leak.Of(test).Classes))
	visible, tested := encoded.Of(pool.Inputs()), encoded.SourceOf(test.Inputs()).Take(rows)
	x, truth, s.testRows[repeat] = tested.Remembering(), loop.Answers(test, rows), len(rows)
	if last := int(slices.Max(truth)); !pool.NumericTarget() && last >= len(pool.Classes()) {
		return nil, nil, nil, fmt.Errorf("the test table %s has the class %q, which %s lacks; rename it with data.MergeClasses, or leave it out with data.DropClasses",
			test.Name(), test.Classes()[last], s.Table)
	}
	if s.plan.SeeTestInputs {
		visible = visible.Stack(tested)
	}
	if job, err = loop.NewSimulation(pool, visible, rng.Uint64(), s.plan.Start); err != nil {
		return nil, nil, nil, err
	}
	s.untested[repeat] = !pool.NumericTarget() && len(index.Without(index.Whole(job.Truth), index.Whole(truth))) > 0
	return job, x, truth, nil
}

// repeat runs every arm on one split.
func (s *study) repeat(ctx context.Context, repeat int) (r experiment.Repeat, err error) {
	job, x, truth, err := s.prepare(repeat)
	if err != nil {
		return r, err
	}
	test := func(l *loop.Loop, measures experiment.Measures) error {
		outcomes, err := l.Test(x, job.Classes, truth)
		if err != nil {
			return err
		}
		s.recordBest(measures, job, l.Labelled())
		return s.measure(measures, outcomes)
	}
	if r.Results, err = s.runArms(ctx, job, test); err != nil {
		return r, err
	}
	if labels, repeats := s.plan.ceiling(s.PoolRows); repeat < repeats {
		r.Ceiling = experiment.Measures{}
		if labels == s.PoolRows {
			labels = len(job.Free)
		}
		if err := test(s.arms[0].Labelled(job, job.Pool.First(labels, job.Free)), r.Ceiling); err != nil {
			return r, err
		}
	}
	outcomes, err := s.guess(job, truth)
	if err != nil {
		return r, err
	}
	r.Guess = experiment.Measures{}
	s.recordBest(r.Guess, job, nil)
	if err := s.measure(r.Guess, outcomes); err != nil {
		return r, fmt.Errorf("for the guess that gives every row the same prediction, %w", err)
	}
	return r, nil
}

// runArms labels a job by every arm, and tests the models at the checkpoints.
func (s *study) runArms(ctx context.Context, job *loop.Simulation, test func(*loop.Loop, experiment.Measures) error) ([]experiment.Result, error) {
	results := make([]experiment.Result, len(s.arms))
	for i, a := range s.arms {
		measures, due := experiment.Measures{}, s.Labels
		a.Scored = s.Labels
		l, err := job.Run(ctx, a.Method, a.Conditions, due[len(due)-1], func(l *loop.Loop, _ int) error {
			if len(l.Labelled()) < due[0] {
				return nil
			}
			due = due[1:]
			return test(l, measures)
		})
		if err != nil {
			return nil, err
		}
		results[i] = experiment.Result{Name: l.Name(), ByLabels: measures}
	}
	s.link(results)
	return results, nil
}

// link completes the arms' results: each gets a name of its own, its noise and its baseline.
func (s *study) link(results []experiment.Result) {
	taken := name.Set{}
	for i, a := range s.arms {
		results[i].Name, results[i].Noise = taken.Claim(results[i].Name+a.Remark), a.Noise
	}
	for i, a := range s.arms {
		if a.baseline >= 0 {
			results[i].Baseline = results[a.baseline].Name
		}
	}
}

func (s *study) measure(measures experiment.Measures, outcomes *metric.Outcomes) error {
	for _, m := range s.Metrics {
		if experiment.IsBest(m) {
			continue
		}
		v, err := guard.Call(func() (float64, error) { return m.Of(outcomes), nil })
		switch {
		case err != nil:
			return fmt.Errorf("the metric %q: %w", m.Name, err)
		case !vec.Finite(v) && outcomes.Numeric():
			return fmt.Errorf("the metric %q is %g for a numeric target; use one for numbers, such as al.RMSE", m.Name, v)
		case !vec.Finite(v):
			return fmt.Errorf("the metric %q is %g on the %d test rows of a repeat, whose classes are among %q; check the spelling of a class that it names, or raise the plan's TestShare so that each class is tested",
				m.Name, v, outcomes.Len(), outcomes.Classes())
		}
		measures.Record(m.Name, v)
	}
	return nil
}
