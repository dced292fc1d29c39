package labels

import (
	"maps"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Table returns the table that is being labelled.
func (s *state) Table() *data.Table { return s.table }

// Classes returns the classes known so far, which must not be modified.
func (s *state) Classes() []string { return s.classes }

// Labels returns the class of every labelled row. The map must not be modified,
// and changes with the store.
func (s *state) Labels() map[int]string { return s.labels }

// Class returns a row's index into the classes, or −1 if it has no label among them.
func (s *state) Class(row int) int { return slices.Index(s.classes, s.labels[row]) }

// Counts returns the number of labels of each class.
func (s *state) Counts() []int {
	counts := make([]int, len(s.classes))
	for k, class := range s.classes {
		counts[k] = s.counts[class]
	}
	return counts
}

// HasTwoClasses reports whether the labels have any difference to learn.
func (s *state) HasTwoClasses() bool { return len(s.counts) >= 2 }

// Skipped returns the number of skipped rows.
func (s *state) Skipped() int { return len(s.skipped) }

// Missing returns the number of labels whose rows the table lacks.
func (s *state) Missing() (n int) {
	for id := range s.lost {
		if s.history.current(id).Action == journal.Label {
			n++
		}
	}
	return n
}

// Free returns the rows that a strategy may ask about, ascending.
func (s *state) Free() []int { return s.unanswered(s.Outstanding()) }

// unanswered returns the rows that are not labelled, skipped or excepted, ascending.
func (s *state) unanswered(except []int) []int {
	taken := slices.AppendSeq(slices.AppendSeq(slices.Clone(except), maps.Keys(s.labels)), maps.Keys(s.skipped))
	slices.Sort(taken)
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

// InOrderGiven returns labelled rows by when they were last answered, after those
// whose label came with the table.
func (s *state) InOrderGiven(labelled []int) []int {
	when := map[int]int{}
	for i, id := range s.history.order {
		if row, found := s.index.row[id]; found {
			when[row] = i + 1
		}
	}
	return slices.SortedStableFunc(slices.Values(labelled), func(a, b int) int { return when[a] - when[b] })
}

// Changes returns the rows that have had a first answer since the last call, and
// whether that is all that has changed. It lets one reader keep in step cheaply.
func (s *state) Changes() (answered []int, all bool) {
	answered, all = s.answered, s.onlyAnswered
	s.answered, s.onlyAnswered = nil, true
	return answered, all
}
