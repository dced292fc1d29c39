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
	ids    []int32              // by row, counting texts from 1; nil while there are none
	known  map[uint64]knownText // by hash
	texts  []span
	blocks [][]byte // which, unlike one growing slice, leave no copies behind
}

type knownText struct {
	id   int32
	word *Level // in the tally, if it has one
}

type span struct{ block, start, end int32 }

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

// Numbers sets the cells from a row and column j on to a block of them, which may be
// a transposed view. It leaves those that are not finite for other to set.
func (b *Builder) Numbers(row, j int, block vec.Mat, other func(row, j int, v float64)) {
	end := j + block.Cols()
	cells := vec.Wrap(b.sheet.Values, b.sheet.Rows, b.sheet.Stride).Slice(row, row+block.Rows(), j, end)
	vec.Copy(cells, block)
	vec.Widen(b.low[j:end], b.high[j:end], cells)
	for k := j; k < end; k++ {
		if vec.Finite(b.low[k]) && vec.Finite(b.high[k]) {
			continue
		}
		for i := range block.Rows() {
			if v := block.At(i, k-j); !vec.Finite(v) {
				other(row+i, k, v)
			}
		}
	}
}

// Text sets a cell as if a file had this text, which must be UTF-8.
func (b *Builder) Text(row, j int, text []byte) {
	c := &b.columns[j]
	hash := xxh3.Hash(text)
	known := c.known[hash]
	if known.id != 0 && !bytes.Equal(c.text(known.id), text) {
		known = knownText{}
	}
	if known.word != nil { // as in most rows of a category
		b.sheet.Values[row*b.sheet.Stride+j], c.ids[row] = c.again(known.word).Float(), known.id
		return
	}
	v, _ := c.read(slices.Clip(text), '.', row)
	b.sheet.Values[row*b.sheet.Stride+j] = v.Float()
	if b.widen(j, v.Float()); len(text) == 0 {
		return
	}
	if c.ids == nil {
		c.ids, c.known = make([]int32, b.sheet.Rows), map[uint64]knownText{}
	}
	if known.id == 0 {
		if b.held.Add(int64(len(text)) + textOverhead); b.Err() != nil {
			return
		}
		if known.id = c.keep(text); len(c.known) < MaxLevels || len(text) >= longText {
			c.known[hash] = knownText{known.id, c.levels[string(text)]}
		}
	}
	c.ids[row] = known.id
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

// Sheet returns the finished sheet, which the builder must not change again.
func (b *Builder) Sheet() *Sheet {
	s := b.sheet
	s.FileSize = b.FileSize
	for j := range b.columns {
		c := &b.columns[j]
		s.Columns[j].sum([]*tally{&c.tally})
		s.setExtremes(j, b.extremes, j)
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
