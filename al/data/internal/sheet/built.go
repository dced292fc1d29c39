package sheet

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// ColumnBuilder makes the cells of a column, in the order of their rows. It counts them, and
// keeps what a cell cannot hold. A finite number is its own cell, and needs no call.
type ColumnBuilder struct {
	builder *Builder
	tally

	// By row, the place of its text from 1, or minus the microseconds that its time has
	// beyond the cell's. It is nil while all are 0.
	details []int32
	layout  string // in which times are written

	// A compressed file repeats a text for nothing, so repeats are kept once.
	known  map[uint64]entry // by the text's hash
	texts  []keptText
	blocks [][]byte // which, unlike one growing slice, leave no copies behind

	dictionary []entry // by code
}

// entry is a cell with its detail, and the number of rows that have had its code.
type entry struct {
	cell         float64
	detail, uses int32
}

// keptText is a text's place in the blocks, and how many of its rows the tally has yet to count.
type keptText struct{ block, start, end, repeats int32 }

const (
	blockSize    = 1 << 20
	longText     = 64 // bytes, from which a text is always worth looking up
	textOverhead = 32 // bytes that a kept text takes besides its own
)

// Number returns the cell for v. NaN is a missing value.
func (c *ColumnBuilder) Number(row int, v float64) float64 {
	switch {
	case math.IsNaN(v):
		return c.Missing()
	case math.IsInf(v, 0):
		return c.Text(row, []byte(cell.Format(v)))
	}
	return v
}

// Missing returns the cell of a missing value.
func (c *ColumnBuilder) Missing() float64 {
	c.count(cell.Blank, 1)
	return cell.Blank.Float()
}

// Text returns the cell that a file with this text would have. It must be UTF-8.
func (c *ColumnBuilder) Text(row int, text []byte) float64 {
	if len(text) == 0 {
		return c.Missing()
	}
	hash := xxh3.Hash(text)
	if e, found := c.known[hash]; found && bytes.Equal(c.text(e.detail), text) {
		c.details[row] = e.detail
		c.texts[e.detail-1].repeats++
		return e.cell
	}
	v, _ := c.read(slices.Clip(text), '.', row)
	if c.builder.held.Add(int64(len(text)) + textOverhead); c.builder.isFull() {
		return v.Float()
	}
	if c.known == nil {
		c.known = map[uint64]entry{}
	}
	if c.detailed()[row] = c.keep(text); len(c.known) < MaxLevels || len(text) >= longText {
		c.known[hash] = entry{cell: v.Float(), detail: c.details[row]}
	}
	return v.Float()
}

// Time is like [ColumnBuilder.Text] for a time in a layout, which must be one that
// reads as a date, and the same for all of the column.
func (c *ColumnBuilder) Time(row int, t time.Time, layout string) float64 {
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return c.Text(row, t.UTC().AppendFormat(nil, layout))
	}
	c.layout = layout
	return c.instant(row, t.UnixMicro())
}

// Times is like [ColumnBuilder.Time] for the rows from first on, whose times are whole numbers
// of a unit since 1970 began. It makes cells in place, and leaves to other those that are NaN or centuries away.
func (c *ColumnBuilder) Times(first int, times []float64, unit time.Duration, layout string, other func(row int, v float64) float64) {
	c.layout = layout
	scale := float64(unit.Microseconds())
	for i, v := range times {
		if micros := v * scale; math.Abs(micros) < 1<<53 {
			times[i] = c.instant(first+i, int64(micros))
		} else {
			times[i] = other(first+i, v)
		}
	}
}

func (c *ColumnBuilder) instant(row int, micros int64) float64 {
	date, rest := cell.OfMicros(micros)
	if rest > 0 {
		c.detailed()[row] = -rest
	}
	c.counts[cell.Date]++ // as count would, but without asking each cell its kind
	c.orders[cell.NoOrder]++
	return date.Float()
}

// NewDictionary forgets what codes stood for. They count from 0 to before size, and −1 may stand for null.
func (c *ColumnBuilder) NewDictionary(size int) {
	c.countUses()
	c.dictionary = make([]entry, 1+size)
}

// countUses counts the rows that took their cells from the dictionary, and drops it.
func (c *ColumnBuilder) countUses() {
	for _, e := range c.dictionary {
		if repeats := max(0, e.uses-1); e.detail > 0 {
			c.texts[e.detail-1].repeats += repeats
		} else {
			c.count(cell.Of(e.cell), int(repeats))
		}
	}
	c.dictionary = nil
}

// Coded stores in dst the cells of the rows from first on, which have the given codes.
// It calls define to make the cell of the first row that has each.
func (c *ColumnBuilder) Coded(dst []float64, first int, codes []int32, define func(row int, code int32) (float64, error)) (err error) {
	details := c.detailed()[first:]
	for i := 0; ; i++ {
		if i += lookUp(dst[i:], details[i:], codes[i:], c.dictionary); i == len(codes) {
			return nil
		}
		if dst[i], err = define(first+i, codes[i]); err != nil {
			return err
		}
		c.dictionary[1+codes[i]] = entry{dst[i], details[i], 1}
	}
}

// lookUp returns how many codes it found before one that is new.
func lookUp(cells []float64, details, codes []int32, dictionary []entry) int {
	cells, details = cells[:len(codes)], details[:len(codes)]
	for i, code := range codes {
		e := &dictionary[1+code]
		if e.uses == 0 {
			return i
		}
		cells[i], details[i] = e.cell, e.detail
		e.uses++
	}
	return len(codes)
}

func (c *ColumnBuilder) detailed() []int32 {
	if c.details == nil {
		c.details = make([]int32, c.builder.sheet.Rows)
	}
	return c.details
}

func (c *ColumnBuilder) keep(text []byte) (place int32) {
	if len(c.blocks) == 0 || len(c.blocks[len(c.blocks)-1]) >= blockSize {
		c.blocks = append(c.blocks, nil)
	}
	last := len(c.blocks) - 1
	start := len(c.blocks[last])
	c.blocks[last] = append(c.blocks[last], text...)
	c.texts = append(c.texts, keptText{block: int32(last), start: int32(start), end: int32(start + len(text))})
	return int32(len(c.texts))
}

func (c *ColumnBuilder) text(place int32) []byte {
	at := c.texts[place-1]
	return c.blocks[at.block][at.start:at.end]
}

// finish completes the tally.
func (c *ColumnBuilder) finish() {
	c.countUses()
	for k, kept := range c.texts {
		if kept.repeats > 0 {
			c.repeat(c.text(int32(k+1)), int(kept.repeats))
		}
	}
	c.known = nil
}

// spell returns the text of a row, which has the cell v.
func (c *ColumnBuilder) spell(row int, v float64) string {
	var detail int32
	if c.details != nil {
		detail = c.details[row]
	}
	switch {
	case detail > 0:
		return string(c.text(detail))
	case cell.Of(v).Kind() == cell.Date:
		return time.UnixMicro(cell.Of(v).Micros() - int64(detail)).UTC().Format(c.layout)
	}
	return cell.Format(v)
}
