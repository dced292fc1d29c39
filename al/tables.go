package al

import (
	"errors"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
)

var errNoTable = errors.New("no table was given; pass one such as data.Wine() or data.File(path)")

// load reads a table, whose encoder is to learn from its own rows alone.
func load(src data.Source) (*data.Table, error) {
	if src == nil {
		return nil, errNoTable
	}
	table, err := src.Load()
	if err != nil {
		return nil, err
	}
	return table.Subset(nil), nil
}

// loadLabelled returns a table and those of its rows that have a class, having
// checked that labelling can be simulated on them.
func loadLabelled(src data.Source) (table *data.Table, rows []int, err error) {
	if table, err = load(src); err != nil {
		return nil, nil, err
	}
	rows = rowsWithClass(table)
	switch classes := classesOf(table, rows); {
	case len(rows) == 0 && table.LabelColumn() == "":
		err = fmt.Errorf(`%s has no labels, and a simulation needs the true classes; name their column, as in data.File(path, data.Label(%q)), or label the table with al.NewCampaign`,
			table.Name(), table.Header()[len(table.Header())-1])
	case len(rows) == 0:
		err = fmt.Errorf("%s has no labels in column %q, and a simulation needs the true classes; label the table with al.NewCampaign", table.Name(), table.LabelColumn())
	case slices.Min(classes) == slices.Max(classes):
		err = fmt.Errorf("every labelled row of %s has class %q, so there is nothing to learn; check that %q is the right label column", table.Name(), table.Classes()[classes[0]], table.LabelColumn())
	}
	return table, rows, err
}

func rowsWithClass(table *data.Table) (rows []int) {
	for row := range table.Len() {
		if _, ok := table.Class(row); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// classesOf returns the class of each of the given labelled rows.
func classesOf(table *data.Table, rows []int) []int {
	classes := make([]int, len(rows))
	for i, row := range rows {
		classes[i], _ = table.Class(row)
	}
	return classes
}

// inputs returns all a table's rows as learners get them.
func inputs(table *data.Table) encoded.Rows { return encoded.Of(table.Inputs()) }

// telling returns a source whose label column tells the given classes apart, if
// the usual reading would take two of them for one, or one for a missing value.
func telling(classes []string, src data.Source) data.Source {
	var rows [][]string
	for _, class := range classes {
		rows = append(rows, []string{class})
	}
	read, err := data.Labels(data.With(data.Records([]string{"class"}, rows), data.Label("class"), data.Categorical("class")), nil)
	if src == nil || len(classes) == 0 || err == nil && !slices.Contains(read, "") && len(slices.Compact(slices.Sorted(slices.Values(read)))) == len(classes) {
		return src
	}
	return data.With(src, data.ExactSpelling())
}
