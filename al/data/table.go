package data

import (
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Table is a table that has been read: its cells, and the role of each column. It
// never changes, and is safe for concurrent use. Methods that take a row panic if
// it is out of range, as indexing a slice does.
type Table struct {
	*contents
	identifiable
	copyable
	recipe recipe // reads nothing again
	rows   selection

	// These wait for their first use.
	encoder func() *Encoder
	matrix  func() *mat.Dense
	keys    func() []uint64
}

// contents is what a table shares with its subsets.
type contents struct {
	sheet   *sheet.Sheet
	names   names
	written *sheet.Sheet // what the file holds, if it means something else; see meaning

	columns   []column  // one for each of the sheet's
	features  []*column // in the order of the matrix
	label, id *column   // nil if there is none

	classes []string
	spelt   []string  // the names that they had before options changed them
	renames []relabel // those changes, with each class by its own name
	class   []int16   // by row of the sheet; nil if no row is labelled
	targets []float64 // likewise for a numeric target, with NaN for an unlabelled row
}

// selection is some rows of a sheet, in any order.
type selection struct {
	chosen []int32 // nil for all
	all    int
}

func (s selection) len() int {
	if s.chosen != nil {
		return len(s.chosen)
	}
	return s.all
}

// at returns the row of the sheet behind a row of the selection.
func (s selection) at(row int) int {
	if s.chosen != nil {
		return int(s.chosen[row])
	}
	return row
}

// table returns the table of the rows that a recipe has chosen.
func (c *contents) table(r recipe) *Table {
	t := &Table{contents: c, recipe: r, rows: selection{r.rows, c.sheet.Rows}}
	t.encoder, t.matrix = sync.OnceValue(t.fitEncoder), sync.OnceValue(t.encode)
	t.keys = sync.OnceValue(func() []uint64 { return t.asWritten().hashRows(t.inKey, c.sheet.Omitted) })
	t.identifiable, t.copyable = t.identityView, t.eachPointLine
	return t
}

// asWritten returns t with the names and cells that its file holds, on which keys rest.
func (t *Table) asWritten() *Table {
	if t.written == nil {
		return t
	}
	written, c, s := *t, *t.contents, *t.sheet
	s.Columns = slices.Concat(t.written.Columns, s.Columns[len(t.written.Columns):])
	c.sheet, c.names, c.written = &s, indexNames(s.Header()), nil
	written.contents = &c
	return &written
}

// Load returns t, so that a table is a [Source].
func (t *Table) Load() (*Table, error) {
	if _, err := resolve(t); err != nil {
		return nil, err
	}
	return t, nil
}

// Name returns the name that reports and charts show.
func (t *Table) Name() string { return t.recipe.name }

// Path returns the file or folder that the table was read from, as [File] was given
// it. For a [Join] it is that of the left side, and for a table in memory it is "".
func (t *Table) Path() string { return t.recipe.origin }

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows.len() }

// Columns returns the names of the feature columns, before encoding.
func (t *Table) Columns() []string {
	names := make([]string, len(t.features))
	for k, c := range t.features {
		names[k] = c.name
	}
	return names
}

// Features returns the names of the columns of [Table.Matrix]. A category's
// look like "colour=red".
func (t *Table) Features() []string { return t.Encoder().Features() }

// Encoder returns what turns the table's rows into its [Table.Matrix].
func (t *Table) Encoder() *Encoder { return t.encoder() }

// Matrix returns the rows as the table's [Encoder] encodes them, in the columns'
// own units. All values are finite. The matrix is shared and must not be
// modified, and its stride may exceed its width.
func (t *Table) Matrix() *mat.Dense { return t.matrix() }

// Classes returns the names of the classes: numbers in rising order, and then
// words in alphabetical order.
func (t *Table) Classes() []string { return slices.Clone(t.classes) }

// Class returns a row's index into [Table.Classes], or false if it is unlabelled.
func (t *Table) Class(row int) (class int, ok bool) {
	if t.class == nil {
		return unlabelled, false
	}
	class = int(t.class[t.rows.at(row)])
	return class, class >= 0
}

// LabelColumn returns the name of the label or target column as [Table.Header] has
// it, or "" if there is none.
func (t *Table) LabelColumn() string {
	if t.label == nil {
		return ""
	}
	return t.label.name
}

// IDColumn returns the name of the column that [ID] chose as [Table.Header] has
// it, or "" if there is none.
func (t *Table) IDColumn() string {
	if t.id == nil {
		return ""
	}
	return t.id.name
}

// Header returns the names of all columns, features or not.
func (t *Table) Header() []string { return t.sheet.Header() }

// Err returns an error if [Table.Record] has needed text that is gone. That happens
// only to a file of 64 MiB or more, which is not copied, when it is
// overwritten after it was read. The table's numbers, classes and keys stay valid.
func (t *Table) Err() error {
	if err := t.sheet.Err(); err != nil {
		return t.recipe.place(err)
	}
	return nil
}

// Record returns the text of every cell of a row, as the file had it when it was
// read. If that text is gone, the cells are empty and [Table.Err] says so.
func (t *Table) Record(row int) []string {
	record := t.sheet.Record(t.rows.at(row))
	if t.recipe.hidden {
		for j, c := range t.columns {
			if c.kind == label {
				record[j] = ""
			}
		}
	}
	return record
}

// Keys returns a hash of each row's content, by which a label finds its row
// again after the file has been sorted, extended or saved by another program.
// It covers every column but the label and an unnamed row index, and does not
// depend on the order of rows or columns. Equal rows have equal keys. The slice
// is shared and must not be modified. The values never change; keys.go defines them.
func (t *Table) Keys() []uint64 { return t.keys() }

// Subset returns the table of the given rows, in that order, with an [Encoder]
// that is learnt from them alone. Its columns and classes are those of t. Nil
// stands for every row; otherwise there must be at least one, or Subset panics.
func (t *Table) Subset(rows []int) *Table {
	r := t.recipe
	switch {
	case rows == nil && r.rows == nil:
		return t
	case rows != nil && len(rows) == 0:
		panic("data: a subset needs at least one row")
	case rows != nil:
		r.rows = make([]int32, len(rows))
		for k, row := range rows {
			if row < 0 || row >= t.Len() {
				panic(fmt.Sprintf("data: a table of %d rows has no row %d", t.Len(), row))
			}
			r.rows[k] = int32(t.rows.at(row))
		}
	}
	r.learnFrom = r.rows
	return t.table(r)
}

// Match reads another table and encodes it as t is encoded; see [Encoder.Encode].
func (t *Table) Match(other Source) (*Table, error) {
	if part, ok := other.(*Table); ok && part != nil && part.contents == t.contents {
		r := part.recipe
		r.like, r.learnFrom = t.Encoder(), nil
		return t.table(r), nil // its columns have their roles already
	}
	return t.Encoder().Encode(other)
}
