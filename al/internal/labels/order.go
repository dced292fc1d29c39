package labels

import (
	"maps"
	"slices"
	"time"
)

// InOrderGiven returns labelled rows by when they were last answered, after those
// whose label came with the table.
func (s *Store) InOrderGiven(labelled []int) []int {
	when := make(map[int]time.Time, len(s.recordsAt))
	for row, records := range s.recordsAt {
		when[row] = standing(records...).Time
	}
	return slices.SortedStableFunc(slices.Values(labelled), func(a, b int) int { return when[a].Compare(when[b]) })
}

// Turns returns the labelled rows by when they were first answered, which no correction
// changes, and how many were answered before each. The rows of one import share a turn,
// and those whose label came with the table have −1.
func (s *Store) Turns() (rows, turns []int) {
	type answer struct {
		time  time.Time
		sheet string // the name of its import, if it came by one
	}
	first := make(map[int]answer, len(s.recordsAt))
	for row, records := range s.recordsAt {
		for _, r := range records {
			if earliest, seen := first[row]; len(r.answers) > 0 && (!seen || r.answers[0].Time.Before(earliest.time)) {
				first[row] = answer{r.answers[0].Time, r.answers[0].Import}
			}
		}
	}
	rows = slices.Sorted(maps.Keys(s.labels))
	slices.SortStableFunc(rows, func(a, b int) int { return first[a].time.Compare(first[b].time) })
	turn, answered, sheet := -1, 0, ""
	for _, row := range rows {
		if a, ok := first[row]; ok {
			if a.sheet == "" || a.sheet != sheet {
				turn = answered
			}
			sheet, answered = a.sheet, answered+1
		}
		turns = append(turns, turn)
	}
	return rows, turns
}
