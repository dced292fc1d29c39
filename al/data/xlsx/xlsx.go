// Package xlsx reads Excel workbooks. It is separate from package data so that
// only its users link the library that it needs.
package xlsx

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/index"
)

func init() { format.Excel = convert }

// File is like [data.File], and also reads .xlsx and .xlsm files. In a program
// that imports this package, so does data.File.
//
// It reads the one visible worksheet that holds a table, or the one that has the
// label column; [data.Worksheet] names another. Numbers have Excel's 15 digits
// whatever their display format, and a formula has the value that was saved: it is
// an error if there is none. In the table, each cell of a merged range has its value.
func File(path string, opts ...data.Option) data.Source { return data.File(path, opts...) }

func convert(dst io.Writer, file *io.SectionReader, lines int, o format.Options) (_ format.Plan, err error) {
	defer func() { // excelize trusts some of a file's own indices
		if cause := recover(); cause != nil {
			err = damaged(fmt.Errorf("%v", cause))
		}
	}()
	size := file.Size()
	if lines > 0 {
		if file, err = firstRows(file, lines); err != nil {
			return format.Plan{}, damaged(err)
		}
	}
	book, err := open(file)
	if err != nil {
		return format.Plan{}, damaged(err)
	}
	defer book.Close()
	name, err := choose(book, o)
	if err != nil {
		return format.Plan{}, err
	}
	g, marks, err := readGrid(book, name, size)
	if err != nil {
		return format.Plan{}, err
	}
	for _, a := range marks.unsaved {
		if a.top >= o.Skip && (a.top >= len(g.lines) || g.lines[a.top] == 0) { // its row would be skipped as empty
			return format.Plan{}, unsavedError(a)
		}
	}
	o.Separator = ','
	plan := format.Plan{Options: o.Options, Binary: o.Decimal == 0, Note: fmt.Sprintf("The table is on the worksheet %q.", name)}
	if marks.merged == nil && marks.unsaved == nil && slices.Equal(g.columns, index.UpTo(len(g.columns))) {
		return plan, g.write(dst)
	}
	plan.Finish = func(s *sheet.Sheet) (*sheet.Sheet, error) {
		g.name(s)
		for _, a := range marks.unsaved { // those in a title or a total do no harm
			if row, isRow := g.rowAt(s, a.top); isRow {
				j := slices.Index(g.columns[:len(s.Columns)], a.left)
				return nil, s.Errorf(row, j, "%w", unsavedError(a))
			}
		}
		return g.fill(s, marks.merged), nil
	}
	return plan, g.write(dst)
}

func damaged(cause error) error {
	return fmt.Errorf("the workbook cannot be opened (%w); save it again, or as CSV", cause)
}

var errEnough = errors.New("enough rows were seen")

// choose returns the name of the worksheet to read.
func choose(book *workbook, o format.Options) (string, error) {
	names := book.GetSheetList()
	if o.Worksheet != "" {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, o.Worksheet) }); at >= 0 {
			return names[at], nil
		}
		return "", fmt.Errorf("there is no worksheet %q; the worksheets are %q", o.Worksheet, names)
	}
	var best []string
	highest := holdsAnything
	for _, name := range names {
		if score := rate(book, name, o.Label); score > highest {
			best, highest = []string{name}, score
		} else if score == highest {
			best = append(best, name)
		}
	}
	switch len(best) {
	case 0:
		return "", sheet.ErrEmpty
	case 1:
		return best[0], nil
	}
	return "", fmt.Errorf("the worksheets %q each hold a table; choose one, as in data.Worksheet(%q)", best, best[0])
}

// What a worksheet seems to hold, from the least to the most likely to be meant.
const (
	holdsNothing = iota // or is hidden
	holdsAnything
	holdsTable
	holdsLabel // a table with the label column
)

// rate judges a worksheet by its first rows.
func rate(book *workbook, name, label string) int {
	if visible, err := book.GetSheetVisible(name); err != nil || !visible {
		return holdsNothing
	}
	const firstRows = 30
	filled, wide, labelled := 0, 0, false
	last, cells := -1, 0
	_, _ = book.eachCell(name, func(line, _ int, text []byte) error { // reading the chosen sheet reports any error
		if line > last && filled == firstRows {
			return errEnough
		} else if line > last {
			filled, last, cells = filled+1, line, 0
		}
		if cells++; cells == 2 {
			wide++
		}
		labelled = labelled || label != "" && cell.FoldName(string(text)) == cell.FoldName(label)
		return nil
	})
	switch {
	case filled == 0:
		return holdsNothing
	case wide < 2:
		return holdsAnything
	case labelled:
		return holdsLabel
	}
	return holdsTable
}
