package parquet

import (
	"bytes"
	"slices"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// nullCode stands for a null among the codes of values, which count from 0.
const nullCode = -1

// codes is a [cursor] for a column that is no list, and takes pages with a dictionary, or of
// booleans, as codes. A value that is repeated then needs no second look.
type codes struct {
	*cursor
	waiting, decoded []int32 // the former are the rest of the page
	dictionary       pq.Dictionary
	size             int // of the dictionary, or 2 for booleans; 0 before the first page
	column           *sheet.ColumnBuilder
}

// next returns codes or else values: at least one, and up to most.
func (c *codes) next(most int) (codes []int32, values []pq.Value, err error) {
	for len(c.waiting) == 0 && len(c.ready) == 0 {
		if c.unread != nil {
			err = c.readValues()
		} else if err = c.turn(); err == nil && c.page != nil {
			c.open()
		}
		if err != nil || c.page == nil {
			return nil, nil, endedEarly(err)
		}
	}
	codes, values = c.waiting[:min(most, len(c.waiting))], c.ready[:min(most, len(c.ready))]
	c.waiting, c.ready = c.waiting[len(codes):], c.ready[len(values):]
	return codes, values, nil
}

// open starts on a new page.
func (c *codes) open() {
	data, dictionary, levels := c.page.Data(), c.page.Dictionary(), c.page.DefinitionLevels()
	size := 2
	switch {
	case dictionary != nil:
		c.waiting, size = data.Int32(), dictionary.Len()
	case data.Kind() == encoding.Boolean && c.page.Type().Kind() == pq.Boolean:
		bits := data.Boolean()
		c.decoded = resize(c.decoded, int(c.page.NumValues()-c.page.NumNulls()))
		for i := range c.decoded {
			c.decoded[i] = int32(bits[i/8] >> (i % 8) & 1)
		}
		c.waiting = c.decoded
	default:
		c.unread = c.page.Values()
		return
	}
	if c.size == 0 || dictionary != c.dictionary {
		c.dictionary, c.size = dictionary, size
		c.column.NewDictionary(size)
	}
	if len(c.waiting) < len(levels) {
		c.decoded = spread(c.decoded, c.waiting, levels, c.defined, nullCode)
		c.waiting = c.decoded
	}
}

// value returns that of a code on the current page.
func (c *codes) value(code int32) pq.Value {
	switch {
	case code == nullCode:
		return pq.NullValue()
	case c.dictionary == nil:
		return pq.BooleanValue(code == 1)
	}
	return c.dictionary.Index(code)
}

// spread returns the values with a null at each level that is not the defined one, in dst if they
// fit. It works backwards, as it may do so in place.
func spread[T any](dst, values []T, levels []byte, defined byte, null T) []T {
	next := bytes.Count(levels, []byte{defined})
	dst = resize(dst, len(levels))
	for i, level := range slices.Backward(levels) {
		v := null
		if level == defined {
			next--
			v = values[next]
		}
		dst[i] = v
	}
	return dst
}
