package stream

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
)

// Compare runs each of the plan's methods, and passive learning, on the same
// streams. The source is a [Synthetic] or a table with two classes, of which the
// second in its Classes counts as true. Every repeat shuffles the table and holds
// out test rows, of whole groups if an ID column repeats. It is an error if a column
// gives the label away, unless [data.Trust] vouches for it.
//
// Repeats run on all cores. A notebook shows their progress, and an interrupt
// there returns the repeats that have finished.
func Compare(src data.Source, plan Plan) (*Comparison, error) {
	return CompareContext(context.Background(), src, plan)
}

// CompareContext is like [Compare], but stops when ctx is done and returns the
// repeats that have finished. It is an error if none has.
func CompareContext(ctx context.Context, src data.Source, plan Plan) (*Comparison, error) {
	pop, err := plan.prepare(src)
	if err != nil {
		return nil, err
	}
	c := &experiment.Comparison{
		Table: pop.name, PoolRows: pop.rows, TestRows: pop.testRows, Seed: plan.Seed, Floor: pop.floor,
		Metric: metric.Error, Metrics: []metric.Metric{metric.Error}, Guess: experiment.Level{Name: "Guessing"},
		Points: checkpoints(pop.rows), Labels: checkpoints(min(cmp.Or(plan.Labels, pop.rows), pop.rows)),
	}
	arms := lineUp(plan.Methods)
	err = experiment.Run(ctx, c, "Streams from "+pop.name, plan.Repeats, func(ctx context.Context, repeat int) (experiment.Repeat, error) {
		results, guess := make([]Result, len(arms)), experiment.Measures{}
		for i, a := range arms {
			r, err := plan.start(pop, a.method, repeat)
			if err != nil {
				return experiment.Repeat{}, err
			}
			if i == 0 {
				guess.Record(metric.Error.Name, r.test.guessError())
			}
			results[i] = Result{Name: a.name, Baseline: a.baseline, ByLabels: experiment.Measures{}, ByPoints: experiment.Measures{}}
			if err = r.measure(ctx, c, plan.Labels, &results[i]); err != nil {
				return experiment.Repeat{}, fmt.Errorf("%s: %w", a.name, err)
			}
		}
		return experiment.Repeat{Results: results, Guess: guess}, nil
	})
	if err != nil {
		return nil, err
	}
	for _, r := range c.Results {
		longest, _ := slices.BinarySearch(c.Labels, int(slices.Max(stats.Runs(r.ByPoints[experiment.LabelsAsked]).Last())))
		r.ByLabels[metric.Error.Name] = stats.Runs(r.Values(metric.Error)).First(longest + 1)
	}
	c.Setting = fmt.Sprintf("Means of %d streams of %d points. %s", c.Repeats(), pop.rows, pop.about)
	for _, a := range arms {
		if m, ok := a.method.(interface{ caveat() string }); ok && !strings.Contains(c.Setting, m.caveat()) {
			c.Setting += " " + m.caveat()
		}
	}
	c.Notes = append(c.Notes, pop.notes...)
	return &Comparison{*c}, nil
}

// Paired is a method that has a passive baseline of its own. That of any other
// method is [AllLabels].
type Paired interface {
	Method
	// Baseline returns the method that learns alike but from every label, or nil
	// if this one does.
	Baseline() Method
}

// Baseline implements [Paired].
func (AllLabels) Baseline() Method { return nil }

// Baseline implements [Paired].
func (n Newton) Baseline() Method {
	if n.Mode == Ask {
		return nil
	}
	return Newton{Mode: Ask}
}

// arm is one curve of a comparison.
type arm struct {
	method         Method
	name, baseline string
}

// lineUp returns an arm for each method and each missing baseline, with distinct names.
func lineUp(methods []Method) (arms []arm) {
	taken := name.Set{}
	for _, m := range methods {
		arms = append(arms, arm{method: m, name: taken.Claim(name.Of(m))})
	}
	for i, m := range methods {
		var baseline Method = AllLabels{}
		if p, ok := m.(Paired); ok {
			baseline = p.Baseline()
		}
		if baseline == nil {
			continue
		}
		if arms[i].baseline = name.Of(baseline); !taken[arms[i].baseline] {
			arms = append(arms, arm{method: baseline, name: taken.Claim(arms[i].baseline)})
		}
	}
	return arms
}

// checkpoints returns 1, 2, 3, 5, 7, 10, 15, 20, 30, … and then last.
func checkpoints(last int) []int {
	var at []int
	for decade := 1; ; decade *= 10 {
		for _, tenths := range []int{10, 15, 20, 30, 50, 70} {
			if decade*tenths >= 10*last {
				return append(at, last)
			}
			if decade*tenths%10 == 0 {
				at = append(at, decade*tenths/10)
			}
		}
	}
}

// measure plays the run, and records it at the comparison's checkpoints. A run
// that has ended keeps its last values at the later ones.
func (r *run) measure(ctx context.Context, c *experiment.Comparison, budget int, result *Result) error {
	points, labels, testError := c.Points, c.Labels, r.scorer()
	record := func(seen, asked int) error {
		due := func(at []int, count int) bool { return len(at) > 0 && count >= at[0] }
		if !due(points, seen) && !due(labels, asked) {
			return nil
		}
		e, err := testError()
		for ; due(points, seen); points = points[1:] {
			result.ByPoints.Record(metric.Error.Name, e)
			result.ByPoints.Record(experiment.LabelsAsked, float64(r.tally.Queried))
			result.ByPoints.Record(experiment.PointsSeen, float64(r.tally.Seen))
		}
		for ; due(labels, asked); labels = labels[1:] {
			result.ByLabels.Record(metric.Error.Name, e)
		}
		return err
	}
	if err := r.play(ctx, c.PoolRows, budget, func([]float64, bool, Step) error { return record(r.tally.Seen, r.tally.Queried) }); err != nil {
		return err
	}
	if warning := r.tally.Warning(); warning != "" {
		result.Warnings = []string{warning}
	}
	return record(math.MaxInt, math.MaxInt)
}

// scorer returns a function that gives the learner's present test error. An ERM
// keeps to one hypothesis for long spells, so its errors are remembered.
func (r *run) scorer() func() (float64, error) {
	erm, ok := r.learner.(interface{ Best() int })
	if !ok {
		return func() (float64, error) { return r.test.errorOf(r.learner.Predict) }
	}
	known := map[int]float64{}
	return func() (e float64, err error) {
		e, ok := known[erm.Best()]
		if !ok {
			e, err = r.test.errorOf(r.learner.Predict)
			known[erm.Best()] = e
		}
		return e, err
	}
}
