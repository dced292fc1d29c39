package al

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/report"
)

// Batch is a list of rows to label.
type Batch struct {
	Rows    []int      // data rows of the table, from 0, most wanted first
	Header  []string   // the table's columns
	Records [][]string // the cells of each of Rows, as they are in the file

	whyEmpty string
}

// newBatch returns the batch of a table's rows, unless finding them gave an error.
func newBatch(table *data.Table, rows []int, err error) (Batch, error) {
	if err != nil {
		return Batch{}, err
	}
	batch := Batch{Rows: rows, Header: table.Header()}
	for _, row := range rows {
		batch.Records = append(batch.Records, table.Record(row))
	}
	if err := table.Err(); err != nil {
		return Batch{}, err
	}
	return batch, nil
}

// Report returns the rows as a table.
func (b Batch) Report() report.Report {
	if len(b.Rows) == 0 {
		return report.Report{Blocks: []report.Block{report.Text(cmp.Or(b.whyEmpty, "There are no rows to label."))}}
	}
	t := report.Table{Caption: "Rows to label", Header: append([]string{"Row"}, b.Header...)}
	for i, row := range b.Rows {
		t.Rows = append(t.Rows, append([]string{strconv.Itoa(row)}, b.Records[i]...))
	}
	return t.Report()
}

// String returns the report as text.
func (b Batch) String() string { return b.Report().String() }

// Suggest returns the next min(k, remaining) rows to label: distinct, and neither
// labelled nor skipped. Rows of an unfinished audit come first. It records
// nothing, so asking again gives the same rows until one is answered.
func (c *Campaign) Suggest(k int) (Batch, error) {
	return view(c, func(s *labels.Store) (Batch, error) {
		rows, err := c.suggest(k)
		return newBatch(s.Table(), rows, err)
	})
}

func (c *Campaign) suggest(k int) ([]int, error) {
	if k < 0 {
		return nil, fmt.Errorf("a batch cannot have %d rows; ask for 1 or more", k)
	}
	rows := c.store.Outstanding()
	if len(rows) >= k {
		return rows[:k], nil
	}
	l, err := c.current()
	if err != nil {
		return nil, err
	}
	picked, err := l.Suggest(k - len(rows))
	return append(rows, picked...), err
}

// ExportBatch writes the next k rows to a CSV sheet for someone else to label,
// in its empty querist_label column. [Campaign.ImportBatch] takes it back. It
// replaces a sheet of this table only if its answers are all imported and nothing
// else in it was changed, and refuses any other file.
func (c *Campaign) ExportBatch(path string, k int) (Batch, error) {
	return view(c, func(s *labels.Store) (Batch, error) {
		rows, err := s.WriteSheet(path, func() ([]int, error) { return c.suggest(k) })
		return newBatch(s.Table(), rows, err)
	})
}

// ImportBatch records the answers in a sheet from [Campaign.ExportBatch], and
// returns a few sentences on what it found. The sheet may have been sorted, cut
// down and saved in any form that [data.File] reads with opts, as long as it keeps
// the columns querist_id and querist_label.
//
// A blank is no answer. Nor are "skip" and missing values such as "?" and "NA",
// unless they name a known class. An answer that has since been replaced or taken back
// is passed over, so importing twice undoes no correction. If one answer is refused,
// none is recorded.
func (c *Campaign) ImportBatch(path string, opts ...data.Option) (report.Text, error) {
	return view(c, func(s *labels.Store) (report.Text, error) { return s.ImportSheet(path, opts...) })
}
