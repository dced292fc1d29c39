package sheet

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
)

// Builder makes a sheet from a format that stores its table by column. A cell is
// 0 until it is set, which it may be once. A column's cells must be set in order.
// Columns may be filled concurrently.
type Builder struct {
	// FileSize bounds the text that the cells may hold; see [Builder.Err].
	FileSize int64

	sheet    *Sheet
	columns  []builtColumn
	extremes []extremes
	held     atomic.Int64 // bytes of text
}

// builtColumn keeps the text of the cells that were not given as numbers. A
// compressed file repeats a text for nothing, so repeats are kept once.
type builtColumn struct {
	tally
	ids    []int32          // by row, counting texts from 1; nil while there are none
	known  map[uint64]int32 // by hash
	texts  []span
	blocks [][]byte // which, unlike one growing slice, leave no copies behind
}

type span struct{ block, start, end int32 }

const (
	blockSize = 1 << 20
	longText  = 64 // bytes, from which a text is always worth looking up
)

// NewBuilder starts a sheet, whose size the caller has checked.
func NewBuilder(names []string, rows int) *Builder {
	s := &Sheet{Layout: Layout{Rows: rows, Columns: Name(names)}, Values: huge.Floats(rows * len(names)), Stride: len(names)}
	return &Builder{sheet: s, columns: make([]builtColumn, len(names)), extremes: noExtremes(len(names))}
}

// Number sets a cell to v. NaN is a missing value.
func (b *Builder) Number(row, j int, v float64) {
	if math.Abs(v) <= math.MaxFloat64 {
		b.sheet.Values[row*b.sheet.Stride+j] = v
		b.extremes[j].widen(v)
	} else {
		b.Text(row, j, []byte(cell.Format(v)))
	}
}

// Numbers sets the cells of column j from a row on, and returns how many. It
// leaves to [Builder.Number] the first value that is not between earlier ones.
func (b *Builder) Numbers(row, j int, values []float64) int {
	cells, stride, e := b.sheet.Values[row*b.sheet.Stride+j:], b.sheet.Stride, b.extremes[j]
	for i, v := range values {
		if !(v >= e.low && v <= e.high) {
			return i
		}
		cells[i*stride] = v
	}
	return len(values)
}

// Text sets a cell as if a file had this text, which must be UTF-8.
func (b *Builder) Text(row, j int, text []byte) {
	c := &b.columns[j]
	v, _ := c.read(slices.Clip(text), '.', row)
	b.sheet.Values[row*b.sheet.Stride+j] = v.Float()
	if b.extremes[j].widen(v.Float()); len(text) == 0 {
		return
	}
	if c.ids == nil {
		c.ids, c.known = make([]int32, b.sheet.Rows), map[uint64]int32{}
	}
	hash := xxh3.Hash(text)
	id := c.known[hash]
	if id == 0 || !bytes.Equal(c.text(id), text) {
		if b.held.Add(int64(len(text)) + longText/2); b.Err() != nil {
			return
		}
		if id = c.keep(text); len(c.known) < MaxLevels || len(text) >= longText {
			c.known[hash] = id
		}
	}
	c.ids[row] = id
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
	c.texts = append(c.texts, span{int32(last), int32(start), int32(start + len(text))})
	return int32(len(c.texts))
}

func (c *builtColumn) text(id int32) []byte {
	at := c.texts[id-1]
	return c.blocks[at.block][at.start:at.end]
}

// Sheet returns the finished sheet, whose extremes are those of the cells that were set.
func (b *Builder) Sheet() *Sheet {
	s := b.sheet
	s.FileSize = b.FileSize
	for j := range b.columns {
		c := &b.columns[j]
		s.Columns[j].sum([]*tally{&c.tally})
		s.setExtremes(j, b.extremes[j])
		c.known = nil
		s.Columns[j].text = func(row int) string {
			if c.ids == nil || c.ids[row] == 0 {
				return cell.Format(s.Values[row*s.Stride+j])
			}
			return string(c.text(c.ids[row]))
		}
	}
	return s
}
