package data

import (
	"bytes"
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

// mayBeGrouped reports whether the points in a cell without a comma could separate thousands.
func mayBeGrouped(c cell.Cell) bool { return whole(c.Float()) && c.Float() != 0 }

// copyable lets an export copy a table's lines.
type copyable = output.LineSource

// appendPointLine is the table's [output.LineSource].
func (t *Table) appendPointLine(dst []byte, row int) ([]byte, bool) {
	if t.recipe.hidden {
		return dst, false
	}
	row = t.rows.at(row)
	line, ok := t.sheet.AppendLine(dst, row)
	rest, passed := line[len(dst):], 0
	for j := t.nextMaybeGrouped(row, 0); ok && j < len(t.columns); j = t.nextMaybeGrouped(row, j+1) {
		var text []byte
		for ; passed <= j; passed++ {
			text, rest, _ = bytes.Cut(rest, []byte{','})
		}
		// The middle test spares whole numbers, as pandas writes them, the last.
		ok = bytes.IndexByte(text, '.') < 0 || bytes.HasSuffix(text, []byte(".0")) || withPoint(t.sheet.Cells(j).At(row), string(text)) == string(text)
	}
	return line, ok
}

// nextMaybeGrouped returns the first column from j on whose cell in a row of the sheet [mayBeGrouped], or the
// number of columns. Apart from its caller's calls, the loop keeps all in registers.
func (t *Table) nextMaybeGrouped(row, j int) int {
	for s := t.sheet; j < len(t.columns) && !mayBeGrouped(s.Cells(j).At(row)); {
		j++
	}
	return j
}
