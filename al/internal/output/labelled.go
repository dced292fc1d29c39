package output

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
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

// Line returns the cells for a record. Its given label may be empty, and its prediction nil.
func (l Labelled) Line(record []string, given string, prediction []float64) []string {
	cells, format := l.Own(record), Number
	if l.classes == nil { // six digits may not tell a mean from the ends of its interval
		format = func(v float64) string { return strconv.FormatFloat(v, 'g', 12, 64) }
	}
	switch {
	case given != "":
		cells = append(cells, given, Given)
	case prediction == nil:
		cells = append(cells, "", "")
	case l.classes == nil:
		cells = append(cells, format(prediction[0]), Predicted)
	default:
		cells = append(cells, l.classes[floats.MaxIdx(prediction)], Predicted)
	}
	for _, v := range prediction {
		cells = append(cells, format(v))
	}
	return append(cells, make([]string, len(l.predictions)-len(prediction)+len(l.roles))...)
}
