// Package loop is the one select-and-fit loop, which comparisons, traces and
// campaigns all run. It holds learners and strategies, which may be a user's, to
// their contracts.
package loop

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// Method is al.Method.
type Method struct {
	Learner  learner.Learner
	Strategy strategy.Strategy
	Name     string
}

// LearnerOrDefault returns the learner, or the default one for nil.
func (m Method) LearnerOrDefault() learner.Learner {
	if m.Learner == nil {
		return learner.GP{}
	}
	return m.Learner
}

// Passive reports whether the method labels at random.
func (m Method) Passive() bool {
	_, ok := m.Strategy.(strategy.Passive)
	return ok
}

// Loop is a method and the labels that it has. Its state is the set of labels and
// the rows still free, never the order in which they came, so a resumed loop acts
// as an unbroken one would.
type Loop struct {
	method Method          // a nil strategy waits for the first model
	sample learner.Sample  // its rows are in pool order
	free   []int           // the rows that may be asked about, ascending
	query  *strategy.Query // holds the fitted model until the state changes
}

// New starts a loop from the given answers by row. It takes over free. An answer is the
// index of one of so many classes, or a number if there are 0 of them.
func New(m Method, pool *learner.Pool, classes int, answers map[int]float64, free []int) *Loop {
	m.Learner = m.LearnerOrDefault()
	l := &Loop{method: m, free: free, sample: learner.Sample{Pool: pool, Classes: classes, Numeric: classes == 0}}
	for i, row := range slices.SortedFunc(maps.Keys(answers), l.poolOrder) {
		l.insert(i, row, answers[row])
	}
	return l
}

// insert puts a label at a position in the sample.
func (l *Loop) insert(i, row int, answer float64) {
	s := &l.sample
	if s.Rows = slices.Insert(s.Rows, i, row); s.Numeric {
		s.Values = slices.Insert(s.Values, i, answer)
	} else {
		s.Labels = slices.Insert(s.Labels, i, int(answer))
	}
}

func (l *Loop) poolOrder(a, b int) int {
	return cmp.Compare(l.sample.Pool.Rank(a), l.sample.Pool.Rank(b))
}

// Name returns the method's Name, or else "learner + strategy". Until a model has
// shown which strategy suits it, a method without one goes by its learner.
func (l *Loop) Name() string {
	switch m := l.method; {
	case m.Name != "":
		return m.Name
	case m.Strategy == nil:
		return name.Of(m.Learner)
	default:
		return name.Of(m.Learner) + " + " + name.Of(m.Strategy)
	}
}

// Labelled returns the labelled rows in pool order. They must not be modified.
func (l *Loop) Labelled() []int { return l.sample.Rows }

// Label gives a free row its answer.
func (l *Loop) Label(row int, answer float64) {
	l.Withhold(row)
	// Clipping makes Insert copy, which leaves earlier models their own sample.
	s := &l.sample
	s.Rows, s.Labels, s.Values = slices.Clip(s.Rows), slices.Clip(s.Labels), slices.Clip(s.Values)
	i, _ := slices.BinarySearchFunc(s.Rows, row, l.poolOrder)
	l.insert(i, row, answer)
}

// Withhold stops a row from being asked about.
func (l *Loop) Withhold(row int) {
	if i, ok := slices.BinarySearch(l.free, row); ok {
		l.free = slices.Delete(l.free, i, i+1)
	}
	l.query = nil
}

func (l *Loop) current() *strategy.Query {
	if l.query == nil {
		l.query = new(strategy.NewQuery(l.method.Learner, l.sample, l.free))
	}
	return l.query
}

// Model returns the model of the labels so far, which for numbers is a [Numbers].
func (l *Loop) Model() (learner.Model, error) {
	model, err := guard.Call(func() (learner.Model, error) { return Fit(l.current()) })
	if err == nil && model == nil {
		err = errors.New("the learner's Fit returned neither a model nor an error; with no labels, return a model of equal logits or wide intervals")
	}
	if err != nil {
		return nil, l.blame(err)
	}
	if l.method.Strategy == nil {
		l.method.Strategy = StrategyFor(model)
	}
	return model, nil
}

// StrategyFor returns the default strategy for a model, which may be nil.
func StrategyFor(model learner.Model) strategy.Strategy {
	if numbers, ok := model.(Numbers); ok {
		return strategy.ForNumbers(numbers.NumberModel)
	}
	if _, ok := model.(learner.LatentModel); ok {
		return strategy.Information{}
	}
	return strategy.Margin{}
}

const contractAdvice = "package altest checks a learner or strategy of your own against the contract"

// blame returns err as a fault of the method.
func (l *Loop) blame(err error) error {
	if errors.Is(err, guard.ErrPanic) {
		return fmt.Errorf("%s: %w; %s", l.Name(), err, contractAdvice)
	}
	return fmt.Errorf("%s: %w", l.Name(), err)
}

// Suggest returns the strategy's next min(k, free) rows.
func (l *Loop) Suggest(k int) ([]int, error) {
	if k = min(k, len(l.free)); k == 0 {
		return nil, nil
	}
	if l.method.Strategy == nil {
		if _, err := l.Model(); err != nil {
			return nil, err
		}
	}
	rows, err := guard.Call(func() ([]int, error) { return l.method.Strategy.Select(*l.current(), k) })
	if err == nil {
		err = l.checkSelection(rows, k)
	}
	if err != nil {
		return nil, l.blame(err)
	}
	return slices.Clone(rows), nil // they may be a slice of free, which changes
}

func (l *Loop) checkSelection(rows []int, k int) error {
	if len(slices.Compact(slices.Sorted(slices.Values(rows)))) != k || len(rows) != k {
		return fmt.Errorf("the strategy was asked for %d distinct rows and returned %d, beginning %v; %s", k, len(rows), rows[:min(len(rows), 10)], contractAdvice)
	}
	for _, row := range rows {
		if _, ok := slices.BinarySearch(l.free, row); ok {
			continue
		}
		if !slices.IsSorted(l.free) {
			slices.Sort(l.free)
			return errors.New("the strategy reordered the Candidates; sort or shuffle a copy from slices.Clone")
		}
		return fmt.Errorf("the strategy returned row %d, which is not among the Candidates; return their values, and not positions among them", row)
	}
	return nil
}
