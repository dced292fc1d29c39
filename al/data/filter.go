package data

import (
	"errors"
	"math"
	"slices"
)

// Row is one row of a table, as [Where] sees it. Naming a column that does not
// exist makes Load fail.
type Row struct {
	Index int // from 0, before any row is removed

	table    *Table
	measured map[*column]*column // as far as they have been asked for
	failure  *error
}

func (r Row) column(name string) *column {
	j, found := r.table.names.lookUp(name)
	if found {
		return &r.table.columns[j]
	}
	if *r.failure == nil {
		_, *r.failure = r.table.names.findAll([]string{name})
	}
	return nil
}

// Number returns the value in any column: days since 1970 for a date, and NaN for a missing value or a word.
func (r Row) Number(column string) float64 {
	c := r.column(column)
	if c == nil {
		return math.NaN()
	}
	read := r.measured[c]
	if read == nil {
		read = r.table.measured(c)
		r.measured[c] = read
	}
	return read.value(read.cells.At(r.Index))
}

// Text returns the text in a column, as the file has it.
func (r Row) Text(column string) string {
	if c := r.column(column); c != nil {
		return r.table.sheet.Cell(r.Index, c.index)
	}
	return ""
}

// Class returns the name of the row's class, or "" if it is unlabelled.
func (r Row) Class() string {
	if class, ok := r.table.Class(r.Index); ok {
		return r.table.classes[class]
	}
	return ""
}

// filter removes the rows that options exclude, and then hides the labels if asked.
func (t *Table) filter() error {
	t.rows = selection{t.recipe.rows, t.sheet.Rows}
	if len(t.recipe.filters) > 0 || slices.Contains(t.class, removed) {
		var kept []int32
		var failure error
		whole, measured := &Table{contents: t.contents, recipe: t.recipe, rows: selection{all: t.sheet.Rows}}, map[*column]*column{}
		for k := 0; k < t.Len() && failure == nil; k++ {
			row := Row{t.rows.at(k), whole, measured, &failure}
			if (t.class == nil || t.class[row.Index] != removed) && !slices.ContainsFunc(t.recipe.filters, func(keep func(Row) bool) bool { return !keep(row) }) {
				kept = append(kept, int32(row.Index))
			}
		}
		if failure != nil {
			return failure
		}
		if len(kept) == 0 {
			return errors.New("no row is left; loosen data.Where or the choice of classes")
		}
		// With and Match start again from the recipe, and a test that draws at random would keep other rows.
		t.rows.chosen, t.recipe.rows, t.recipe.filters = kept, kept, nil
	}
	if t.recipe.hidden {
		if t.class, t.targets, t.classes, t.spelt = nil, nil, nil, nil; t.recipe.like != nil {
			t.classes = t.recipe.like.Classes
		}
	}
	return nil
}
