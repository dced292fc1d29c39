// Package sheet holds the cells of a table before any column has a meaning,
// and reads them from delimited text.
package sheet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/parallel"
)

// The limits on a table.
const (
	MaxRows    = 50_000_000
	MaxColumns = 20_000
	MaxCells   = 1_000_000_000
	MaxLine    = 64 << 20
	MaxLevels  = 1000 // distinct words that a column remembers
)

// CheckSize refuses a table past the limits.
func CheckSize(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return fmt.Errorf("%d columns are more than the limit of %d; keep fewer, or reduce them with PCA first", columns, MaxColumns)
	case rows > MaxRows:
		return fmt.Errorf("there are more rows than the limit of %d; use a random sample of them", MaxRows)
	case int64(rows)*int64(columns) > MaxCells:
		return fmt.Errorf("%d rows of %d columns are more than the limit of %d cells; use a random sample of the rows, or fewer columns", rows, columns, MaxCells)
	}
	return nil
}

// Sheet is a grid of cells. It does not change once it is built.
type Sheet struct {
	Layout
	Values []float64 // row-major, each a cell.Cell
	Stride int
	Text   []byte  // nil if the cells were never text, or it is borrowed
	Starts []int64 // where each row begins in the text; nil if there is none

	// OnCache, if it is not nil, does the work of [Sheet.Cache].
	OnCache func(used func(j int) bool)

	// FirstRow is the number of rows in earlier pieces of a stream. Only Errorf
	// adds it: everywhere else, rows count from the sheet's own first.
	FirstRow int
	Last     bool // no piece follows

	// Unspread reads the file again with one column for each that it stores, for
	// journals that name those. It is nil if s has them all, and may return nil.
	Unspread func() *Sheet

	record  func(row int) []string // if it is quicker than taking cell by cell
	loan    *loan                  // see Borrow
	joined  []*Sheet               // whose columns it has too
	pickers []Picker               // if its rows are the lines of a Source

	apart               int  // columns of the text that lie outside Values
	footer              int  // rows of the text below the table
	voters              int  // see Memo
	offset, linesBefore int  // of Text in a stream
	noLines             bool // the user never saw Text
}

// Layout is the part of a sheet that does not grow with its rows.
type Layout struct {
	Rows    int
	Columns []Column
	Dialect Dialect
	Decimal byte     // the mark that the numbers show or Options.Decimal gives; 0 if there is none, or columns disagree
	Notes   []string // how the file was read, in sentences

	// FullNames are the names that a header of two lines gives. Columns have those
	// of one line, on which row keys rest.
	FullNames []string
	Spare     int  // unnamed columns at the end, whose cells a row may lack
	Numbered  bool // see Options

	FileSize int64 // 0 if there is no file

	Spread  bool       // some columns are the items of a list
	Omitted []Constant // the columns of a sparse file that were left out to save memory
	Series  []string   // an absent column named by one of these and a number is all zeros
	Origin  Origin     // of a LIBSVM file
}

// Origin says which index of a LIBSVM file is the column c2. Model files store the values.
type Origin int

// The origins.
const (
	NoOrigin Origin = iota
	FromZero
	FromOne
)

// Declared is the type that a file's format gives a column, which beats any guess.
// A format sets Column.Declared on the finished sheet, or lists it in [Options].
//
// A declaration changes what cells mean and never the cells, on which row keys
// rest. So under Literal and Text a format just passes each value's text, as a
// field or to [ColumnBuilder.Text], and an empty text for a missing value.
type Declared int

// The declared types.
const (
	Undeclared Declared = iota
	Numeric             // a feature, whatever its name and values
	FreeText            // words, even where they look like numbers or dates
	Target              // the label, and so never a feature
	Index               // a row index, which is left out wherever it stands

	// Literal is a category whose values are exactly their texts, less the spaces
	// around them. Only an empty cell is missing: NA, ?, 071, 71, 1.10, a and A
	// are all values and all distinct, and whole numbers are codes.
	Literal

	// Text is a column of strings that may be anything, such as dates or IDs. If
	// they are categories or classes, then only an empty cell is missing and
	// numbers are as written, but slips such as "Spam" for "spam" still merge.
	Text
)

