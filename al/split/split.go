// Package split divides a table into a pool to learn from and rows to test on.
//
// The split should be the one that the model will face. [Random] suits rows that
// are independent, and [Stratified] those with a small class. [ByGroup] suits a model
// that will meet new customers or patients, [ByTime] one that will predict the
// future, and [Given] a test table that is fixed already.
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

// Grouper is a splitter that keeps groups of rows together. A column that only
// tells the groups apart is then no leak.
type Grouper interface {
	Splitter
	GroupColumn() string
}

// Stratified draws the test rows at random, the same share of each class. A class
// with two rows or more is in both parts, and one with a single row is in the pool.
type Stratified struct{}

// Split implements [Splitter].
func (Stratified) Split(t *data.Table, testShare float64, rng *rand.Rand) (*data.Table, data.Source, error) {
	all := index.UpTo(t.Len())
	pool := index.DrawStrata(rng, index.Strata(all, strata(t)), poolRows(t, testShare), 1)
	return cut(t, append(pool, index.Without(all, pool)...), len(pool))
}

func (Stratified) String() string { return "at random within each class" }

// strata numbers each row by its class, from 1, or 0 if it has none.
func strata(t *data.Table) []int {
	keys := make([]int, t.Len())
	for row := range keys {
		if class, ok := t.Class(row); ok {
			keys[row] = class + 1
		}
	}
	return keys
}

// Random draws the test rows uniformly at random, so a part may lack a small class.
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
// shuffled, and cut where the test share is most nearly met. Of up to 20 shuffles,
// it takes the first that puts the most classes in both parts. Values match as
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
	const shuffles = 20
	classes, keys := strata(t), make([]float64, len(groups))
	var best []int
	bestCut, most, possible := 0, -1, spread(classes, groups)
	for try := 0; try < shuffles && most < possible; try++ {
		order := rng.Perm(slices.Max(groups) + 1)
		for row, group := range groups {
			keys[row] = float64(order[group])
		}
		rows, first := sortAndCut(keys, poolRows(t, testShare))
		parts := make([]int, len(rows))
		for _, row := range rows[first:] {
			parts[row] = 1
		}
		if both := spread(classes, parts); both > most {
			best, bestCut, most = rows, first, both
		}
	}
	return cutBetween(t, s.Column, best, bestCut)
}

// spread counts the classes whose rows are not all in one place.
func spread(classes, places []int) int {
	first, several := map[int]int{}, map[int]bool{}
	for row, class := range classes {
		if place, seen := first[class]; !seen {
			first[class] = places[row]
		} else if place != places[row] {
			several[class] = true
		}
	}
	return len(several)
}

// GroupColumn implements [Grouper].
func (s ByGroup) GroupColumn() string { return s.Column }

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
	rows, first := sortAndCut(times, poolRows(t, testShare))
	return cutBetween(t, s.Column, rows, first)
}

func (s ByTime) String() string { return fmt.Sprintf("by the time in column %q", s.Column) }

// sortAndCut sorts the rows by their keys, and finds the place between two keys that
// is nearest to the wanted one. It is 0 if all keys are equal.
func sortAndCut(keys []float64, wanted int) (rows []int, best int) {
	rows = index.UpTo(len(keys))
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	for i := 1; i < len(rows); i++ {
		if keys[rows[i]] != keys[rows[i-1]] && (best == 0 || i-wanted < wanted-best) {
			best = i
		}
	}
	return rows, best
}

// cutBetween is like cut, for rows that sortAndCut has put in the order of a column.
func cutBetween(t *data.Table, column string, rows []int, first int) (*data.Table, data.Source, error) {
	if first == 0 {
		return nil, nil, fmt.Errorf("column %q of %s has one value throughout, so it cannot split the rows; choose another", column, t.Name())
	}
	return cut(t, rows, first)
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
