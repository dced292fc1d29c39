// Package xlsx reads Excel workbooks. It is separate from package data so that
// only its users link the library that it needs.
package xlsx

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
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

func convert(dst io.Writer, file *io.SectionReader, o format.Options) (_ format.Plan, err error) {
	defer func() { // excelize trusts some of a file's own indices
		if cause := recover(); cause != nil {
			err = damaged(fmt.Errorf("%v", cause))
		}
	}()
	limit := format.MaxExpanded(file.Size())
	// Equal limits keep excelize from unpacking the user's data into temporary files.
	book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err == nil {
		defer book.Close()
		err = showValues(book)
	}
	if err != nil {
		return format.Plan{}, damaged(err)
	}
	name, err := choose(book, o)
	if err != nil {
		return format.Plan{}, err
	}
	marks, err := readMarks(book, name)
	if err != nil {
		return format.Plan{}, damaged(err)
	}
	g, err := readGrid(book, name, file.Size())
	if err != nil {
		return format.Plan{}, err
	}
	for _, a := range marks.unsaved {
		if a.top >= o.Skip && (a.top >= len(g.lines) || len(g.lines[a.top]) == 0) { // its row would be skipped as empty
			return format.Plan{}, unsavedError(a)
		}
	}
	o.Separator = ','
	plan := format.Plan{Options: o.Options, Binary: true, Note: fmt.Sprintf("The table is on the worksheet %q.", name)}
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

const isoDate = "yyyy-mm-dd hh:mm:ss"

// literals matches the parts of a number format that are not its codes.
var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// showValues replaces the workbook's number formats, in memory, so that dates
// come out in ISO form and other numbers are not rounded for display.
func showValues(book *excelize.File) error {
	iso, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(isoDate)})
	if err != nil {
		return err
	}
	formats := book.Styles.CellXfs.Xf
	dateFormat, noFormat := formats[iso].NumFmtID, new(-1)
	for k := range formats {
		style, err := book.GetStyle(k)
		if err != nil {
			return err
		}
		id := style.NumFmt // ECMA-376 part 1, 18.8.30, lists the built-in ones
		isDate := 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
		if style.CustomNumFmt != nil {
			isDate = strings.ContainsAny(literals.ReplaceAllString(*style.CustomNumFmt, ""), "dDyY")
		}
		if formats[k].NumFmtID = noFormat; isDate {
			formats[k].NumFmtID = dateFormat
		}
	}
	return nil
}

var errEnough = errors.New("enough rows were seen")

// eachRow calls visit with each row of a worksheet, empty ones included, until it fails.
func eachRow(book *excelize.File, name string, visit func(row []string) error) error {
	rows, err := book.Rows(name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		row, err := rows.Columns()
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
	return rows.Error()
}

// choose returns the name of the worksheet to read.
func choose(book *excelize.File, o format.Options) (string, error) {
	names := book.GetSheetList()
	if o.Worksheet != "" {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, o.Worksheet) }); at >= 0 {
			return names[at], nil
		}
		return "", fmt.Errorf("there is no worksheet %q; the worksheets are %q", o.Worksheet, names)
	}
	var best []string
	highest := 1
	for _, name := range names {
		if score := promise(book, name, o.Label); score > highest {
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

// promise rates the top of a worksheet: 0 if it is empty or hidden, 1 if it
// holds anything, 2 if it holds a table and 3 if that has the label column.
func promise(book *excelize.File, name, label string) int {
	if visible, err := book.GetSheetVisible(name); err != nil || !visible {
		return 0
	}
	filled, wide, labelled := 0, 0, false
	_ = eachRow(book, name, func(row []string) error { // reading the chosen sheet reports any error
		row = slices.DeleteFunc(row, func(text string) bool { return text == "" })
		if len(row) > 1 {
			wide++
		}
		labelled = labelled || label != "" && slices.ContainsFunc(row, func(text string) bool { return cell.FoldName(text) == cell.FoldName(label) })
		if filled += min(1, len(row)); filled == 30 {
			return errEnough
		}
		return nil
	})
	switch {
	case wide < 2:
		return min(1, filled)
	case labelled:
		return 3
	}
	return 2
}
