package output

import (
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
	ProbaPrefix  = Prefix + "p_"
	RolesPrefix  = Prefix + "roles:" // an empty column, whose name says how to read the others
)

// The values of [SourceColumn].
const (
	Given     = "given"
	Predicted = "predicted"
)

// Labelled is the layout of a table's rows with their classes and probabilities.
type Labelled struct {
	header, classes []string
	own             []int    // the table's columns, less those that an earlier export added
	roles           []string // the column of roles, or nothing
}

// NewLabelled returns the layout for a table with this header, which is
// its ExportHeader if the file is to be read as a table again.
func NewLabelled(header, classes []string) Labelled {
	l := Labelled{header: header, classes: classes}
	for j, name := range header {
		if !strings.HasPrefix(name, Prefix) {
			l.own = append(l.own, j)
		} else if strings.HasPrefix(name, RolesPrefix) {
			l.roles = []string{name}
		}
	}
	return l
}

// Own returns the cells of a record or the header, less those that an earlier export added.
func (l Labelled) Own(cells []string) []string {
	own := make([]string, 0, len(l.own)+3+len(l.classes))
	for _, j := range l.own {
		own = append(own, cells[j])
	}
	return own
}

// Header returns the names of the columns.
func (l Labelled) Header() []string {
	header := append(l.Own(l.header), LabelColumn, SourceColumn)
	for _, class := range l.classes {
		header = append(header, ProbaPrefix+class)
	}
	return append(header, l.roles...)
}

// Line returns the cells for a record. Its given class may be empty, and its probabilities nil.
func (l Labelled) Line(record []string, given string, proba []float64) []string {
	cells := l.Own(record)
	switch {
	case given != "":
		cells = append(cells, given, Given)
	case proba != nil:
		cells = append(cells, l.classes[floats.MaxIdx(proba)], Predicted)
	default:
		cells = append(cells, "", "")
	}
	for _, p := range proba {
		cells = append(cells, Number(p))
	}
	return append(cells, make([]string, len(l.classes)-len(proba)+len(l.roles))...)
}
