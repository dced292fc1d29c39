package leak

import (
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
)

// Labels are the classes of some rows of a table.
type Labels struct {
	Table   *data.Table
	Rows    []int
	Classes []int     // of each of Rows, as an index into Names
	Names   []string  // of the classes
	Groups  []int     // of each of Rows, if a split keeps groups together
	Values  []float64 // of each of Rows, for a numeric target; see [OfNumbers]
}

// Of returns the labels that a table holds.
func Of(t *data.Table) Labels {
	l := Labels{Table: t, Names: t.Classes()}
	for row := range t.Len() {
		if class, ok := t.Class(row); ok {
			l.Rows, l.Classes = append(l.Rows, row), append(l.Classes, class)
		} else if value, ok := t.Target(row); ok {
			l.Rows, l.Values = append(l.Rows, row), append(l.Values, value)
		}
	}
	if t.NumericTarget() {
		return OfNumbers(t, l.Rows, l.Values)
	}
	return l
}

// OfNumbers returns the labels of some rows with a numeric target. Their Classes are
// five ranges of about equal size, which serve to spread rows evenly and to compare groups.
func OfNumbers(t *data.Table, rows []int, values []float64) Labels {
	const ranges = 5
	l, sorted := Labels{Table: t, Rows: rows, Values: values, Names: make([]string, ranges)}, slices.Sorted(slices.Values(values))
	for _, v := range values {
		below, _ := slices.BinarySearch(sorted, v)
		l.Classes = append(l.Classes, below*ranges/len(values))
	}
	return l
}

// Answers returns the labels' numbers, or else their classes, and the names of those.
func (l Labels) Answers() (answers []float64, classes []string) {
	if l.Table.NumericTarget() {
		return l.Values, nil
	}
	for _, class := range l.Classes {
		answers = append(answers, float64(class))
	}
	return answers, l.Names
}

// shuffled returns up to n of the labels, in an order that owes nothing to the file's.
func (l Labels) shuffled(n int) Labels {
	order := index.Sample(len(l.Rows), n)
	take := func(from []int) (taken []int) {
		for _, i := range order[:min(len(order), len(from))] {
			taken = append(taken, from[i])
		}
		return taken
	}
	if l.Values != nil {
		l.Values = index.Take(l.Values, order)
	}
	l.Rows, l.Classes, l.Groups = take(l.Rows), take(l.Classes), take(l.Groups)
	return l
}

// LeftOut returns a space and a sentence on the columns that the reader chose to ignore, or "".
func LeftOut(t *data.Table) string {
	ignored := slices.DeleteFunc(t.Roles(), func(c data.ColumnRole) bool { return c.Why == "" })
	return name.If(len(ignored) > 0, " These columns were left out, so no model saw them: %s.", name.List(ignored, func(c data.ColumnRole) string {
		return fmt.Sprintf("%.60q (%s)", c.Name, c.Why)
	}))
}
