package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/search"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/strategy"
)

// searchStudy is a comparison of searches.
type searchStudy struct {
	study
	goal search.Goal
}

// Search sets each arm's search of the whole table beside reading it in random order.
func Search(ctx context.Context, table *data.Table, plan Plan, goal search.Goal) (_ *experiment.Comparison, err error) {
	// Random order needs no learner, so one baseline serves them all.
	plain := slices.Clone(plan.Arms)
	for i := range plain {
		plain[i].Learner = nil
	}
	s := searchStudy{study: study{table: table, plan: plan, arms: withBaselines(plain)}}
	for i, a := range plan.Arms {
		s.arms[i].Learner = a.Learner
	}
	if s.goal, err = goal.Settled(); err != nil {
		return nil, err
	}
	if s.rows, err = Rows(table); err != nil {
		return nil, err
	}
	if s.table.NumericTarget() {
		return nil, errors.New("a search by Find is for a class, and these labels are numbers; use strategy.Improvement{} to find the largest")
	}
	known := leak.Of(s.table)
	class := data.FindClass(s.table.Classes(), goal.Class)
	if !slices.Contains(known.Classes, class) {
		return nil, fmt.Errorf("the plan's Find names %q, and the rows of %s have the classes %s", goal.Class, s.table.Name(), name.List(s.table.Classes(), strconv.Quote))
	}
	if err := known.Check(); err != nil {
		return nil, err
	}
	s.strata, s.goal.Class = index.Strata(known.Rows, known.Classes), s.table.Classes()[class]
	pool, _ := s.pool(0)
	s.Comparison = &experiment.Comparison{
		Table: s.table.Name(), Seed: plan.Seed, PoolRows: pool.Len(), Labels: checkpoints(min(plan.Labels, pool.Len()), searchSteps),
		Metric: experiment.Found, Metrics: []metric.Metric{experiment.Found, experiment.Stopped},
		Search: &experiment.Search{Class: s.goal.Class, Rows: s.sought(pool), Recall: s.goal.Recall, Confidence: s.goal.Confidence},
	}
	if err := experiment.Run(ctx, s.Comparison, "Searching "+s.Table, plan.Repeats, s.repeat); err != nil {
		return nil, err
	}
	s.Setting = fmt.Sprintf("Means of %d searches for the %d rows of class %q among %d, each starting from no label%s.", s.Repeats(), s.Search.Rows, s.goal.Class, s.PoolRows,
		name.If(len(goal.Words) > 0, " and the search words %s", name.List(goal.Words, strconv.Quote))) + leak.LeftOut(s.table)
	s.noteRows()
	return s.Comparison, nil
}

// pool returns the rows of a repeat, and its seed.
func (s *searchStudy) pool(repeat int) (*data.Table, uint64) {
	rng := rand.New(rand.NewPCG(s.plan.Seed, uint64(repeat)))
	return s.table.Subset(s.sample(rng, s.rows, s.strata)), rng.Uint64()
}

func (s *searchStudy) class() int { return slices.Index(s.table.Classes(), s.goal.Class) }

// sought counts a pool's rows of the class.
func (s *searchStudy) sought(pool *data.Table) int {
	return len(slices.DeleteFunc(loop.Answers(pool, index.UpTo(pool.Len())), func(class float64) bool { return int(class) != s.class() }))
}

func (s *searchStudy) repeat(ctx context.Context, repeat int) (r experiment.Repeat, err error) {
	pool, seed := s.pool(repeat)
	job, err := loop.NewSimulation(pool, pool.Inputs(), seed, s.plan.Start)
	if err != nil {
		return r, err
	}
	for _, a := range s.arms {
		result, err := s.run(ctx, job, a, s.sought(pool))
		if err != nil {
			return r, err
		}
		r.Results = append(r.Results, result)
	}
	s.link(r.Results)
	return r, nil
}

// run searches by one arm.
func (s *searchStudy) run(ctx context.Context, job *loop.Simulation, a Arm, sought int) (experiment.Result, error) {
	var answers search.Answers
	class, passive := s.class(), a.Passive()
	if !passive {
		a.Method = s.goal.Method(a.Method, func() (search.Answers, int) { return answers, class })
	} else if a.Strategy == (strategy.Random{}) {
		a.Name = cmp.Or(a.Name, "Random order")
	}
	measures, due, found, stopped := experiment.Measures{}, s.Labels, 0, 0.0
	record := func() {
		measures.Record(experiment.Found.Name, float64(found)/float64(sought))
		measures.Record(experiment.Stopped.Name, stopped)
		due = due[1:]
	}
	a.Growing = true
	l, err := job.Run(ctx, a.Method, a.Conditions, min(due[len(due)-1], len(job.Free)), func(l *loop.Loop, row int) error {
		hit := int(job.Answer(row, a.Noise)) == class
		if answers = append(answers, search.Answer{Row: row, Hit: hit, Turn: len(answers)}); hit && int(job.Truth[row]) == class {
			found++
		}
		if len(answers) == min(due[0], len(job.Free)) {
			if stopped == 0 && !passive && s.goal.Progress(job.Pool.Seed(), answers, index.Without(job.Free, l.Labelled())).Reached {
				stopped = 1
			}
			record()
		}
		if found == sought && (stopped == 1 || passive) {
			return loop.ErrEnough
		}
		return nil
	})
	if err != nil {
		return experiment.Result{}, err
	}
	for len(due) > 0 {
		record()
	}
	return experiment.Result{Name: l.Name(), ByLabels: measures}, nil
}
