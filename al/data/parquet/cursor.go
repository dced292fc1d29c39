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

// pages walks over the pages of one column, across row groups and files.
type pages struct {
	path    []string
	chunks  []chunk // that are not open yet
	reader  pq.Pages
	page    pq.Page
	defined byte // the level of a value in it that is not null
}

// chunk is a column's part of a row group. One file of a folder may allow nulls where another does not.
type chunk struct {
	pq.ColumnChunk
	defined byte
}

func (t *table) pages(path []string) pages {
	p := pages{path: path}
	for _, file := range t.files {
		found, _ := file.Schema().Lookup(path...)
		for _, group := range file.RowGroups() {
			if group.NumRows() > 0 {
				p.chunks = append(p.chunks, chunk{group.ColumnChunks()[found.ColumnIndex], byte(found.MaxDefinitionLevel)})
			}
		}
	}
	return p
}

// count returns the number of values, with nulls and empty lists, that the files declare. No page may have been read.
func (p *pages) count() (values int64) {
	for _, c := range p.chunks {
		values += c.NumValues()
	}
	return values
}

// turn moves to the next page, which is nil after the last.
func (p *pages) turn() (err error) {
	pq.Release(p.page)
	for p.page = nil; p.page == nil && (p.reader != nil || len(p.chunks) > 0); {
		if p.reader == nil {
			p.reader, p.defined, p.chunks = p.chunks[0].Pages(), p.chunks[0].defined, p.chunks[1:]
		}
		if p.page, err = p.reader.ReadPage(); errors.Is(err, io.EOF) {
			p.close()
		} else if err != nil {
			return damaged(err)
		}
	}
	return nil
}

func (p *pages) close() {
	if p.reader != nil {
		pq.Release(p.page)
		_ = p.reader.Close()
		p.reader, p.page = nil, nil
	}
}

func (p *pages) tooLong() error {
	return fmt.Errorf("column %q has a list of more than the limit of %d items; save the table without it", strings.Join(p.path, "."), maxList)
}

// endedEarly returns the error for a column that lacks a row, unless err says why.
func endedEarly(err error) error { return cmp.Or(err, damaged(io.ErrUnexpectedEOF)) }

// cursor walks over the values of one column.
type cursor struct {
	pages
	unread        pq.ValueReader // the rest of the page
	buffer, ready []pq.Value
	list          []pq.Value
}

func (t *table) newCursor(path []string) *cursor {
	return &cursor{pages: t.pages(path), buffer: make([]pq.Value, batch)}
}

// refill makes values ready, unless the column has ended.
func (c *cursor) refill() error {
	for len(c.ready) == 0 {
		if c.unread == nil {
			if err := c.turn(); err != nil || c.page == nil {
				return err
			}
			c.unread = c.page.Values()
		}
		if err := c.readValues(); err != nil {
			return err
		}
	}
	return nil
}

// readValues makes more of the page ready.
func (c *cursor) readValues() error {
	n, err := c.unread.ReadValues(c.buffer)
	if c.ready = c.buffer[:n]; errors.Is(err, io.EOF) {
		c.unread = nil
	} else if err != nil {
		return damaged(err)
	}
	return nil
}

// row returns the items of the next row, which are none for a null or an empty list.
func (c *cursor) row() ([]pq.Value, error) {
	if err := c.refill(); err != nil || len(c.ready) == 0 {
		return nil, endedEarly(err)
	}
	c.list, c.ready = append(c.list[:0], c.ready[0].Clone()), c.ready[1:]
	for {
		if err := c.refill(); err != nil {
			return nil, err
		}
		switch {
		case len(c.list) > maxList:
			return nil, c.tooLong()
		case len(c.ready) > 0 && c.ready[0].RepetitionLevel() > 0:
			c.list, c.ready = append(c.list, c.ready[0].Clone()), c.ready[1:]
		case len(c.list) == 1 && c.list[0].IsNull():
			return nil, nil
		default:
			return c.list, nil
		}
	}
}
