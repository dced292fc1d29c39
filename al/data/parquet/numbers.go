package parquet

import (
	"bytes"
	"errors"
	"slices"
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/vec"
)

// null is a NaN that no computation gives, so that a null list differs from a list of one NaN.
var null = cell.Code(0)

// numbers is like [cursor] for a column of floats, signed integers or times, which
// it takes a page at a time. Nanoseconds become microseconds.
type numbers struct {
	pages
	encoder *encoder

	ready   []float64 // the rest of the page, which [numbers.column] has made into cells
	repeats []byte    // their levels, if they are in lists
	large   []int64   // the integers that a float64 would round; each stands as the [cell.Code] of its place, from 1

	decoded, entries []float64
	joined           []float64 // a list or some cells, which may come from several pages
	entriesOf        pq.Dictionary
	integer          pq.Value // which would otherwise be allocated for each cell
}

// refill makes numbers ready, unless the column has ended.
func (c *numbers) refill() error {
	for len(c.ready) == 0 {
		if err := c.turn(); err != nil || c.page == nil {
			return err
		}
		c.ready, c.repeats = c.decode(), c.page.RepetitionLevels()
		if levels := c.page.DefinitionLevels(); len(c.ready) < len(levels) {
			c.decoded = spread(c.decoded, c.ready, levels, c.defined, null.Float())
			c.ready = c.decoded
		}
	}
	return nil
}

// decode returns the values of the page that are not null.
func (c *numbers) decode() []float64 {
	data, dictionary := c.page.Data(), c.page.Dictionary()
	if dictionary == nil {
		return c.floats(data, &c.decoded)
	}
	if dictionary != c.entriesOf {
		c.entries, c.entriesOf = c.floats(dictionary.Page().Data(), &c.entries), dictionary
	}
	decoded, entries := resize(c.decoded, len(data.Int32())), c.entries
	for i, k := range data.Int32() {
		decoded[i] = entries[k]
	}
	c.decoded = decoded
	return decoded
}

func resize[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }

// floats returns values as float64s, which it keeps in room unless they already are.
func (c *numbers) floats(values encoding.Values, room *[]float64) []float64 {
	switch values.Kind() {
	case encoding.Double:
		return values.Double()
	case encoding.Float:
		return convert(room, values.Float())
	case encoding.Int32:
		return convert(room, values.Int32())
	}
	*room = resize(*room, len(values.Int64()))
	dst, inNanos := *room, c.encoder.unit == time.Nanosecond
	for i, stored := range values.Int64() {
		v := stored
		if inNanos {
			v = stored/1000 + stored%1000>>63 // rounded down
		}
		if dst[i] = float64(v); !isExact(v) {
			c.large = append(c.large, stored)
			dst[i] = cell.Code(len(c.large)).Float()
		}
	}
	return dst
}

func convert[T float32 | int32](room *[]float64, values []T) []float64 {
	*room = resize(*room, len(values))
	dst := *room
	for i, v := range values {
		dst[i] = float64(v)
	}
	return dst
}

// column returns the reader of a column that is no list. Its cells are made a page at a
// time, and copied only where a page ends among them.
func (c *numbers) column(b *sheet.ColumnBuilder, rows int) reader {
	other := func(row int, v float64) float64 { return c.cell(b, row, v) }
	return func(first, n int) (cells []float64, err error) {
		if len(c.ready) >= n {
			cells, c.ready = c.ready[:n], c.ready[n:]
			return cells, nil
		}
		for c.joined = append(c.joined[:0], c.ready...); len(c.joined) < n; {
			c.ready = nil
			if err := c.refill(); err != nil || len(c.ready) == 0 {
				return nil, endedEarly(err)
			}
			row := first + len(c.joined)
			if page := c.ready[:min(len(c.ready), rows-row)]; c.encoder.unit > 0 {
				b.Times(row, page, max(c.encoder.unit, time.Microsecond), c.encoder.layout, other)
			} else {
				replaceNonFinite(page, func(i int, v float64) float64 { return c.cell(b, row+i, v) })
			}
			taken := min(n-len(c.joined), len(c.ready))
			c.joined, c.ready = append(c.joined, c.ready[:taken]...), c.ready[taken:]
		}
		return c.joined, nil
	}
}

// lists returns the reader of lists that are spread over columns.
func (c *numbers) lists(columns []sheet.ColumnBuilder) reader {
	return byRow(len(columns), func(row int, cells []float64) error {
		items, err := c.row()
		switch {
		case items == nil:
			setMissing(columns, cells)
			return err
		case len(items) != len(cells): // after a wrong guess at their length
			return damaged(errors.New("its lists have changed in length"))
		}
		copy(cells, items)
		replaceNonFinite(cells, func(k int, v float64) float64 { return c.cell(&columns[k], row, v) })
		return nil
	})
}

func replaceNonFinite(x []float64, with func(i int, v float64) float64) {
	if vec.Finite(vec.Dot(x, x)) {
		return
	}
	for i, v := range x {
		if !vec.Finite(v) {
			x[i] = with(i, v)
		}
	}
}

// row returns the items of the next row, which are none for a null or an empty list.
func (c *numbers) row() ([]float64, error) {
	if err := c.refill(); err != nil || len(c.ready) == 0 {
		return nil, endedEarly(err)
	}
	c.joined = c.joined[:0]
	for n := 1; len(c.ready) > 0; n = 0 { // a list may go on in the next page
		if more := bytes.IndexByte(c.repeats[n:], 0); more >= 0 {
			n += more
		} else {
			n = len(c.repeats)
		}
		if len(c.joined)+n > maxList {
			return nil, c.tooLong()
		}
		if c.joined, c.ready, c.repeats = append(c.joined, c.ready[:n]...), c.ready[n:], c.repeats[n:]; len(c.ready) > 0 {
			break
		}
		if err := c.refill(); err != nil {
			return nil, err
		}
	}
	if len(c.joined) == 1 && cell.Of(c.joined[0]) == null {
		return nil, nil
	}
	return c.joined, nil
}

// cell returns that of a number which was decoded, and is a time or not finite.
func (c *numbers) cell(b *sheet.ColumnBuilder, row int, v float64) float64 {
	switch code := cell.Of(v); {
	case vec.Finite(v):
		c.integer = pq.Int64Value(int64(v))
	case len(c.large) > 0 && code != null:
		c.integer = pq.Int64Value(c.large[code.Place()-1])
	default:
		return b.Number(row, v)
	}
	return c.encoder.cell(b, row, &c.integer)
}
