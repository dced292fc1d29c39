package labels

import (
	"maps"
	"slices"

	"github.com/querist-al/querist/al/data"
)

// Table returns the table that is being labelled.
func (s *Store) Table() *data.Table { return s.table }

// Classes returns the classes known so far, which must not be modified.
func (s *Store) Classes() []string { return s.classes }

// Labels returns the class of every labelled row. The map must not be modified,
// and changes with the store.
func (s *Store) Labels() map[int]string { return s.labels }

// LabelsOf returns the label of each of some rows, or "" where there is none.
func (s *Store) LabelsOf(rows []int) (given []string, _ error) {
	for _, row := range rows {
		if err := s.checkRow(row); err != nil {
			return nil, err
		}
		given = append(given, s.labels[row])
	}
	return given, nil
}

// Class returns a row's index into the classes, or −1 if it has no label among them.
func (s *Store) Class(row int) int { return slices.Index(s.classes, s.labels[row]) }

// Counts returns the number of labels of each class.
func (s *Store) Counts() []int {
	counts := make([]int, len(s.classes))
	for k, class := range s.classes {
		counts[k] = s.counts[class]
	}
	return counts
}

// HasTwoClasses reports whether the labels have any difference to learn.
func (s *Store) HasTwoClasses() bool { return len(s.counts) >= 2 }

// Skipped returns the number of skipped rows.
func (s *Store) Skipped() int { return len(s.skipped) }

// Conflicts returns the rows whose label in the table is not their answer, where
// the answer was not given against it.
func (s *Store) Conflicts() []Conflict {
	return slices.SortedFunc(maps.Values(s.conflicts), func(a, b Conflict) int { return a.Row - b.Row })
}

// Unfinished returns the journal's last line if it is not a whole entry.
func (s *Store) Unfinished() string { return s.journal.Unfinished() }

// Tied returns the number of rows that wait for a ruling.
func (s *Store) Tied() int { return len(s.tied) }

// Unanswered returns the rows that are not labelled, skipped or tied, ascending.
func (s *Store) Unanswered() []int { return s.unanswered(nil) }

// Free returns the rows that a strategy may ask about, ascending, other than the excepted ones.
func (s *Store) Free(except ...int) []int { return s.unanswered(append(s.Outstanding(), except...)) }

func (s *Store) isAnswered(row int) bool { return s.labels[row] != "" || s.skipped[row] || s.tied[row] }

// unanswered returns the rows that are not labelled, skipped, tied or excepted, ascending.
func (s *Store) unanswered(except []int) []int {
	taken := slices.AppendSeq(slices.Clone(except), maps.Keys(s.labels))
	taken = slices.AppendSeq(slices.AppendSeq(taken, maps.Keys(s.skipped)), maps.Keys(s.tied))
	slices.Sort(taken)
	taken = slices.Compact(taken)
	rows := make([]int, 0, s.table.Len()-len(taken))
	for row := range s.table.Len() {
		if len(taken) > 0 && taken[0] == row {
			taken = taken[1:]
		} else {
			rows = append(rows, row)
		}
	}
	return rows
}

// Changes returns the rows that have had a first answer since the last call, and
// whether that is all that has changed. It lets one reader keep in step cheaply.
func (s *Store) Changes() (answered []int, all bool) {
	answered, all = s.answered, s.onlyAnswered
	s.answered, s.onlyAnswered = nil, true
	return answered, all
}
