// Package parquet reads Parquet files. It is separate from package data so that
// only its users link the library that it needs.
package parquet

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/parallel"
)

func init() { format.Parquet = read }

// File is like [data.File], and also reads a Parquet file or a folder of them. In
// a program that imports this package, so does data.File.
//
// A null is a missing value. A field of a struct is the column "struct.field". A
// list of numbers that has one length in all rows, such as an embedding, becomes
// the columns "name_1", "name_2", …, and so does a Spark vector; any other list is
// one cell of text. A pandas index is left out, a pandas categorical is a category,
// and a Hugging Face ClassLabel has its names, with −1 as a missing value.
//
// The files in a folder and below it must have the same columns. They are read in
// the order of their names, and a subfolder called key=value adds the column key. LZO is
// not read, and a list may have 1,048,576 items.
func File(path string, opts ...data.Option) data.Source { return data.File(path, opts...) }

// field is a part of the table that makes some adjacent columns of the sheet.
type field interface {
	names() []string
	// start returns what makes the cells of its columns, and what ends that.
	start(columns []sheet.ColumnBuilder) (read reader, stop func())
	// finish adds what it knows to the built sheet.
	finish(s *sheet.Sheet, column int)
}

// reader returns the cells of n rows from first on, which follow those of its last call.
// They come row by row, and are valid until the next call.
type reader func(first, n int) (cells []float64, err error)

// byRow returns a reader that has set make the cells of each row.
func byRow(width int, set func(row int, cells []float64) error) reader {
	var cells []float64
	return func(first, n int) ([]float64, error) {
		cells = resize(cells, n*width)
		for i := range n {
			if err := set(first+i, cells[i*width:][:width]); err != nil {
				return nil, err
			}
		}
		return cells, nil
	}
}

func read(parts []format.Part, o format.Options) (s *sheet.Sheet, err error) {
	defer explainPanic(&err)
	t, err := open(parts)
	if err != nil {
		return nil, err
	}
	if s, err = t.sheet(o); err != nil && t.guessed { // perhaps wrongly, at the length of some lists
		t.careful = true
		s, err = t.sheet(o)
	}
	if err == nil && parts[0].Path != "" {
		s.Notes[0] = fmt.Sprintf("The folder's Parquet files, %d in all, are read in the order of their names.", len(parts))
	}
	return s, err
}

func (t *table) sheet(o format.Options) (*sheet.Sheet, error) {
	var fields []field
	var names []string
	var starts []int
	for paths := t.paths; len(paths) > 0; {
		f, taken, err := t.nextField(paths, o.Unspread)
		if err == nil {
			err = sheet.ForCells.Check(t.rows, len(names)+len(f.names()), t.size)
		}
		if err != nil {
			return nil, err
		}
		fields, starts, names, paths = append(fields, f), append(starts, len(names)), append(names, f.names()...), paths[taken:]
	}
	for _, p := range t.partitions {
		if !slices.Contains(names, p.name) { // polars also writes it into the files
			fields, starts, names = append(fields, p), append(starts, len(names)), append(names, p.name)
		}
	}
	if len(names) == 0 {
		return nil, sheet.ErrEmpty
	}
	if err := sheet.ForCells.Check(t.rows, len(names), t.size); err != nil {
		return nil, err
	}
	b, failures := sheet.NewBuilder(names, t.rows, t.size), make([]error, len(fields))
	starts = append(starts, len(names))
	parallel.Chunks(len(fields), groupSize(len(fields)), func(lo, hi int) { failures[lo] = fill(b, t.rows, fields[lo:hi], starts[lo:hi+1]) })
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	s := b.Sheet()
	s.Notes = []string{"The file is in Parquet format."}
	for k, f := range fields {
		f.finish(s, starts[k])
	}
	t.declared.mark(s)
	return s, nil
}

// nextField returns the field that the first of the paths begins, and how many of them it takes.
func (t *table) nextField(paths [][]string, unspread bool) (f field, taken int, err error) {
	if !unspread && isVector(paths) {
		if v, err := t.newVector(paths[:len(vectorParts)]); v != nil || err != nil {
			return v, len(vectorParts), err
		}
	}
	l, err := t.newLeaf(paths[0], unspread)
	return l, 1, err
}

// fill reads adjacent fields side by side, so that the rows being written stay in the cache.
// Their columns begin at the starts, which have one more for the end.
func fill(b *sheet.Builder, rows int, fields []field, starts []int) (err error) {
	defer explainPanic(&err)
	readers, parts := make([]reader, len(fields)), make([][]float64, len(fields))
	for k, f := range fields {
		var stop func()
		readers[k], stop = f.start(b.Columns[starts[k]:starts[k+1]])
		defer stop()
	}
	const blockCells, fewestRows = 4096, 16
	height := max(fewestRows, blockCells/max(1, starts[len(fields)]-starts[0]))
	for first := 0; first < rows; first += height {
		end := min(rows, first+height)
		for k, read := range readers {
			if parts[k], err = read(first, end-first); err != nil {
				return err
			}
		}
		if err := b.Store(first, end, starts[0], parts); err != nil {
			return err
		}
	}
	return nil
}

// groupSize returns the number of fields that one core reads side by side, so that the cores have equal
// work. Smaller groups would make more passes over the sheet, and larger ones hold more pages at once.
func groupSize(fields int) int {
	const fewest, most = 8, 32
	cores := min(runtime.GOMAXPROCS(0), (fields+fewest-1)/fewest)
	groups := cores * ((fields-1)/(most*cores) + 1)
	return (fields + groups - 1) / groups
}

// explainPanic turns a panic into an error, since the library trusts a file's own offsets and lengths.
func explainPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

func damaged(cause error) error {
	return fmt.Errorf("the Parquet file cannot be read (%w); copy it again, or save the table as CSV", cause)
}
