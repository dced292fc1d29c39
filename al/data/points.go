package data

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/internal/output"
)

// PointRecord is like [Table.Record], but writes numbers such as 1.234,5 with a
// decimal point, as the readers of a comma-separated file expect them.
func (t *Table) PointRecord(row int) []string {
	record := t.Record(row)
	for j, text := range record {
		record[j] = withPoint(t.sheet.Cells(j).At(t.rows.at(row)), text)
	}
	return record
}

// withPoint returns the text of a cell as [Table.PointRecord] has it.
func withPoint(c cell.Cell, text string) string {
	if c.Kind() != cell.Number || strings.IndexByte(text, ',') < 0 && (!mayBeGrouped(c) || strings.IndexByte(text, '.') < 0) {
		return text
	}
	pointed := strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	if v, err := strconv.ParseFloat(strings.TrimSpace(pointed), 64); err == nil && v == c.Float() {
		return pointed
	}
	return text
}

const leastGrouped = 1000

// mayBeGrouped reports whether the points in a cell without a comma could separate thousands.
func mayBeGrouped(c cell.Cell) bool { return math.Abs(c.Float()) >= leastGrouped && whole(c.Float()) }

// copyable lets an export copy a table's lines.
type copyable = output.LineSource

// eachPointLine is the table's [output.LineSource].
func (t *Table) eachPointLine(lo, hi int, use func(row int, line []byte)) {
	if t.recipe.hidden {
		for row := lo; row < hi; row++ {
			use(row, nil)
		}
		return
	}
	var large []int // the columns that may have thousands
	for j := range t.columns {
		if ends := t.sheet.Columns[j].Extremes; ends == nil || max(-ends[0], ends[1]) >= leastGrouped {
			large = append(large, j)
		}
	}
	for end := lo; lo < hi; lo = end { // a run of the sheet's rows at a time
		shift := t.rows.at(lo) - lo
		for end < hi && t.rows.at(end) == end+shift {
			end++
		}
		t.sheet.EachLine(lo+shift, end+shift, func(row int, line []byte) {
			if line != nil && !t.hasPoints(row, line, large) {
				line = nil
			}
			use(row-shift, line)
		})
	}
}

// hasPoints reports whether [Table.PointRecord] would leave some columns of a sheet row's line as they are.
func (t *Table) hasPoints(row int, line []byte, columns []int) bool {
	passed := 0
	for _, j := range columns {
		c := t.sheet.Cells(j).At(row)
		if !mayBeGrouped(c) {
			continue
		}
		var text []byte
		for ; passed <= j; passed++ {
			text, line, _ = bytes.Cut(line, []byte{','})
		}
		// The middle test spares whole numbers, as pandas writes them, the last.
		if bytes.IndexByte(text, '.') >= 0 && !bytes.HasSuffix(text, []byte(".0")) && withPoint(c, string(text)) != string(text) {
			return false
		}
	}
	return true
}
