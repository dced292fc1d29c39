package parquet

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// null is a NaN that no computation gives, so that a null list differs from a list of one NaN.
var null = cell.Code(0)

// numbers is like [cursor] for a column of floats or signed integers, which it
// takes a page at a time.
type numbers struct {
	pages

	ready   []float64 // the rest of the page
	repeats []byte    // their levels, if they are in lists
	large   []int64   // what the infinities among integers stand for, as a float64 would round them

	decoded, entries, list []float64
	entriesOf              pq.Dictionary
}

// refill makes numbers ready, unless the column has ended.
func (c *numbers) refill() error {
	for len(c.ready) == 0 {
		if err := c.turn(); err != nil || c.page == nil {
			return err
		}
		c.ready, c.repeats = c.decode(), c.page.RepetitionLevels()
		if levels := c.page.DefinitionLevels(); len(c.ready) < len(levels) {
			c.spread(levels)
		}
	}
	return nil
}

// decode returns the values of the page that are not null.
func (c *numbers) decode() []float64 {
	data, dictionary := c.page.Data(), c.page.Dictionary()
	if dictionary == nil {
		if data.Kind() == encoding.Double {
			return data.Double()
		}
		c.decoded = widen(c.decoded[:0], data, &c.large)
		return c.decoded
	}
	entries := dictionary.Page().Data()
	if dictionary != c.entriesOf {
		c.entries, c.entriesOf = widen(c.entries[:0], entries, new([]int64)), dictionary
	}
	c.decoded = c.decoded[:0]
	for _, k := range data.Int32() {
		if c.decoded = append(c.decoded, c.entries[k]); entries.Kind() == encoding.Int64 && math.IsInf(c.entries[k], 1) {
			c.large = append(c.large, entries.Int64()[k])
		}
	}
	return c.decoded
}

// widen appends values to dst. An integer that is too large is appended to large, and an infinity in its place.
func widen(dst []float64, values encoding.Values, large *[]int64) []float64 {
	switch values.Kind() {
	case encoding.Double:
		return append(dst, values.Double()...)
	case encoding.Float:
		return appendFloats(dst, values.Float())
	case encoding.Int32:
		return appendFloats(dst, values.Int32())
	}
	for _, v := range values.Int64() {
		if -1<<53 < v && v < 1<<53 {
			dst = append(dst, float64(v))
		} else {
			dst, *large = append(dst, math.Inf(1)), append(*large, v)
		}
	}
	return dst
}

func appendFloats[T float32 | int32](dst []float64, values []T) []float64 {
	for _, v := range values {
		dst = append(dst, float64(v))
	}
	return dst
}

// spread puts the nulls among the numbers that are ready. It works backwards, as it may do so in place.
func (c *numbers) spread(levels []byte) {
	next := bytes.Count(levels, []byte{c.defined})
	c.decoded = slices.Grow(c.decoded[:0], len(levels))[:len(levels)]
	for i, level := range slices.Backward(levels) {
		v := null.Float()
		if level == c.defined {
			next--
			v = c.ready[next]
		}
		c.decoded[i] = v
	}
	c.ready = c.decoded
}

// values returns the next numbers of a column that is no list: at least one, and up to most.
func (c *numbers) values(most int) ([]float64, error) {
	if err := c.refill(); err != nil || len(c.ready) == 0 {
		return nil, endedEarly(err)
	}
	values := c.ready[:min(most, len(c.ready))]
	c.ready = c.ready[len(values):]
	return values, nil
}

// row returns the items of the next row, which are none for a null or an empty list.
func (c *numbers) row() ([]float64, error) {
	if err := c.refill(); err != nil || len(c.ready) == 0 {
		return nil, endedEarly(err)
	}
	c.list = c.list[:0]
	for n := 1; len(c.ready) > 0; n = 0 { // a list may go on in the next page
		if more := bytes.IndexByte(c.repeats[n:], 0); more >= 0 {
			n += more
		} else {
			n = len(c.repeats)
		}
		if len(c.list)+n > maxList {
			return nil, c.tooLong()
		}
		if c.list, c.ready, c.repeats = append(c.list, c.ready[:n]...), c.ready[n:], c.repeats[n:]; len(c.ready) > 0 {
			break
		}
		if err := c.refill(); err != nil {
			return nil, err
		}
	}
	if len(c.list) == 1 && cell.Of(c.list[0]) == null {
		return nil, nil
	}
	return c.list, nil
}

// set stores the next of the numbers that were returned.
func (c *numbers) set(b *sheet.Builder, row, j int, v float64) {
	if len(c.large) > 0 && math.IsInf(v, 1) {
		b.Text(row, j, strconv.AppendInt(nil, c.large[0], 10))
		c.large = c.large[1:]
		return
	}
	b.Number(row, j, v)
}

// fillColumn sets the rows of one column from row to before end.
func (c *numbers) fillColumn(b *sheet.Builder, column, row, end int) error {
	for row < end {
		values, err := c.values(end - row)
		if err != nil {
			return err
		}
		for len(values) > 0 {
			n := b.Numbers(row, column, values)
			if n < len(values) {
				c.set(b, row+n, column, values[n])
				n++
			}
			row, values = row+n, values[n:]
		}
	}
	return nil
}

// fillLists spreads lists of the given length over as many columns.
func (c *numbers) fillLists(b *sheet.Builder, column, length, row, end int) error {
	for ; row < end; row++ {
		items, err := c.row()
		if err != nil {
			return err
		}
		for k := range length {
			if items == nil {
				b.Text(row, column+k, nil)
			} else {
				c.set(b, row, column+k, items[k])
			}
		}
	}
	return nil
}
