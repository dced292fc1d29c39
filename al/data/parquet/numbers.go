package parquet

import (
	"bytes"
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
	large   []int64   // the integers that a float64 would round; each stands as the [cell.Code] of its place, from 1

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
		if data.Kind() == encoding.Double {
			return data.Double()
		}
		c.decoded = c.widen(c.decoded, data)
		return c.decoded
	}
	if dictionary != c.entriesOf {
		c.entries, c.entriesOf = c.widen(c.entries, dictionary.Page().Data()), dictionary
	}
	decoded, entries := resize(c.decoded, len(data.Int32())), c.entries
	for i, k := range data.Int32() {
		decoded[i] = entries[k]
	}
	c.decoded = decoded
	return decoded
}

func resize[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }

// widen returns values as float64s, in dst if they fit.
func (c *numbers) widen(dst []float64, values encoding.Values) []float64 {
	switch values.Kind() {
	case encoding.Double:
		return append(dst[:0], values.Double()...)
	case encoding.Float:
		return convert(dst, values.Float())
	case encoding.Int32:
		return convert(dst, values.Int32())
	}
	dst = convert(dst, values.Int64())
	for i, v := range values.Int64() {
		if !isExact(v) {
			c.large = append(c.large, v)
			dst[i] = cell.Code(len(c.large)).Float()
		}
	}
	return dst
}

func convert[T float32 | int32 | int64](dst []float64, values []T) []float64 {
	dst = resize(dst, len(values))
	for i, v := range values {
		dst[i] = float64(v)
	}
	return dst
}

// next returns n numbers of a column that is no list, which are valid until the next call.
// They are copied only where a page ends among them.
func (c *numbers) next(n int) (run []float64, err error) {
	if len(c.ready) >= n {
		run, c.ready = c.ready[:n], c.ready[n:]
		return run, nil
	}
	for c.list = c.list[:0]; len(c.list) < n; {
		if err := c.refill(); err != nil || len(c.ready) == 0 {
			return nil, endedEarly(err)
		}
		taken := min(n-len(c.list), len(c.ready))
		c.list, c.ready = append(c.list, c.ready[:taken]...), c.ready[taken:]
	}
	return c.list, nil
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

// set stores one of the numbers that were returned.
func (c *numbers) set(b *sheet.Builder, row, j int, v float64) {
	if code := cell.Of(v); len(c.large) > 0 && code.Kind() == cell.Word && code != null {
		b.Text(row, j, strconv.AppendInt(nil, c.large[code.Place()-1], 10))
	} else {
		b.Number(row, j, v)
	}
}
