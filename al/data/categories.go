package data

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// Categories returns what encoding hides of one of [Table.Columns]: the names of
// all its categories in this table, and each row's index into them, which is −1
// for a missing value. In a matched table they have the first table's spellings. A column
// of numbers, dates or free text has no names, and 0 where it has a
// value. A name that is not among the columns gives nil for both.
func (t *Table) Categories(name string) (names []string, index []int32) {
	at := slices.Index(t.Columns(), name)
	if at < 0 {
		return nil, nil
	}
	c, index := t.features[at], make([]int32, t.Len())
	codebook := cell.NewCodebook(codes(c.levels))
	for row := range index {
		if v := c.cells.At(t.rows.at(row)); c.kind == category {
			index[row] = int32(codebook.Code(v))
		} else if c.isMissing(v) || c.kind != freeText && math.IsNaN(c.value(v)) {
			index[row] = -1
		}
	}
	return levelNames(c.levels), index
}

// Coded returns a feature column as it was read: numbers as they are, dates as
// days since 1970, and categories numbered from 0. A missing value is NaN. It
// returns nil for free text and any other column.
func (t *Table) Coded(column string) []float64 {
	j, found := t.names.lookUp(column)
	if !found || !t.columns[j].isFeature() || t.columns[j].kind == freeText {
		return nil
	}
	c, values := &t.columns[j], make([]float64, t.Len())
	if c.kind != category {
		c.values(values, 1, t.rows, 0, t.Len())
		return values
	}
	_, index := t.Categories(c.name)
	for row, k := range index {
		if values[row] = float64(k); k == unknown {
			values[row] = math.NaN()
		}
	}
	return values
}
