package stream

import (
	"errors"
	"fmt"

	"github.com/querist-al/querist/al/data"
)

// Feed shows l every row of a table once, shuffled by the seed, and calls ask with
// the rows whose labels it wants, counted from 0 as in the table. The table's own
// labels are not read. Wrap l in [Limit] for a budget.
func Feed(l OnlineLearner, src data.Source, seed uint64, ask func(row int) bool) error {
	if l == nil || ask == nil {
		return errors.New("feeding a table needs both a learner and a function to ask")
	}
	table, err := load(src)
	if err != nil {
		return err
	}
	x, row := table.Matrix(), 0
	askRow := func() bool { return ask(row) }
	for _, row = range shuffled(table.Len(), seed) {
		if _, err := l.Observe(x.RawRowView(row), askRow); err != nil {
			return fmt.Errorf("row %d of %s: %w", row, table.Name(), err)
		}
	}
	return nil
}
