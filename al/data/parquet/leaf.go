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
	if meant, differs := meaningEncoder(found.Node.Type(), l.repeated); differs {
		l.encoder, l.plain = meant, &plain
	}
	if kind := found.Node.Type().Kind(); !l.repeated && t.declared.classes[l.name] != nil && (kind == pq.Int32 || kind == pq.Int64) {
		l.classes, l.plain = t.declared.classes[l.name], &plain
	}
	l.paged = (l.annotated == nil || l.unit > 0 && !l.repeated) && l.plain == nil && slices.Contains([]pq.Kind{pq.Int32, pq.Int64, pq.Float, pq.Double}, found.Node.Type().Kind())
	if !l.repeated || !l.numeric || unspread && plain.annotated != nil {
		return l, nil
	}
	var err error
	if l.length, err = l.commonLength(); l.length > 0 {
		l.plain = nil
	}
	return l, err
}

func (l *leaf) numbers() *numbers { return &numbers{pages: l.table.pages(l.path), encoder: &l.encoder} }

func (l *leaf) commonLength() (length int, err error) {
	if l.paged {
		lists := l.numbers()
		defer lists.close()
		values, rows := lists.count(), int64(l.table.rows)
		if mean := values / rows; !l.table.careful && values%rows == 0 && 1 < mean && mean <= maxList {
			l.table.guessed = true
			return int(mean), nil
		}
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

func (l *leaf) start(columns []sheet.ColumnBuilder) (reader, func()) {
	if l.paged && (!l.repeated || l.length > 0) {
		c := l.numbers()
		if l.repeated {
			return c.lists(columns), c.close
		}
		return c.column(&columns[0], l.table.rows), c.close
	}
	if l.plain != nil {
		l.stored = make([]float64, l.table.rows)
	}
	c := l.table.newCursor(l.path)
	if l.repeated {
		return l.lists(c, columns), c.close
	}
	return l.column(&codes{cursor: c, column: &columns[0]}), c.close
}

// column returns the reader of a column that is no list.
func (l *leaf) column(c *codes) reader {
	var cells []float64
	readCodes := l.codeReader(c)
	return func(first, n int) ([]float64, error) {
		cells = resize(cells, n)
		for i := 0; i < n; {
			codes, values, err := c.next(n - i)
			switch {
			case err != nil:
			case len(codes) > 0:
				err = readCodes(cells[i:], first+i, codes)
			default:
				err = l.readValues(c.column, cells[i:], first+i, values)
			}
			if err != nil {
				return nil, err
			}
			i += len(codes) + len(values)
		}
		return cells, nil
	}
}

// codeReader returns what stores in dst the cells of the rows from first on, which have some of c's codes.
func (l *leaf) codeReader(c *codes) func(dst []float64, first int, codes []int32) error {
	var firstRows []int // by code, from that of null
	define := func(row int, code int32) (float64, error) {
		if c.buffer[0] = c.value(code); l.plain != nil {
			firstRows = resize(firstRows, 1+c.size)
			firstRows[code-nullCode] = row
		}
		return l.read(c.column, row, &c.buffer[0])
	}
	return func(dst []float64, first int, codes []int32) error {
		if err := c.column.Coded(dst, first, codes, define); err != nil || l.plain == nil {
			return err
		}
		for i, code := range codes {
			l.stored[first+i] = l.stored[firstRows[code-nullCode]]
		}
		return nil
	}
}

// readValues stores in dst the cells of the rows from first on, which have the given values.
func (l *leaf) readValues(c *sheet.ColumnBuilder, dst []float64, first int, values []pq.Value) (err error) {
	for i := range values {
		if dst[i], err = l.read(c, first+i, &values[i]); err != nil {
			return err
		}
	}
	return nil
}

// read returns the cell of a value that is in no list.
func (l *leaf) read(c *sheet.ColumnBuilder, row int, v *pq.Value) (float64, error) {
	if l.plain != nil {
		l.scratch = l.plain.append(l.scratch[:0], *v)
		l.stored[row] = cell.Read(l.scratch, '.').Float()
	}
	if l.classes == nil || v.IsNull() {
		return l.cell(c, row, v), nil
	}
	code := v.Int64()
	if v.Kind() == pq.Int32 {
		code = int64(v.Int32())
	}
	if code < -1 || code >= int64(len(l.classes)) {
		return 0, &sheet.Error{Row: row, Column: l.name, Err: fmt.Errorf("%d is not the code of one of the %d classes that the file declares; correct it, or write -1 for none", code, len(l.classes))}
	}
	if l.scratch = l.scratch[:0]; code >= 0 {
		l.scratch = append(l.scratch, l.classes[code]...)
	}
	return c.Text(row, l.scratch), nil
}

// lists returns the reader of a column of lists.
func (l *leaf) lists(c *cursor, columns []sheet.ColumnBuilder) reader {
	return byRow(len(columns), func(row int, cells []float64) error {
		items, err := c.row()
		switch {
		case err != nil:
			return err
		case l.length == 0:
			if cells[0] = columns[0].Text(row, l.list(items)); l.plain != nil {
				l.stored[row] = cell.Read(l.plain.list(items), '.').Float()
			}
		case items == nil:
			setMissing(columns, cells)
		default:
			for k := range cells {
				cells[k] = l.cell(&columns[k], row, &items[k])
			}
		}
		return nil
	})
}

func setMissing(columns []sheet.ColumnBuilder, cells []float64) {
	for k := range cells {
		cells[k] = columns[k].Missing()
	}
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
