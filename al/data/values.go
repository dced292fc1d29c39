package data

import (
	"errors"
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// find returns any column by name.
func (t *Table) find(name string) (*column, error) {
	found, err := t.names.findAll([]string{name})
	if err != nil {
		return nil, t.recipe.place(err)
	}
	return &t.columns[found[0]], nil
}

// measured returns any column as one of numbers, times or dates, whatever its role.
func (t *Table) measured(c *column) *column {
	s, read := t.sheet, *c
	if c.kind != number { // a category has cells of its own, which hold no numbers
		read.cells = s.Cells(c.index)
	}
	if read.kind, read.markers = number, t.markerCells(c, true); s.Count(c.index, cell.Date) > s.Count(c.index, cell.Number) {
		read.kind = date
	}
	if c.clock == noClock {
		t.findClock(&read, 1)
	}
	return &read
}

// Numbers returns each row's value in any column of numbers, or of dates as days
// since 1970. It is an error if a row has none.
func (t *Table) Numbers(column string) ([]float64, error) {
	c, err := t.find(column)
	if err != nil {
		return nil, err
	}
	values := make([]float64, t.Len())
	t.measured(c).values(values, 1, t.rows, 0, t.Len())
	for row, v := range values {
		if i := t.rows.at(row); math.IsNaN(v) {
			return nil, t.recipe.place(t.sheet.Errorf(i, c.index, "every row needs a date or a number here, and this one has %.60q; correct it, or leave the row out with data.Where", t.sheet.Cell(i, c.index)))
		}
	}
	return values, nil
}

// Groups numbers the distinct values of any column from 0, and returns each row's
// number. Values with one [ClassKey] are one group, unless [ExactSpelling] keeps
// words apart, and each missing one is distinct.
func (t *Table) Groups(column string) ([]int, error) {
	c, err := t.find(column)
	if err != nil {
		return nil, err
	}
	read := *c
	read.markers = t.markerCells(c, false)
	groups, count, cells := make([]int, t.Len()), 0, t.sheet.Cells(c.index)
	byCell, byKey := map[cell.Cell]int{}, map[string]int{}
	for row := range groups {
		i := t.rows.at(row)
		v := cells.At(i)
		if v.Kind() == cell.Date {
			v = v.Canonical(c.order == cell.DayFirst)
		}
		group, known := byCell[v]
		if !known && v.Kind() == cell.Word && !read.isMissing(v) {
			key := t.sheet.Cell(i, c.index)
			if c.rule != noneMerge {
				key = ClassKey(key)
			}
			if group, known = byKey[key]; !known {
				byKey[key] = count
			}
		}
		if !known {
			group = count
			count++
		}
		if groups[row] = group; !read.isMissing(v) {
			byCell[v] = group
		}
	}
	return groups, t.Err()
}

// Labels returns the [Table.Label] of each row of a table.
// It reads the label column alone, so the table needs no features. If like is not
// nil, it supplies the column's name, unless src names one, and the changes that
// options made to the classes.
func Labels(src Source, like *Encoder) ([]string, error) {
	r, err := resolve(src)
	if err != nil {
		return nil, err
	}
	if like != nil {
		r.like = like
	}
	t := &Table{contents: new(contents), recipe: r}
	steps := []func() error{t.readColumns, t.readClasses, t.checkTargets, t.filter}
	if len(r.filters) > 0 { // which may read any column
		steps = slices.Insert(steps, 1, t.settleAmbiguities)
	}
	if err := t.take(steps...); err != nil {
		return nil, err
	}
	if t.label == nil {
		return nil, r.place(errors.New("no column holds the true labels; name it with data.Label, or with data.Target if they are numbers"))
	}
	labels := make([]string, t.Len())
	for row := range labels {
		labels[row] = t.Label(row)
	}
	return labels, nil
}
