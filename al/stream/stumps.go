package stream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/stream/internal/points"
)

// Stumps returns the class with two hypotheses for each cut of each column j:
// true where x[j] ≥ cut, and its opposite. They are numbered by column, then by
// cut as listed, with the opposite second. A column may have no cuts. A step of
// its oracle costs O(log cuts) for each column.
func Stumps(cuts ...[]float64) Class {
	cuts = cloneAll(cuts)
	return stumps{sync.OnceValues(func() (stumpList, error) { return newStumpList(nil, cuts) })}
}

// Directions is like [Stumps], but cuts[k] divide the dot product of x with
// row k of directions. It is exact for that finite set of halfspaces.
func Directions(directions mat.Matrix, cuts ...[]float64) Class {
	rows, err := points.Of(directions, 1)
	cuts = cloneAll(cuts)
	return stumps{sync.OnceValues(func() (stumpList, error) {
		if err != nil {
			return stumpList{}, fmt.Errorf("the directions: %w", err)
		}
		if len(rows) != len(cuts) {
			return stumpList{}, fmt.Errorf("there are %d directions but %d lists of cuts", len(rows), len(cuts))
		}
		return newStumpList(rows, cuts)
	})}
}

// QuantileStumps returns the [Stumps] at k [Quantiles] of each of a table's
// encoded columns. The table is read at first use, and its labels never.
func QuantileStumps(src data.Source, k int) Class {
	return stumps{sync.OnceValues(func() (stumpList, error) {
		table, err := load(src)
		if err != nil {
			return stumpList{}, err
		}
		list, err := newStumpList(nil, Quantiles(table.Matrix(), k))
		list.names = table.Features()
		return list, err
	})}
}

func cloneAll(cuts [][]float64) [][]float64 {
	clone := make([][]float64, len(cuts))
	for j := range cuts {
		clone[j] = slices.Clone(cuts[j])
	}
	return clone
}

// axis is a column or a direction, with its cuts.
type axis struct {
	index     int
	direction []float64 // nil for a column
	cuts      []float64
	steps     *steps
	offset    int // the number of its first hypothesis
}

func (a *axis) value(x []float64) float64 {
	if a.direction == nil {
		return x[a.index]
	}
	return floats.Dot(a.direction, x[:len(a.direction)])
}

type stumpList struct {
	axes          []axis // those that have cuts
	size, columns int
	names         []string // of the columns, if known
}

func newStumpList(directions, cuts [][]float64) (stumpList, error) {
	list := stumpList{columns: len(cuts)}
	for j := range cuts {
		if len(cuts[j]) == 0 {
			continue
		}
		s, err := newSteps(cuts[j])
		if err != nil {
			return stumpList{}, fmt.Errorf("in list %d, %w", j, err)
		}
		a := axis{index: j, cuts: cuts[j], steps: s, offset: list.size}
		if directions != nil {
			a.direction, list.columns = directions[j], len(directions[j])
		}
		list.axes = append(list.axes, a)
		list.size += 2 * len(cuts[j])
	}
	if list.size == 0 {
		return stumpList{}, errors.New("stumps need at least one cut")
	}
	return list, nil
}

// stumps puts off its work until first use. A faulty class has no hypotheses.
type stumps struct{ build func() (stumpList, error) }

func (c stumps) list() stumpList {
	list, _ := c.build() // NewOracle reports the error
	return list
}

func (c stumps) Len() int     { return c.list().size }
func (c stumps) Columns() int { return c.list().columns }

func (c stumps) stump(h int) (a *axis, cut float64, opposite bool) {
	axes := c.list().axes
	a = &axes[sort.Search(len(axes), func(k int) bool { return axes[k].offset > h })-1]
	return a, a.cuts[(h-a.offset)/2], h%2 == 1
}

func (c stumps) Predict(h int, x []float64) bool {
	a, cut, opposite := c.stump(h)
	return (a.value(x) >= cut) != opposite
}

func (c stumps) Describe(h int) string {
	a, cut, opposite := c.stump(h)
	name := fmt.Sprintf("x[%d]", a.index)
	if a.direction != nil {
		name = fmt.Sprintf("%.3g·x", a.direction)
	} else if names := c.list().names; names != nil {
		name = names[a.index]
	}
	return fmt.Sprintf("%s %s %.6g", name, [2]string{"≥", "<"}[bit(opposite)], cut)
}

func (c stumps) NewOracle() (Oracle, error) {
	list, err := c.build()
	if err != nil {
		return nil, err
	}
	oracle := make(stumpOracle, len(list.axes))
	for k, a := range list.axes {
		oracle[k] = axisTrees{a, newFinder(a.steps.scale), a.steps.newTree(), a.steps.newTree()}
	}
	return oracle, nil
}

// axisTrees holds an axis's stumps. The opposites are steps on negated labels.
type axisTrees struct {
	axis
	finder
	plain, opposite stepTree
}

type stumpOracle []axisTrees

func (o stumpOracle) Least(x []float64) (ifFalse, ifTrue float64) {
	ifFalse, ifTrue = inf, inf
	for k := range o {
		a := &o[k]
		cell := a.find(a.value(x))
		plainFalse, plainTrue := a.plain.leastAt(cell)
		oppositeTrue, oppositeFalse := a.opposite.leastAt(cell)
		ifFalse, ifTrue = min(ifFalse, plainFalse, oppositeFalse), min(ifTrue, plainTrue, oppositeTrue)
	}
	return ifFalse, ifTrue
}

func (o stumpOracle) Add(x []float64, label bool, weight float64) {
	for k := range o {
		a := &o[k]
		cell := a.find(a.value(x))
		a.plain.add(cell, label, weight)
		a.opposite.add(cell, !label, weight)
	}
}

func (o stumpOracle) Best() int {
	best, least := 0, inf
	for k := range o {
		for second, tree := range []*stepTree{&o[k].plain, &o[k].opposite} {
			position, errors := tree.best()
			h := o[k].offset + 2*position + second
			if cmp.Or(cmp.Compare(errors, least), cmp.Compare(h, best)) < 0 {
				best, least = h, errors
			}
		}
	}
	return best
}
