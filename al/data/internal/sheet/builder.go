package sheet

import (
	"fmt"
	"sync/atomic"

	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/vec"
)

// Builder makes a sheet from a format that stores its table by column. Each cell
// must be made by its [ColumnBuilder], and stored once. Columns may be filled concurrently.
type Builder struct {
	Columns []ColumnBuilder

	sheet *Sheet
	extremes
	held atomic.Int64 // bytes of text
}

// NewBuilder starts a sheet, whose size the caller has checked. The size of the file
// bounds the text that the cells may hold.
func NewBuilder(names []string, rows int, fileSize int64) *Builder {
	s := &Sheet{Layout: Layout{Rows: rows, Columns: Name(names)}, Values: huge.Unset(rows * len(names)), Stride: len(names)}
	s.FileSize = fileSize
	b := &Builder{Columns: make([]ColumnBuilder, len(names)), sheet: s, extremes: noExtremes(len(names))}
	for j := range b.Columns {
		b.Columns[j].builder = b
	}
	return b
}

// Store sets the rows from first to before end, and the columns from j on, to some
// parts side by side. A part has the cells of one column, or of several row by row.
// It fails once the cells hold more text than the file's size allows.
func (b *Builder) Store(first, end, j int, parts [][]float64) error {
	n := end - first
	rows := vec.Wrap(b.sheet.Values, b.sheet.Rows, b.sheet.Stride).Range(first, end)
	for len(parts) > 0 {
		width := 0
		for width < len(parts) && len(parts[width]) == n {
			width++
		}
		if width > 0 {
			vec.Interleave(rows.Slice(0, n, j, j+width), parts[:width])
			parts = parts[width:]
		} else {
			width = len(parts[0]) / n
			vec.Copy(rows.Slice(0, n, j, j+width), vec.Wrap(parts[0], n, width))
			parts = parts[1:]
		}
		vec.Widen(b.low[j:j+width], b.high[j:j+width], rows.Slice(0, n, j, j+width))
		j += width
	}
	if b.isFull() {
		return fmt.Errorf("the table's text is %w", ForCells.Exceeded(b.sheet.FileSize))
	}
	return nil
}

func (b *Builder) isFull() bool { return b.held.Load() > ForCells.Bytes(b.sheet.FileSize) }

// Sheet returns the finished sheet, which the builder must not change again.
func (b *Builder) Sheet() *Sheet {
	s := b.sheet
	for j := range b.Columns {
		c := &b.Columns[j]
		c.finish()
		s.Columns[j].sum([]*tally{&c.tally})
		s.setExtremes(j, b.extremes, j)
		s.Columns[j].text = func(row int) string { return c.spell(row, s.Values[row*s.Stride+j]) }
	}
	return s
}
