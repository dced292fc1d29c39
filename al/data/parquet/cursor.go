package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	pq "github.com/parquet-go/parquet-go"
)

const (
	// batch is the number of values that are decoded at a time.
	batch = 512
	// maxList is the most items in one row's list.
	maxList = 1 << 20
)

// cursor walks over the values of one column, across row groups and files.
type cursor struct {
	path          []string
	chunks        []pq.ColumnChunk // that are not open yet
	reader        pq.ColumnChunkValueReader
	buffer, ready []pq.Value
	list          []pq.Value
}

func (t *table) newCursor(path []string) *cursor {
	c := &cursor{path: path, buffer: make([]pq.Value, batch)}
	for _, file := range t.files {
		found, _ := file.Schema().Lookup(path...)
		for _, group := range file.RowGroups() {
			if group.NumRows() > 0 {
				c.chunks = append(c.chunks, group.ColumnChunks()[found.ColumnIndex])
			}
		}
	}
	return c
}

func (c *cursor) close() {
	if c.reader != nil {
		_ = c.reader.Close()
		c.reader = nil
	}
}

// refill makes values ready, unless the column has ended.
func (c *cursor) refill() error {
	for len(c.ready) == 0 && (c.reader != nil || len(c.chunks) > 0) {
		if c.reader == nil {
			c.reader, c.chunks = pq.NewColumnChunkValueReader(c.chunks[0]), c.chunks[1:]
		}
		n, err := c.reader.ReadValues(c.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return damaged(err)
		}
		if c.ready = c.buffer[:n]; n == 0 && err != nil {
			c.close()
		}
	}
	return nil
}

// values returns the next values of a column that is no list: at least one, and up to most.
func (c *cursor) values(most int) ([]pq.Value, error) {
	if err := c.refill(); err != nil || len(c.ready) == 0 {
		return nil, cmp.Or(err, damaged(io.ErrUnexpectedEOF))
	}
	values := c.ready[:min(most, len(c.ready))]
	c.ready = c.ready[len(values):]
	return values, nil
}

// row returns the items of the next row, which are none for a null or an empty list.
func (c *cursor) row() ([]pq.Value, error) {
	first, err := c.values(1)
	if err != nil {
		return nil, err
	}
	c.list = append(c.list[:0], first[0].Clone())
	for {
		if err := c.refill(); err != nil {
			return nil, err
		}
		switch {
		case len(c.list) > maxList:
			return nil, fmt.Errorf("column %q has a list of more than the limit of %d items; save the table without it", strings.Join(c.path, "."), maxList)
		case len(c.ready) > 0 && c.ready[0].RepetitionLevel() > 0:
			c.list, c.ready = append(c.list, c.ready[0].Clone()), c.ready[1:]
		case len(c.list) == 1 && c.list[0].IsNull():
			return nil, nil
		default:
			return c.list, nil
		}
	}
}
