package output

import (
	"bufio"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The columns that Querist adds to a table's own. The prefix keeps them apart.
const (
	Prefix       = "querist_"
	RowColumn    = Prefix + "row"
	IDColumn     = Prefix + "id"
	LabelColumn  = Prefix + "label"
	SourceColumn = Prefix + "source"
	MeanColumn   = Prefix + "mean"
	LowerColumn  = Prefix + "lower"
	UpperColumn  = Prefix + "upper"
	ProbaPrefix  = Prefix + "p_"
	RolesPrefix  = Prefix + "roles:" // an empty column, whose name says how to read the others
)

// The values of [SourceColumn].
const (
	Given     = "given"
	Predicted = "predicted"
)

// Rounding is the most, as a share of a number, that saving it in a spreadsheet changes it.
// A greater change is a person's.
const Rounding = 1e-8

// Labelled is the layout of a table's rows with their labels and predictions.
type Labelled struct {
	header, classes []string
	predictions     []string // the names of their columns
	own             []int    // the table's columns, less those that an earlier export added
	roles           []string // the column of roles, or nothing
}

// NewLabelled returns the layout for a table with this header, which is
// its ExportHeader if the file is to be read as a table again.
func NewLabelled(header, classes []string) Labelled {
	l := Labelled{header: header, classes: classes}
	for _, class := range classes {
		l.predictions = append(l.predictions, ProbaPrefix+class)
	}
	for j, name := range header {
		if !strings.HasPrefix(name, Prefix) {
			l.own = append(l.own, j)
		} else if strings.HasPrefix(name, RolesPrefix) {
			l.roles = []string{name}
		}
	}
	return l
}

// ForNumbers returns the layout for a numeric target, whose prediction is a mean and the ends of its interval.
func (l Labelled) ForNumbers() Labelled {
	l.classes, l.predictions = nil, []string{MeanColumn, LowerColumn, UpperColumn}
	return l
}

// Own returns the cells of a record or the header, less those that an earlier export added.
func (l Labelled) Own(cells []string) []string {
	own := make([]string, 0, len(l.own)+3+len(l.predictions))
	for _, j := range l.own {
		own = append(own, cells[j])
	}
	return own
}

// Header returns the names of the columns.
func (l Labelled) Header() []string {
	return slices.Concat(l.Own(l.header), []string{LabelColumn, SourceColumn}, l.predictions, l.roles)
}

// Table is a *data.Table.
type Table interface {
	Len() int
	PointRecord(row int) []string
	Err() error
	lineLender
}

type lineLender interface {
	eachLine(lo, hi int, use func(row int, line []byte))
}

// LineSource lends use rows lo to hi−1 of a table as its file has them, or else nil. If a
// line has no quotes and a comma between each two cells, they are the row's PointRecord.
// A table embeds it, which exports nothing.
type LineSource func(lo, hi int, use func(row int, line []byte))

func (s LineSource) eachLine(lo, hi int, use func(row int, line []byte)) { s(lo, hi, use) }

// Rows is what a [Labelled] file holds.
type Rows struct {
	Table Table
	Given map[int]string // labels by row
	// Predict returns the predictions for rows lo to hi−1, and is called concurrently. It is nil if there are none.
	Predict func(lo, hi int) (*mat.Dense, error)
}

// CSV is like the function [CSV], for the header and the rows.
func (l Labelled) CSV(path string, rows Rows) (Content, error) {
	return withHeader(path, l.Header(), func(w *bufio.Writer) error { return l.Write(w, rows) })
}

// Write writes a line for each row.
func (l Labelled) Write(w *bufio.Writer, rows Rows) error {
	predicted := make([][]byte, len(l.classes))
	for k, class := range l.classes {
		predicted[k] = appendCells(nil, []string{class, Predicted})
	}
	given := slices.Sorted(maps.Keys(rows.Given)) // which spares most rows a look in the map
	return writeLines(w, len(l.Header()), rows.Table.Len(), func(text []byte, lo, hi int) (_ []byte, err error) {
		next, _ := slices.BinarySearch(given, lo)
		var all *mat.Dense
		if rows.Predict != nil {
			if all, err = rows.Predict(lo, hi); err != nil {
				return nil, err
			}
		}
		rows.Table.eachLine(lo, hi, func(row int, line []byte) {
			label := ""
			if next < len(given) && given[next] == row {
				label, next = rows.Given[row], next+1
			}
			var prediction []float64
			if all != nil {
				prediction = all.RawRowView(row - lo)
			}
			switch text = l.appendOwn(text, rows.Table, row, line); {
			case label != "":
				text = appendCells(text, []string{label, Given})
			case prediction == nil:
				text = append(text, ',')
			case l.classes == nil:
				text = append(l.appendNumber(text, prediction[0]), ","+Predicted...)
			default:
				text = append(text, predicted[floats.MaxIdx(prediction)]...)
			}
			for k := range len(l.predictions) + len(l.roles) {
				if text = append(text, ','); k < len(prediction) {
					text = l.appendNumber(text, prediction[k])
				}
			}
			text = append(text, '\n')
		})
		return text, rows.Table.Err()
	})
}

// appendOwn appends a row's own cells, each with a comma after it. Most lines of a CSV file can be copied.
func (l *Labelled) appendOwn(dst []byte, table Table, row int, line []byte) []byte {
	switch len(l.own) {
	case 0:
		return dst
	case len(l.header):
		if line != nil && isPlain(line, len(l.own)) {
			return append(append(dst, line...), ',')
		}
		return append(appendCells(dst, table.PointRecord(row)), ',')
	}
	return append(appendCells(dst, l.Own(table.PointRecord(row))), ',')
}

func (l *Labelled) appendNumber(dst []byte, v float64) []byte {
	if l.classes == nil { // six digits may not tell a mean from the ends of its interval
		return strconv.AppendFloat(dst, v, 'g', 12, 64)
	}
	return appendNumber(dst, v)
}
