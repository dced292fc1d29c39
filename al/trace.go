package al

import (
	"context"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/internal/study"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// Run is one simulated labelling of a whole table.
type Run struct {
	Table *data.Table
	Name  string // the method's
	Rows  []int  // the rows that were labelled, in order

	arm study.Arm
	job *loop.Simulation
}

// Trace runs one method on all the rows of a labelled table, with no test set,
// to show where it asks. It starts with the rows first, if any are given. Of the
// plan it reads Labels, Batch, Start, Noise and Seed.
func Trace(src data.Source, m Method, plan Plan, first ...int) (*Run, error) {
	plan.Methods = []Method{m}
	plan, err := plan.withDefaults()
	if err != nil {
		return nil, err
	}
	table, err := load(src)
	if err != nil {
		return nil, err
	}
	defer progress.Busy("Labelling " + table.Name())()
	rows, err := study.Rows(table)
	if err != nil {
		return nil, err
	}
	job, err := loop.NewSimulation(table, table.Inputs(), plan.Seed, plan.Start)
	if err != nil {
		return nil, err
	}
	for i, row := range first {
		if _, ok := slices.BinarySearch(rows, row); !ok || slices.Contains(first[:i], row) {
			return nil, fmt.Errorf("the first rows must be distinct labelled rows of %s, and row %d is not", table.Name(), row)
		}
	}
	if len(first) > 0 {
		job.First = first
	}
	run := &Run{Table: table, Name: m.String(), arm: plan.arms("")[0], job: job}
	l, err := job.Run(context.Background(), run.arm.Method, run.arm.Conditions, min(plan.Labels, len(rows)), func(_ *loop.Loop, row int) error {
		run.Rows = append(run.Rows, row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if table.NumericTarget() { // whose default strategy is another
		if _, err := l.Model(); err != nil {
			return nil, err
		}
		run.Name = l.Name()
	}
	return run, nil
}

// after returns the loop that has the first n labels.
func (r *Run) after(n int) (*loop.Loop, error) {
	if n < 0 || n > len(r.Rows) {
		return nil, fmt.Errorf("the run has %d labels, so there is no model after %d", len(r.Rows), n)
	}
	return r.arm.Labelled(r.job, r.Rows[:n]), nil
}

// Model returns the model after the first n labels. For a numeric target, it is a
// [learner.NumberModel].
func (r *Run) Model(n int) (learner.Model, error) {
	l, err := r.after(n)
	if err != nil {
		return nil, err
	}
	return l.Model()
}

// Outcomes returns what a [Metric] measures, for the model after the first n
// labels on all the table's labelled rows, those that it has seen included.
func (r *Run) Outcomes(n int) (*metric.Outcomes, error) {
	l, err := r.after(n)
	if err != nil {
		return nil, err
	}
	return l.Test(r.job.Pool.Inputs(r.job.Free), r.job.Classes, loop.Answers(r.Table, r.job.Free))
}

// Best returns the answers of a search for extreme numbers, with its best-so-far
// curve. It is nil unless the method's strategy is a [strategy.Seeker].
func (r *Run) Best() *Best {
	if r.arm.Seeks() == 0 {
		return nil
	}
	best := &Best{Smallest: r.arm.Seeks() < 0, Rows: r.Rows}
	for _, row := range r.Rows {
		best.Values = append(best.Values, r.job.Answer(row, r.arm.Noise))
	}
	return best
}

// Report lists the rows asked about and the answers.
func (r *Run) Report() report.Report {
	t := report.Table{Caption: r.Name + " on " + r.Table.Name(), Header: []string{"Query", "Row", "Answer"}}
	for i, row := range r.Rows {
		if answer := r.job.Answer(row, r.arm.Noise); r.Table.NumericTarget() {
			t.AddRow(i+1, row, name.Number(answer))
		} else {
			t.AddRow(i+1, row, r.job.Classes[int(answer)])
		}
	}
	return t.Report()
}

// String returns the report as text.
func (r *Run) String() string { return r.Report().String() }
