package parquet

import (
	"fmt"
	"slices"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// leaf is one of the file's columns.
type leaf struct {
	table    *table
	path     []string
	name     string
	repeated bool
	paged    bool     // numbers can read it
	length   int      // of a list that is spread over columns, or else 0
	classes  []string // that its codes stand for
	encoder

	// Where the cells say more than the stored values do, row keys rest on those.
	plain  *encoder
	stored []float64
}

func (t *table) newLeaf(path []string, unspread bool) (*leaf, error) {
	found, _ := t.files[0].Schema().Lookup(path...)
	plain := plainEncoder(found.Node.Type())
	l := &leaf{table: t, path: path, repeated: found.MaxRepetitionLevel > 0, encoder: plain}
	if n := len(path); l.repeated && n > 2 && path[n-2] == "list" {
		path = path[:n-2]
	}
	l.name = strings.Join(path, ".")
	if meant, differs := meaningEncoder(t.annotations[found.ColumnIndex], l.repeated); differs {
		l.encoder, l.plain = meant, &plain
	}
	if kind := found.Node.Type().Kind(); !l.repeated && t.declared.classes[l.name] != nil && (kind == pq.Int32 || kind == pq.Int64) {
		l.classes, l.plain = t.declared.classes[l.name], &plain
	}
	l.paged = l.annotated == nil && l.plain == nil && slices.Contains([]pq.Kind{pq.Int32, pq.Int64, pq.Float, pq.Double}, found.Node.Type().Kind())
	if !l.repeated || !l.numeric || unspread && plain.annotated != nil {
		return l, nil
	}
	var err error
	if l.length, err = l.commonLength(); l.length > 0 {
		l.plain = nil
	}
	return l, err
}

func (l *leaf) numbers() *numbers { return &numbers{pages: l.table.pages(l.path)} }

func (l *leaf) commonLength() (length int, err error) {
	if l.paged {
		lists := l.numbers()
		defer lists.close()
		return commonLength(l.table.rows, lists.row)
	}
	lists := l.table.newCursor(l.path)
	defer lists.close()
	return commonLength(l.table.rows, lists.row)
}

// commonLength returns the length of the lists that have items, or 0 if they differ.
func commonLength[T any](rows int, next func() ([]T, error)) (length int, err error) {
	for range rows {
		items, err := next()
		if err != nil || len(items) > 0 && length > 0 && len(items) != length {
			return 0, err
		}
		length = max(length, len(items))
	}
	return length, nil
}

func (l *leaf) names() []string {
	if l.length == 0 {
		return []string{l.name}
	}
	names := make([]string, l.length)
	for k := range names {
		names[k] = format.ItemName(l.name, k)
	}
	return names
}

func (l *leaf) start(b *sheet.Builder, column int) (filler, func()) {
	switch {
	case l.paged && l.length > 0:
		return startLists(b, column, l.numbers(), l.length)
	case l.plain != nil:
		l.stored = make([]float64, l.table.rows)
	}
	c := &codes{cursor: l.table.newCursor(l.path)}
	if l.repeated {
		return func(first, end int) error { return l.storeLists(b, c.cursor, column, first, end) }, c.close
	}
	return func(first, end int) error { return l.storeValues(b, c, column, first, end) }, c.close
}

func (l *leaf) storeValues(b *sheet.Builder, c *codes, column, row, end int) error {
	for row < end {
		codes, values, err := c.next(end - row)
		if err != nil {
			return err
		}
		for _, code := range codes {
			if first := &c.firstRows[code-nullCode]; *first > 0 {
				if b.Repeat(row, column, int(*first-1)); l.plain != nil {
					l.stored[row] = l.stored[*first-1]
				}
			} else {
				*first, c.buffer[0] = int32(row+1), c.value(code)
				if err := l.storeValue(b, row, column, &c.buffer[0]); err != nil {
					return err
				}
			}
			row++
		}
		for k := range values {
			if err := l.storeValue(b, row, column, &values[k]); err != nil {
				return err
			}
			row++
		}
	}
	return nil
}

func (l *leaf) storeValue(b *sheet.Builder, row, column int, v *pq.Value) error {
	if l.plain != nil {
		l.scratch = l.plain.append(l.scratch[:0], *v)
		l.stored[row] = cell.Read(l.scratch, '.').Float()
	}
	if l.classes != nil && !v.IsNull() {
		return l.setClass(b, row, column, v)
	}
	l.set(b, row, column, v)
	return nil
}

func (l *leaf) setClass(b *sheet.Builder, row, column int, v *pq.Value) error {
	code := v.Int64()
	if v.Kind() == pq.Int32 {
		code = int64(v.Int32())
	}
	if code < -1 || code >= int64(len(l.classes)) {
		return &sheet.Error{Row: row, Column: l.name, Err: fmt.Errorf("%d is not the code of one of the %d classes that the file declares; correct it, or write -1 for none", code, len(l.classes))}
	}
	if l.scratch = l.scratch[:0]; code >= 0 {
		l.scratch = append(l.scratch, l.classes[code]...)
	}
	b.Text(row, column, l.scratch)
	return nil
}

func (l *leaf) storeLists(b *sheet.Builder, c *cursor, column, first, end int) error {
	for row := first; row < end; row++ {
		items, err := c.row()
		if err != nil {
			return err
		}
		for k := range l.length {
			if items == nil {
				b.Text(row, column+k, nil)
			} else {
				l.set(b, row, column+k, &items[k])
			}
		}
		if l.length > 0 {
			continue
		}
		b.Text(row, column, l.list(items))
		if l.plain != nil {
			l.stored[row] = cell.Read(l.plain.list(items), '.').Float()
		}
	}
	return nil
}

func (l *leaf) finish(s *sheet.Sheet, column int) {
	switch {
	case l.classes != nil:
		s.Columns[column].Declared = sheet.Literal
	case l.text && !l.repeated:
		s.Columns[column].Declared = sheet.Text
	}
	if l.plain != nil {
		s.SetStored(column, l.stored)
	}
	s.Spread = s.Spread || l.length > 0
}
