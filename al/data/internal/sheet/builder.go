package sheet

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/vec"
)

// Builder makes a sheet from a format that stores its table by column. Each cell
// must be set once, and those of a column in order. Columns
// may be filled concurrently.
type Builder struct {
	// FileSize bounds the text that the cells may hold; see [Builder.Err].
	FileSize int64

	sheet   *Sheet
	columns []builtColumn
	extremes
	held atomic.Int64 // bytes of text
}

// builtColumn keeps the text of the cells that were not given as numbers. A
// compressed file repeats a text for nothing, so repeats are kept once.
type builtColumn struct {
	tally
	ids    []int32        // by row, counting texts from 1; nil while there are none
	known  map[uint64]int // a row that has a text, by its hash
	texts  []keptText
	blocks [][]byte // which, unlike one growing slice, leave no copies behind

	times  []int64 // by row, in microseconds since 1970; nil until one is set
	layout string  // in which they are written
}

// keptText is a text's place in the blocks, and how many of its rows the tally has yet to count.
type keptText struct{ block, start, end, repeats int32 }

const (
	blockSize    = 1 << 20
	longText     = 64 // bytes, from which a text is always worth looking up
	textOverhead = 32 // bytes that a kept text takes besides its own
)

// NewBuilder starts a sheet, whose size the caller has checked.
func NewBuilder(names []string, rows int) *Builder {
	s := &Sheet{Layout: Layout{Rows: rows, Columns: Name(names)}, Values: huge.Unset(rows * len(names)), Stride: len(names)}
	return &Builder{sheet: s, columns: make([]builtColumn, len(names)), extremes: noExtremes(len(names))}
}

// Number sets a cell to v. NaN is a missing value.
func (b *Builder) Number(row, j int, v float64) {
	switch {
	case vec.Finite(v):
		b.sheet.Values[row*b.sheet.Stride+j] = v
		b.widen(j, v)
	case math.IsNaN(v):
		b.sheet.Values[row*b.sheet.Stride+j] = cell.Blank.Float()
		b.columns[j].counts[cell.Missing]++
	default:
		b.Text(row, j, []byte(cell.Format(v)))
	}
}

// Numbers has write store numbers in the rows from row to before below, and the columns from
// j to before end. It leaves those that are not finite for other to set.
func (b *Builder) Numbers(row, below, j, end int, write func(cells vec.Mat) error, other func(row, j int, v float64)) error {
	cells := vec.Wrap(b.sheet.Values, b.sheet.Rows, b.sheet.Stride).Slice(row, below, j, end)
	if err := write(cells); err != nil {
		return err
	}
	vec.Widen(b.low[j:end], b.high[j:end], cells)
	for k := j; k < end; k++ {
		if vec.Finite(b.low[k]) && vec.Finite(b.high[k]) {
			continue
		}
		for i := range cells.Rows() {
			if v := cells.At(i, k-j); !vec.Finite(v) {
				other(row+i, k, v)
			}
		}
	}
	return nil
}

// Text sets a cell as if a file had this text, which must be UTF-8.
func (b *Builder) Text(row, j int, text []byte) {
	c := &b.columns[j]
	hash := xxh3.Hash(text)
	if earlier, found := c.known[hash]; found && bytes.Equal(c.text(c.ids[earlier]), text) {
		b.Repeat(row, j, earlier)
		return
	}
	v, _ := c.read(slices.Clip(text), '.', row)
	b.sheet.Values[row*b.sheet.Stride+j] = v.Float()
	if b.widen(j, v.Float()); len(text) == 0 {
		return
	}
	if b.held.Add(int64(len(text)) + textOverhead); b.Err() != nil {
		return
	}
	if c.ids == nil {
		c.ids, c.known = make([]int32, b.sheet.Rows), map[uint64]int{}
	}
	if c.ids[row] = c.keep(text); len(c.known) < MaxLevels || len(text) >= longText {
		c.known[hash] = row
	}
}

// Time sets a cell as [Builder.Text] would to the time in a layout, which must be
// one that reads as a date, and the same for all of the column.
func (b *Builder) Time(row, j int, t time.Time, layout string) {
	c := &b.columns[j]
	v, ok := cell.OfTime(t)
	if !ok {
		b.Text(row, j, t.UTC().AppendFormat(nil, layout))
		return
	}
	if c.times == nil {
		c.times, c.layout = make([]int64, b.sheet.Rows), layout
	}
	b.sheet.Values[row*b.sheet.Stride+j], c.times[row] = v.Float(), t.UnixMicro()
	c.count(v, 1)
}

// Repeat sets a cell to that of an earlier row.
func (b *Builder) Repeat(row, j, earlier int) {
	c, s := &b.columns[j], b.sheet
	v := s.Values[earlier*s.Stride+j]
	if s.Values[row*s.Stride+j] = v; c.ids != nil && c.ids[earlier] != 0 {
		c.ids[row] = c.ids[earlier]
		c.texts[c.ids[row]-1].repeats++
		return
	}
	if c.count(cell.Of(v), 1); c.times != nil {
		c.times[row] = c.times[earlier]
	}
}

// Err returns an error once the cells hold more text than FileSize allows.
func (b *Builder) Err() error {
	if b.FileSize > 0 && b.held.Load() > ForCells.Bytes(b.FileSize) {
		return fmt.Errorf("the table's text is %w", ForCells.Exceeded(b.FileSize))
	}
	return nil
}

func (c *builtColumn) keep(text []byte) (id int32) {
	if len(c.blocks) == 0 || len(c.blocks[len(c.blocks)-1]) >= blockSize {
		c.blocks = append(c.blocks, nil)
	}
	last := len(c.blocks) - 1
	start := len(c.blocks[last])
	c.blocks[last] = append(c.blocks[last], text...)
	c.texts = append(c.texts, keptText{block: int32(last), start: int32(start), end: int32(start + len(text))})
	return int32(len(c.texts))
}

func (c *builtColumn) text(id int32) []byte {
	at := c.texts[id-1]
	return c.blocks[at.block][at.start:at.end]
}

// Sheet returns the finished sheet, which the builder must not change again.
func (b *Builder) Sheet() *Sheet {
	s := b.sheet
	s.FileSize = b.FileSize
	for j := range b.columns {
		c := &b.columns[j]
		for k, kept := range c.texts {
			if kept.repeats > 0 {
				c.repeat(c.text(int32(k+1)), int(kept.repeats))
			}
		}
		s.Columns[j].sum([]*tally{&c.tally})
		s.setExtremes(j, b.extremes, j)
		c.known = nil
		s.Columns[j].text = func(row int) string {
			switch v := s.Values[row*s.Stride+j]; {
			case c.ids != nil && c.ids[row] != 0:
				return string(c.text(c.ids[row]))
			case cell.Of(v).Kind() == cell.Date:
				return time.UnixMicro(c.times[row]).UTC().Format(c.layout)
			default:
				return cell.Format(v)
			}
		}
	}
	return s
}
