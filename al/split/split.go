// Package split divides a table into a pool to learn from and rows to test on.
//
// The split should be the one that the model will face. [Random] suits rows that
// are independent. [ByGroup] suits a model that will meet new customers or
// patients, [ByTime] one that will predict the future, and [Given] a test table
// that is fixed already.
package split

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
)

// Splitter divides a table. A String method, such as "by patient", describes it
// in reports.
type Splitter interface {
	// Split returns the rows of t to learn from, and a source of rows to test on,
	// which is to be encoded as the pool is: pool.Match(test). About testShare of
	// the rows should be test rows. All randomness must come from rng. It may be
	// called concurrently. [data.Table.Subset] makes either part.
	Split(t *data.Table, testShare float64, rng *rand.Rand) (pool *data.Table, test data.Source, err error)
}

// Random draws the test rows uniformly at random.
type Random struct{}

// Split implements [Splitter].
func (Random) Split(t *data.Table, testShare float64, rng *rand.Rand) (*data.Table, data.Source, error) {
	return cut(t, index.Draw(rng, index.UpTo(t.Len()), t.Len()), poolRows(t, testShare))
}

func (Random) String() string { return "at random" }

func poolRows(t *data.Table, testShare float64) int {
	return int(math.Round((1 - testShare) * float64(t.Len())))
}

// cut makes the first of the rows the pool, and the rest the test rows.
func cut(t *data.Table, rows []int, first int) (*data.Table, data.Source, error) {
	if first < 1 || first >= len(rows) {
		return nil, nil, fmt.Errorf("%d rows of %s split into a pool of %d and a test set of %d, which is too few to compare on; bring more rows or change the plan's TestShare",
			len(rows), t.Name(), first, len(rows)-first)
	}
	return t.Subset(rows[:first]), t.Subset(rows[first:]), nil
}

// ByGroup keeps rows that share a value of the column on one side. The groups are
// shuffled, and cut where the test share is most nearly met. Values match as
// categories do, and a row without one is a group of its own.
type ByGroup struct {
	Column string // it need not be a feature
}

// Split implements [Splitter].
func (s ByGroup) Split(t *data.Table, testShare float64, rng *rand.Rand) (*data.Table, data.Source, error) {
	groups, err := t.Groups(s.Column)
	if err != nil {
		return nil, nil, err
	}
	order, keys := rng.Perm(slices.Max(groups)+1), make([]float64, len(groups))
	for row, group := range groups {
		keys[row] = float64(order[group])
	}
	return cutBetween(t, s.Column, keys, testShare)
}

func (s ByGroup) String() string { return fmt.Sprintf("by the groups of column %q", s.Column) }

// ByTime learns on the past and tests on the future. Rows of one time stay on one
// side. Every repeat has the same split, so intervals then cover the luck of the
// methods alone.
type ByTime struct {
	Column string // of dates or numbers, none missing; it need not be a feature
}

// Split implements [Splitter].
func (s ByTime) Split(t *data.Table, testShare float64, _ *rand.Rand) (*data.Table, data.Source, error) {
	times, err := t.Numbers(s.Column)
	if err != nil {
		return nil, nil, err
	}
	return cutBetween(t, s.Column, times, testShare)
}

func (s ByTime) String() string { return fmt.Sprintf("by the time in column %q", s.Column) }

// cutBetween sorts the rows by their keys, and cuts them between two keys.
func cutBetween(t *data.Table, column string, keys []float64, testShare float64) (*data.Table, data.Source, error) {
	rows := index.UpTo(len(keys))
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	wanted, best := poolRows(t, testShare), 0
	for i := 1; i < len(rows); i++ {
		if keys[rows[i]] != keys[rows[i-1]] && (best == 0 || i-wanted < wanted-best) {
			best = i
		}
	}
	if best == 0 {
		return nil, nil, fmt.Errorf("column %q of %s has one value throughout, so it cannot split the rows; choose another", column, t.Name())
	}
	return cut(t, rows, best)
}

// Given learns from all of the table and tests on another, whatever the test
// share. Every repeat has the same split, so intervals then cover the luck of the
// methods alone.
type Given struct {
	Test data.Source // with the table's columns, the label among them
}

// Split implements [Splitter].
func (s Given) Split(t *data.Table, _ float64, _ *rand.Rand) (*data.Table, data.Source, error) {
	if s.Test == nil {
		return nil, nil, errors.New("split.Given has no table to test on; write split.Given{Test: data.File(path)}")
	}
	return t.Subset(nil), s.Test, nil
}

func (Given) String() string { return "with a given test table" }
