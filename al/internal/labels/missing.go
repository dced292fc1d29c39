package labels

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/internal/name"
)

// lost returns the records that have a label and no row, by where they were.
func (s *Store) lost(aside bool) (records []*record) {
	for _, r := range s.ordered {
		if r.match.Row < 0 && r.aside == aside && standing(r).Action == journal.Label {
			records = append(records, r)
		}
	}
	slices.SortStableFunc(records, func(a, b *record) int { return a.was - b.was })
	return records
}

// Aside returns the number of labels that are set aside.
func (s *Store) Aside() int { return len(s.lost(true)) }

// SetAside goes on without the labels whose rows are missing now.
func (s *Store) SetAside() error {
	return s.append(func() (entries []journal.Entry, _ error) {
		for _, r := range s.lost(false) {
			entries = append(entries, journal.Entry{Action: journal.SetAside, Row: r.was, ID: r.id, Class: standing(r).Class})
		}
		return entries, nil
	})
}

// Reattach gives missing labels the rows that a map has for their old numbers,
// or for nil their one candidate.
func (s *Store) Reattach(rows map[int]int) error {
	return s.append(func() (entries []journal.Entry, _ error) {
		lost := s.lost(false)
		move := func(r *record, row int) {
			entries = append(entries, journal.Entry{Action: journal.Moved, Row: row, ID: r.id})
		}
		for _, r := range lost {
			if rows == nil && len(r.match.Candidates) == 1 {
				move(r, r.match.Candidates[0])
			}
		}
		for _, was := range slices.Sorted(maps.Keys(rows)) {
			if err := s.checkRow(rows[was]); err != nil {
				return nil, err
			}
			r, err := s.chooseLost(was, rows[was])
			if err != nil {
				return nil, err
			}
			if r != nil {
				move(r, rows[was])
			}
		}
		given := map[int]string{}
		for _, e := range entries {
			class := standing(s.records[e.ID]).Class
			other, twice := given[e.Row]
			if now := standing(s.recordsAt[e.Row]...); !twice && now.Action == journal.Label {
				other, twice = now.Class, true
			}
			if given[e.Row] = class; twice && other != class {
				return nil, fmt.Errorf("row %d would have both the labels %q and %q; give Reattach a map with one of them, and then call SetAside", e.Row, other, class)
			}
		}
		return entries, nil
	})
}

// chooseLost returns the missing label that had a row number, which is to move to
// another. It returns nil if one has moved there already.
func (s *Store) chooseLost(was, row int) (*record, error) {
	namesakes := slices.DeleteFunc(append(s.lost(false), s.lost(true)...), func(r *record) bool { return r.was != was })
	if i := slices.IndexFunc(namesakes, func(r *record) bool { return slices.Contains(r.match.Candidates, row) }); i >= 0 {
		return namesakes[i], nil
	}
	switch {
	case slices.ContainsFunc(s.recordsAt[row], func(r *record) bool { return slices.Contains(s.moved, r) }):
		return nil, nil
	case len(namesakes) == 0:
		return nil, fmt.Errorf("no missing label was on row %d; the map goes from the old row numbers in the error to the present ones", was)
	}
	return namesakes[0], nil
}

// MissingRowsError is al.MissingRowsError.
type MissingRowsError struct {
	Journal, Table string
	Rows           []int    // where the rows were when they were last seen
	Classes        []string // their labels
	Candidates     [][]int  // for each, the present rows that it may be
	Columns        []string // those that the table has lost since

	record func(row int) []string
}

// checkRows returns an error if labels that are not set aside have no row.
func (s *Store) checkRows() error {
	lost := s.lost(false)
	if len(lost) == 0 {
		return nil
	}
	err := &MissingRowsError{Journal: s.path, Table: s.table.Name(), record: s.table.Record}
	for _, r := range lost {
		err.Rows, err.Classes, err.Candidates = append(err.Rows, r.was), append(err.Classes, standing(r).Class), append(err.Candidates, r.match.Candidates)
	}
	if len(s.pins) > 0 && s.table.IDColumn() == "" {
		_, err.Columns = s.finder.Learn(s.pins[len(s.pins)-1])
	}
	return err
}

func (e *MissingRowsError) Error() string {
	var text strings.Builder
	which := name.List(index.UpTo(len(e.Rows)), func(i int) string { return fmt.Sprintf("row %d (%q)", e.Rows[i], e.Classes[i]) })
	fmt.Fprintf(&text, "%s has labels for rows that are gone from %s or have changed: %s, numbered as when they were labelled. No label is lost.", e.Journal, e.Table, which)
	if len(e.Columns) > 0 {
		fmt.Fprintf(&text, " The table no longer has the columns %s. Restore them (data.Drop leaves a column out of the features), or, if this is another table, give its campaign another journal.",
			name.List(e.Columns, strconv.Quote))
	}
	const shown = 10
	unclear, single := 0, 0
	for i, rows := range e.Candidates {
		if len(rows) == 1 {
			single++
		}
		if len(rows) == 0 {
			continue
		}
		if unclear++; unclear <= shown {
			fmt.Fprintf(&text, "\nWhat was row %d (%q) may now be", e.Rows[i], e.Classes[i])
			for _, row := range rows {
				fmt.Fprintf(&text, "\n  row %d: %.100q", row, strings.Join(e.record(row), ", "))
			}
		}
	}
	separator := " "
	if unclear > 0 {
		separator = "\n"
	}
	text.WriteString(separator + "Restore those rows, or call the campaign's SetAside to go on without them, or Reattach(map[int]int{was: now}) to say where they are.")
	if single > 0 {
		fmt.Fprintf(&text, " Reattach(nil) accepts the candidate of the %d that have just one.", single)
	}
	return text.String()
}