// Column is what is known about one column without reading it again.
type Column struct {
	Name     string
	Unnamed  bool // the header has a blank here
	Repeated bool // the header has this name more than once
	Indexed  bool // its name ends in a number that follows from a LIBSVM index
	Declared Declared
	Unclear  *Level // a number whose decimal mark nothing settles
	Watched  bool   // it may well be a category, so that its Digest is worth the time
	Summary

	shift  int   // columns before it that lie outside Values
	view   Cells // if the cells lie outside Values
	stored Cells // see Sheet.Stored
	text   func(row int) string
	picked *Sheet // the lines of a Source, if its cells are from those
}

// Summary is what reading a column's cells shows. The cache keeps its JSON.
type Summary struct {
	Counts   [4]int  // cells by cell.Kind; those of numbers are not kept, see Sheet.Count
	Orders   [4]int  // dates by cell.Order
	Levels   []Level // the distinct texts of its words, unless there are Many
	Many     bool
	Extremes []float64 // the least and greatest value of a column of numbers alone that was parsed

	// These spare most columns a second look at their text.
	Digest     uint64 // the sum of a hash of the text of each number and date
	Markers    bool   // some missing values are written out, as NA is
	Apostrophe bool   // some word starts with one
}

// Level is one distinct value of a column.
type Level struct {
	Cell  cell.Cell `json:"-"`
	Text  string    `json:"-"`
	Count int
	First int // row
}

// Count returns the number of cells of one kind in column j.
func (s *Sheet) Count(j int, kind cell.Kind) int {
	counts := s.Columns[j].Counts
	if kind == cell.Number {
		return s.Rows - counts[cell.Missing] - counts[cell.Word] - counts[cell.Date]
	}
	return counts[kind]
}

// Cells is a view of one column.
type Cells struct {
	values []float64
	stride int
}

// At returns the cell of a row.
func (c Cells) At(row int) cell.Cell { return cell.Of(c.values[row*c.stride]) }

// Cells returns column j.
func (s *Sheet) Cells(j int) Cells {
	if !s.InValues(j) {
		return s.Columns[j].view
	}
	return Cells{s.Values[s.Position(j):], s.Stride}
}

// InValues reports whether column j is a column of Values.
func (s *Sheet) InValues(j int) bool { return s.Columns[j].view.values == nil }

// Position returns which column of Values column j is, if it is [Sheet.InValues].
func (s *Sheet) Position(j int) int { return j - s.Columns[j].shift }

// Header returns the names of the columns.
func (s *Sheet) Header() []string {
	names := make([]string, len(s.Columns))
	for j, c := range s.Columns {
		names[j] = c.Name
	}
	return names
}

// Headless reports whether the columns have their names for want of a header.
func (s *Sheet) Headless() bool { return s.Columns[0].Name == DefaultName(0) && !s.Columns[0].Unnamed }

// Record returns the text of a row's cells.
func (s *Sheet) Record(row int) []string {
	record, known := make([]string, len(s.Columns)), 0
	if s.record != nil {
		known = copy(record, s.record(row))
	} else if s.Starts != nil {
		s.withText(s.Starts[row], s.Starts[row+1], func(text []byte) { s.Dialect.split(record, text) })
	}
	for j := known; j < len(record); j++ {
		if s.Starts == nil || s.Columns[j].text != nil {
			record[j] = s.Cell(row, j)
		}
	}
	return record
}

// Cell returns the text of one cell.
func (s *Sheet) Cell(row, j int) string {
	if text := s.Columns[j].text; text != nil {
		return text(row)
	}
	if lines := s.Columns[j].picked; lines != nil {
		return lines.pick(row, j)
	}
	if s.Starts == nil {
		return cell.Format(s.Values[row*s.Stride+j])
	}
	return s.field(row, j)
}

// Renamed returns s with other names for its columns.
func (s *Sheet) Renamed(names []string) *Sheet {
	renamed := *s
	renamed.Columns, renamed.FullNames = slices.Clone(s.Columns), nil
	for j, named := range Name(names) {
		c := &renamed.Columns[j]
		c.Name, c.Unnamed, c.Repeated = named.Name, named.Unnamed, named.Repeated
	}
	return &renamed
}

