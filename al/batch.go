package al

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
	// Labels has a label or "" for each row of [Campaign.Rows] and [Campaign.Recent].
	// It is nil for rows to label.
	Labels []string
	// Audited is the number of rows that an unfinished audit waits for, in this batch or not.
	Audited int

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
	if b.Labels != nil {
		t.Caption, t.Header = "", slices.Insert(t.Header, 1, "Label")
		for i, label := range b.Labels {
			t.Rows[i] = slices.Insert(t.Rows[i], 1, label)
		}
	}
	return t.Report()
}

// String returns the report as text.
func (b Batch) String() string { return b.Report().String() }

// Suggest returns the next min(k, remaining) rows to label: distinct, and neither
// labelled nor skipped. Rows of an unfinished audit come first, and those that are out
// on a sheet last. Asking again gives the same rows until one is answered.
//
// For one person without a name it records nothing. Once there is an [Annotator], it
// keeps the rows from the others and passes over theirs. Labelled rows then come too,
// if [Overlap] wants a second opinion on them.
func (c *Campaign) Suggest(k int) (Batch, error) {
	return c.nextBatch(k, func(s *labels.Store) ([]int, error) { return s.Suggest(k, c.selectRows) })
}

// nextBatch returns the batch of k rows that choose gives.
func (c *Campaign) nextBatch(k int, choose func(s *labels.Store) ([]int, error)) (Batch, error) {
	if k < 0 {
		return Batch{}, fmt.Errorf("a batch cannot have %d rows; ask for 1 or more", k)
	}
	return view(c, func(s *labels.Store) (Batch, error) {
		rows, err := choose(s)
		batch, err := newBatch(s.Table(), rows, err)
		batch.Audited = len(s.Outstanding())
		return batch, err
	})
}

// selectRows implements [labels.Selector].
func (c *Campaign) selectRows(k int, except []int) ([]int, error) {
	l, err := c.current()
	if err != nil {
		return nil, err
	}
	if len(except) > 0 {
		l = c.loopOn(slices.Collect(maps.Keys(c.store.Labels())), c.store.Free(except...))
	}
	return l.Suggest(k)
}

// Rows returns some rows with their cells and their labels.
func (c *Campaign) Rows(rows ...int) (Batch, error) {
	return view(c, func(s *labels.Store) (Batch, error) {
		given, err := s.LabelsOf(rows)
		batch, err := newBatch(s.Table(), slices.Clone(rows), err)
		batch.Labels, batch.whyEmpty = given, "No row was named."
		return batch, err
	})
}

// Recent returns the rows of one's own last n answers that stand, the latest first. Each
// has the label that one gave it, or "" for a skip.
func (c *Campaign) Recent(n int) (Batch, error) {
	return view(c, func(s *labels.Store) (Batch, error) {
		rows, given := s.Recent(n)
		batch, err := newBatch(s.Table(), rows, nil)
		batch.Labels, batch.whyEmpty = given, "There are no answers yet."
		return batch, err
	})
}

// ExportBatch writes the next k rows to a sheet for someone else to label, in its empty
// querist_label column. [Campaign.ImportBatch] takes it back. The sheet is a CSV file
// that lists the classes or, if path ends in .xlsx and package xlsx is imported, a
// workbook with a drop-down of them.
//
// Its rows go to nobody else until it comes back or a week has passed, and writing it
// again gives the same ones. It replaces a sheet of this table only if its answers are
// all imported and nothing else in it was changed, and refuses any other file.
func (c *Campaign) ExportBatch(path string, k int) (Batch, error) {
	return c.nextBatch(k, func(s *labels.Store) ([]int, error) { return s.WriteSheet(path, k, c.selectRows) })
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
//
// The answers are those of this campaign's [Annotator], or else of the one who wrote the
// sheet. If neither has a name, each path counts as one person.
func (c *Campaign) ImportBatch(path string, opts ...data.Option) (report.Text, error) {
	return view(c, func(s *labels.Store) (report.Text, error) { return s.ImportSheet(path, opts...) })
}

// UndoImport takes back all the answers of the latest [Campaign.ImportBatch] from path,
// and with them any class that only they had. Calling it again takes back nothing more.
// The sheet can then be mended and imported again.
func (c *Campaign) UndoImport(path string) (report.Text, error) {
	return view(c, func(s *labels.Store) (report.Text, error) { return s.UndoImport(path) })
}
