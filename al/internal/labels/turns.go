package labels

import (
	"maps"
	"slices"
	"time"
)

// Unanswered returns the rows that are not labelled, skipped or tied, ascending.
func (s *Store) Unanswered() []int { return s.unanswered(nil) }

// Turns returns the labelled rows by when they were first answered, which no correction
// changes, and how many were answered before each. The rows of one sheet share a turn,
// and those whose label came with the table have −1.
func (s *Store) Turns() (rows, turns []int) {
	first := make(map[int]time.Time, len(s.recordsAt))
	for row, records := range s.recordsAt {
		for _, r := range records {
			if len(r.answers) > 0 && (first[row].IsZero() || r.answers[0].Time.Before(first[row])) {
				first[row] = r.answers[0].Time
			}
		}
	}
	rows = slices.Sorted(maps.Keys(s.labels))
	slices.SortStableFunc(rows, func(a, b int) int { return first[a].Compare(first[b]) })
	var previous time.Time
	turn, answered := -1, 0
	for _, row := range rows {
		if when := first[row]; !when.IsZero() {
			if when.Sub(previous) > sameWrite {
				turn = answered
			}
			previous, answered = when, answered+1
		}
		turns = append(turns, turn)
	}
	return rows, turns
}

// sameWrite is more than the time between two labels of one write, and less than a person takes.
const sameWrite = 20 * time.Microsecond