// Add returns s with one more column, whose cells have the given text.
func (s *Sheet) Add(name string, text func(row int) string) *Sheet {
	wider := *s
	wider.Columns = append(slices.Clip(s.Columns), s.column(Column{Name: name}, '.', text))
	return &wider
}

// Rewritten returns s with other text in the cells of column j.
func (s *Sheet) Rewritten(j int, rewrite func(row int, text string) string) *Sheet {
	old, changed := s.Columns[j], *s
	changed.Columns, changed.record = slices.Clone(s.Columns), nil
	changed.Columns[j] = s.column(Column{Name: old.Name, Unnamed: old.Unnamed, Repeated: old.Repeated, Declared: old.Declared, Unclear: old.Unclear},
		cmp.Or(s.Decimal, '.'), func(row int) string { return rewrite(row, s.Cell(row, j)) })
	return &changed
}

// column returns c with cells that have the given text.
func (s *Sheet) column(c Column, mark byte, text func(row int) string) Column {
	c.view, c.text = Cells{make([]float64, s.Rows), 1}, text
	var seen tally
	buffer := make([]byte, 0, 128) // cell.Scan needs room, and an end to the number
	for i := range s.Rows {
		buffer = append(append(buffer[:0], text(i)...), '\n')
		v, _ := seen.read(buffer[:len(buffer)-1], mark, i)
		c.view.values[i] = v.Float()
	}
	c.sum([]*tally{&seen})
	return c
}

// FromNumbers returns the sheet of a row-major matrix in which NaN is a missing value.
// It shares values unless some are missing.
func FromNumbers(values []float64, rows, columns, stride int) (*Sheet, error) {
	s := &Sheet{Layout: Layout{Rows: rows, Columns: make([]Column, columns)}, Values: values, Stride: stride}
	for j := range s.Columns {
		s.Columns[j] = Column{Name: DefaultName(j), Declared: Numeric}
	}
	var irregular atomic.Bool
	parallel.Chunks(rows, 1+1<<16/columns, func(lo, hi int) {
		var carries uint64 // only an exponent of all ones carries into the sign
		for i := lo; i < hi; i++ {
			for _, v := range values[i*stride:][:columns] {
				carries |= math.Float64bits(v)&(0x7FF<<52) + 1<<52
			}
		}
		if carries>>63 != 0 {
			irregular.Store(true)
		}
	})
	if !irregular.Load() {
		return s, nil
	}
	s.Values, s.Stride = huge.Unset(rows*columns), columns
	for i := range rows {
		for j, v := range values[i*stride:][:columns] {
			if math.IsInf(v, 0) {
				return nil, s.Errorf(i, j, "the value is %g; use a finite number, or NaN for a missing value", v)
			}
			if math.IsNaN(v) {
				v = cell.Blank.Float()
				s.Columns[j].Counts[cell.Missing]++
			}
			s.Values[i*columns+j] = v
		}
	}
	return s, nil
}

// DefaultName returns the name of column j where the file gives none.
func DefaultName(j int) string { return "c" + strconv.Itoa(j+1) }

// Error is a fault at one place in a table.
type Error struct {
	Line   int // from 1; 0 if unknown
	Row    int // from 0; -1 if unknown
	Column string
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an error about a row, and about column j unless j is negative.
func (s *Sheet) Errorf(row, j int, format string, args ...any) error {
	e := &Error{Line: s.lineOf(row), Row: s.FirstRow + row, Err: fmt.Errorf(format, args...)}
	if j >= 0 {
		e.Column = s.Columns[j].Name
	}
	return e
}

// lineOf returns the line of the user's file on which a row begins, or 0.
func (s *Sheet) lineOf(row int) (line int) {
	if s.Numbered {
		line, _ = strconv.Atoi(s.field(row, s.Stride+s.apart))
	} else if s.Starts != nil && !s.noLines {
		line = s.line(row)
	}
	return line
}

// LineErrorf returns an error about a line that is not known to be a row.
func LineErrorf(line int, format string, args ...any) error {
	return &Error{Line: line, Row: -1, Err: fmt.Errorf(format, args...)}
}
