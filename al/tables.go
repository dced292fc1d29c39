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

// loadLabelled returns a table and those of its rows that have a label, having
// checked that labelling can be simulated on them.
func loadLabelled(src data.Source) (table *data.Table, rows []int, err error) {
	if table, err = load(src); err != nil {
		return nil, nil, err
	}
	rows = labelledRows(table)
	switch answers := answersOf(table, rows); {
	case len(rows) == 0 && table.LabelColumn() == "":
		err = fmt.Errorf(`%s has no labels, and a simulation needs the true classes; name their column, as in data.File(path, data.Label(%q)) or with data.Target for numbers, or label the table with al.NewCampaign`,
			table.Name(), table.Header()[len(table.Header())-1])
	case len(rows) == 0:
		err = fmt.Errorf("%s has no labels in column %q, and a simulation needs the true classes; label the table with al.NewCampaign", table.Name(), table.LabelColumn())
	case slices.Min(answers) == slices.Max(answers):
		err = fmt.Errorf("every labelled row of %s has %s %q, so there is nothing to learn; check that %q is the right label column",
			table.Name(), map[bool]string{false: "class", true: "the value"}[table.NumericTarget()], table.Label(rows[0]), table.LabelColumn())
	}
	return table, rows, err
}

// answerOf returns a row's number or the index of its class, as the loop takes them, or false if it has neither.
func answerOf(table *data.Table, row int) (float64, bool) {
	if class, ok := table.Class(row); ok {
		return float64(class), true
	}
	return table.Target(row)
}

func labelledRows(table *data.Table) (rows []int) {
	for row := range table.Len() {
		if _, ok := answerOf(table, row); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// answersOf returns that of each of the given labelled rows.
func answersOf(table *data.Table, rows []int) []float64 {
	answers := make([]float64, len(rows))
	for i, row := range rows {
		answers[i], _ = answerOf(table, row)
	}
	return answers
}

// loopClasses returns the number of classes for a loop on a table: 0 for numbers. Until
// two are known, a nameless one stands for those to come.
func loopClasses(table *data.Table, known []string) int {
	if table.NumericTarget() {
		return 0
	}
	return max(2, len(known))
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
