package altest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// Strategy returns nil if s keeps the contract of [strategy.Strategy] when it
// runs with l, where nil means [learner.Logistic]. Asked for k rows it must give
// min(k, candidates) distinct candidates, the same ones whatever it was asked
// before, and leave its query as it was.
func Strategy(s strategy.Strategy, l learner.Learner) error {
	if l == nil {
		l = learner.Logistic{}
	}
	return selectsSoundly(s, l, scenes())
}

func selectsSoundly(s strategy.Strategy, l learner.Learner, scenes []scene) error {
	return inEveryScene(scenes, name.Of(s), func(sc scene) error {
		sample, resumed := sc.sample(), sc.sample()
		if _, err := selected(s, l, earlier(resumed), 2); err != nil {
			return err
		}
		for _, k := range []int{1, 5, sample.Pool.Len() + 1} {
			want, err := selected(s, l, sample, k)
			if err != nil {
				return err
			}
			if got, err := selected(s, l, resumed, k); err != nil || !slices.Equal(got, want) {
				return errors.Join(fmt.Errorf("one seed and one set of labels gave both %v and %v", want, got), err)
			}
		}
		return sc.unchanged(sample)
	})
}

// selected returns s's k rows, having checked them. Row 8 is held back, as a
// skipped row would be.
func selected(s strategy.Strategy, l learner.Learner, sample learner.Sample, k int) ([]int, error) {
	var candidates []int
	for row := range sample.Pool.Len() {
		if row != 8 && !slices.Contains(sample.Rows, row) {
			candidates = append(candidates, row)
		}
	}
	q := strategy.NewQuery(l, sample, slices.Clone(candidates))
	rows, err := s.Select(q, k)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(q.Candidates, candidates) {
		return nil, errors.New("it modified the candidates")
	}
	distinct := slices.DeleteFunc(candidates, func(row int) bool { return !slices.Contains(rows, row) })
	if want := min(k, len(q.Candidates)); len(rows) != want || len(distinct) != want {
		return nil, fmt.Errorf("it returned %v, where %d distinct candidates were due", rows, want)
	}
	return rows, nil
}
