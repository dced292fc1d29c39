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
// the order of their names, and a subfolder called key=value adds the column key. LZO and
// Hadoop's LZ4 are not read, and a list may have 1,048,576 items.
func File(path string, opts ...data.Option) data.Source { return data.File(path, opts...) }

// field is a part of the table that makes some adjacent columns of the sheet.
type field interface {
	names() []string
	// start returns what fills its columns, the first of which is given, and what ends that.
	start(b *sheet.Builder, column int) (fill filler, stop func())
	// finish adds what it knows to the built sheet.
	finish(s *sheet.Sheet, column int)
}

// filler sets the rows from first to before end, which follow those of its last call.
type filler func(first, end int) error

// One core reads at least a cache line's worth of fields side by side, and two if that leaves no core idle.
const leastGroup = 8

func read(parts []format.Part, o format.Options) (s *sheet.Sheet, err error) {
	defer explainPanic(&err)
	t, err := open(parts)
	if err != nil {
		return nil, err
	}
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
	b := sheet.NewBuilder(names, t.rows)
	b.FileSize = t.size
	failures := make([]error, len(fields))
	group := leastGroup
	if len(fields) >= 2*leastGroup*runtime.GOMAXPROCS(0) {
		group *= 2
	}
	parallel.Chunks(len(fields), group, func(lo, hi int) { failures[lo] = fill(b, t.rows, fields[lo:hi], starts[lo:hi]) })
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	s = b.Sheet()
	if s.Notes = []string{"The file is in Parquet format."}; parts[0].Path != "" {
		s.Notes[0] = fmt.Sprintf("The folder's Parquet files, %d in all, are read in the order of their names.", len(parts))
	}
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

// fill reads adjacent columns side by side, so that the rows being written stay in the cache.
func fill(b *sheet.Builder, rows int, fields []field, starts []int) (err error) {
	defer explainPanic(&err)
	var fillers []filler
	for k := 0; k < len(fields); {
		var next filler
		var stop func()
		if leaves := plainNumbers(fields[k:]); leaves != nil {
			next, stop = startColumns(b, starts[k], leaves)
			k += len(leaves)
		} else {
			next, stop = fields[k].start(b, starts[k])
			k++
		}
		fillers = append(fillers, next)
		defer stop()
	}
	for first := 0; first < rows; first += batch {
		for _, fill := range fillers {
			if err := cmp.Or(fill(first, min(rows, first+batch)), b.Err()); err != nil {
				return err
			}
		}
	}
	return nil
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
