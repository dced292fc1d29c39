package data

import (
	"math"
	"slices"
)

// Categories returns what encoding hides of one of [Table.Columns]: the names of
// all its categories in this table, and each row's index into them, which is −1
// for a gap. A column of numbers or dates has no names, and 0 where it has a
// value. A name that is not among the columns gives nil for both.
func (t *Table) Categories(name string) (names []string, index []int32) {
	at := slices.Index(t.Columns(), name)
	if at < 0 {
		return nil, nil
	}
	c, index := t.features[at], make([]int32, t.Len())
	cells := t.sheet.Cells(c.index)
	if c.kind != category {
		for row := range index {
			if math.IsNaN(c.value(cells.At(t.rows.at(row)))) {
				index[row] = -1
			}
		}
		return nil, index
	}
	own := *c // finding levels writes to the column
	levels, _ := t.levels(&own)
	for _, l := range levels {
		names = append(names, l.name)
	}
	book := newCodebook(codes(levels))
	for row := range index {
		index[row] = int32(book.find(cells.At(t.rows.at(row))).code)
	}
	return names, index
}
