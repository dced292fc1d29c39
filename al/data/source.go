package data

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Source is a table that has not been read yet. A [*Table] is a Source too.
type Source interface {
	Load() (*Table, error)
}

// File returns the table in the file at path. Without a header its columns are
// c1, c2, …. Each Load sees the file as it is at that moment.
func File(path string, opts ...Option) Source {
	return With(recipe{origin: path, name: filepath.Base(path), read: func(o format.Options) (*sheet.Sheet, error) {
		return format.Read(path, o)
	}}, opts...)
}

// Cells returns the header and the rows of a file as text. It finds the table
// as [File] does but gives the columns no meaning, so no value is an error. In
// an export or a sheet, cells lose the apostrophe that kept them from being formulas.
func Cells(path string, opts ...Option) (header []string, rows [][]string, err error) {
	r, _ := resolve(File(path, opts...)) // only a foreign Source can fail
	s, err := r.sheet()
	if err != nil {
		return nil, nil, r.place(err)
	}
	s = meaning(s)
	rows = make([][]string, s.Rows)
	for i := range rows {
		rows[i] = s.Record(i)
	}
	if err := s.Err(); err != nil {
		return nil, nil, r.place(err)
	}
	return s.Header(), rows, nil
}

// Records returns the table with these columns and rows, whose cells are read by
// the same rules as a file's. Every row keeps its place, even if it is blank.
// The slices must not change before Load.
func Records(columns []string, rows [][]string) Source {
	return recipe{name: "records", read: func(o format.Options) (*sheet.Sheet, error) {
		return sheet.FromRecords(columns, rows, o.Options)
	}}
}

// FromMatrix returns the rows of x as an unlabelled table with the columns c1,
// c2, …, all of them features. NaN is missing, and an infinity is an error. The
// table never modifies x but may share it, so x must not change after Load.
func FromMatrix(x mat.Matrix) Source {
	return recipe{name: "matrix", read: func(format.Options) (*sheet.Sheet, error) { return matrixSheet(x) }}
}

// FromLabelled is like [FromMatrix], with one more column, "label", that holds
// each row's class, exactly as it is spelt. An empty string is an unlabelled row.
func FromLabelled(x mat.Matrix, labels []string) Source {
	return recipe{name: "matrix", label: "label", read: func(format.Options) (*sheet.Sheet, error) {
		s, err := matrixSheet(x)
		if err != nil {
			return nil, err
		}
		if len(labels) != s.Rows {
			return nil, fmt.Errorf(`there are %d labels for %d rows; give one for each row, with "" for an unlabelled one`, len(labels), s.Rows)
		}
		kept := slices.Clone(labels)
		s = s.Add("label", func(row int) string { return kept[row] })
		s.Columns[len(s.Columns)-1].Declared = sheet.Literal
		return s, nil
	}}
}

func matrixSheet(x mat.Matrix) (*sheet.Sheet, error) {
	dense, isDense := x.(*mat.Dense)
	var rows, columns int
	if x != nil && (!isDense || dense != nil) {
		rows, columns = x.Dims()
	}
	if rows == 0 || columns == 0 {
		return nil, errors.New("there are no rows; give a matrix with at least one row and one column")
	}
	if err := sheet.CheckSize(rows, columns); err != nil {
		return nil, err
	}
	if !isDense {
		dense = mat.DenseCopyOf(x)
	}
	raw := dense.RawMatrix()
	return sheet.FromNumbers(raw.Data, rows, columns, raw.Stride)
}

// With returns src with further options. If src has been read already, as a
// [*Table] has, the options on how to split and decode a file have no effect.
func With(src Source, opts ...Option) Source { return amended{src, slices.Clone(opts)} }

type amended struct {
	base Source
	opts []Option
}

func (a amended) Load() (*Table, error) {
	r, err := resolve(a)
	if err != nil {
		return nil, err
	}
	return r.Load()
}

// resolve returns a recipe for src that the caller may change.
func resolve(src Source) (recipe, error) {
	switch src := src.(type) {
	case recipe:
		return src, nil
	case amended:
		r, err := resolve(src.base)
		for _, option := range src.opts {
			if option != nil {
				option(&r)
			}
		}
		return r, err
	case *Table:
		if src != nil && src.contents != nil {
			return src.recipe, nil
		}
	case nil:
	default:
		t, err := src.Load()
		if err != nil {
			return recipe{}, err
		}
		return resolve(t)
	}
	return recipe{}, errors.New("there is no table; give a source such as data.File(path)")
}

// Error is a fault in a table, with its place as far as that is known.
type Error struct {
	File   string // the path, or the table's name
	Line   int    // from 1; 0 if unknown
	Row    int    // from 0; -1 if unknown
	Column string
	Err    error // the cause, and what to do next
}

// Error returns the place and then the cause.
func (e *Error) Error() string {
	place := []string{e.File}
	switch {
	case e.Line > 0 && e.Row >= 0:
		place = append(place, fmt.Sprintf("line %d (row %d)", e.Line, e.Row))
	case e.Line > 0:
		place = append(place, fmt.Sprint("line ", e.Line))
	case e.Row >= 0:
		place = append(place, fmt.Sprint("row ", e.Row))
	}
	if e.Column != "" {
		place = append(place, fmt.Sprintf("column %q", e.Column))
	}
	return strings.Join(place, ", ") + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// place returns err as an [*Error] about the recipe's table.
func (r recipe) place(err error) error {
	if placed, ok := errors.AsType[*Error](err); ok { // by one side of a join
		return placed
	}
	at := &sheet.Error{Row: -1, Err: err}
	errors.As(err, &at)
	return &Error{File: cmp.Or(r.origin, r.name), Line: at.Line, Row: at.Row, Column: at.Column, Err: at.Err}
}
