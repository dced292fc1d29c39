package data

import (
	"math"
	"regexp"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

var (
	// What pandas, R and readr call an index that had no name.
	indexName = regexp.MustCompile(`^(unnamed:\d+|indexlevel\d+|level0|index)$|^\.\.\.\d+$`)
	idName    = regexp.MustCompile(`(^|[^\pL])(?i:id|uuid|guid)([^\pL]*$|[^\pL]+(?i:no|nr|num|number|code)\.?$)|\p{Ll}(Id|ID|UUID|Uuid)$|^(?i:id)[_ ]|^(?i:row|user|customer|patient|sample|record|subject|item|order)id$`)
	// Names that suggest an ID if the values hardly repeat.
	serialName = regexp.MustCompile(`(^|[^\pL])(?i:no|nr|num|number|code|key|serial|row|rownames|index|idx)\.?$|\p{Ll}(No|Nr|Number|Code|Key|Index)$|^#$`)
)

// The rows from which chance seldom gives distinct whole numbers that fill a range, or half of one.
const fewestCounted, fewestHalved = 10, 50

// isIndex reports whether column j is a row index, which programs write anew
// whenever they save a table. If it comes first, its name alone decides, so
// that no change to the rows can change the answer.
func (t *Table) isIndex(j int) bool {
	c := t.sheet.Columns[j]
	if !c.Unnamed && !indexName.MatchString(cell.FoldName(c.Name)) && !indexName.MatchString(c.Name) {
		return false
	}
	return j == 0 || t.sheet.Count(j, cell.Number) > 0 && t.allWhole(j) && t.hardlyRepeats(j)
}

// identifies returns why a column names rows and does not describe them, or "".
func (t *Table) identifies(c *column) string {
	s, j := t.sheet, c.index
	switch {
	case s.Count(j, cell.Missing) == s.Rows:
		return whyEmpty
	case s.Count(j, cell.Date) > 0 || !t.allWhole(j):
		return ""
	case t.isIndex(j) && s.Count(j, cell.Word) == 0:
		return whyIndex
	case idName.MatchString(c.name):
		return "its name says that it is an ID"
	case t.countsRows(j):
		return whyCounter
	case serialName.MatchString(c.name) && s.Rows >= fewestCounted && t.hardlyRepeats(j):
		return whySerial
	}
	return ""
}

// allWhole reports whether every number in column j is a whole one, as far as a spread of rows shows.
func (t *Table) allWhole(j int) bool {
	return !slices.ContainsFunc(t.spread(j), func(c cell.Cell) bool { return c.Kind() == cell.Number && !whole(c.Float()) })
}

func whole(v float64) bool { return v == math.Trunc(v) }

// hardlyRepeats reports whether over nine tenths of a spread of column j are distinct.
func (t *Table) hardlyRepeats(j int) bool {
	cells := t.spread(j)
	slices.Sort(cells)
	return 10*len(slices.Compact(cells)) > 9*len(cells)
}

// spread returns up to a thousand cells of column j, evenly spaced.
func (t *Table) spread(j int) []cell.Cell {
	const most = 1000
	column, step := t.sheet.Cells(j), (t.sheet.Rows+most-1)/most
	cells := make([]cell.Cell, 0, t.sheet.Rows/step+1)
	for i := 0; i < t.sheet.Rows; i += step {
		cells = append(cells, column.At(i))
	}
	return cells
}

// countsRows reports whether column j holds distinct whole numbers that are too
// dense for chance: all of a range, or, with enough rows, half of it, as after
// filtering. Their order does not matter, since a file may have been sorted.
func (t *Table) countsRows(j int) bool {
	n := t.sheet.Rows
	if n < fewestCounted || t.sheet.Count(j, cell.Number) < n {
		return false
	}
	span := n
	if n >= fewestHalved {
		span = 2 * n
	}
	first := t.sheet.Cells(j).At(0).Float()
	low, high := first, first
	seen := make([]uint64, span/32+1)
	return t.firstRow(j, func(c cell.Cell) bool {
		v := c.Float()
		if low, high = min(low, v), max(high, v); !whole(v) || high-low >= float64(span) {
			return true
		}
		k := int(v-first) + span
		again := seen[k/64]>>(k%64)&1 == 1
		seen[k/64] |= 1 << (k % 64)
		return again
	}) < 0
}
