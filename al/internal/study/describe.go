package study

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
)

const (
	mostNumberedClasses = 20 // more classes than this, all named by numbers, look like a measurement
	fewTestRows         = 20
)

func (s *study) note(applies bool, format string, args ...any) {
	if applies {
		s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
	}
}

// noteRows says which of the table's rows took no part.
func (s *study) noteRows() {
	s.note(len(s.rows) < s.table.Len(), "%d rows have no label and were left out.", s.table.Len()-len(s.rows))
	s.note(len(s.rows) > s.plan.Rows, "Each repeat drew %d of the %d rows; the plan's Rows raises that.", s.plan.Rows, len(s.rows))
}

// describe says how the repeats were made, and where that is not quite what was asked for.
func (s *study) describe() {
	size := func(rows []int) string {
		low, high := slices.Min(rows[:s.Repeats()]), slices.Max(rows[:s.Repeats()])
		return fmt.Sprint(low) + name.If(low < high, " to %d", high)
	}
	s.TestRows = slices.Min(s.testRows[:s.Repeats()])
	s.Setting = fmt.Sprintf("Means of %d repeats, each split %s into a pool of %s rows and %s test rows.", s.Repeats(), name.Of(s.plan.Split), size(s.poolRows), size(s.testRows)) + leak.LeftOut(s.table)
	if labels, repeats := s.plan.ceiling(s.PoolRows); repeats > 0 {
		count := fmt.Sprint(labels)
		if labels == s.PoolRows {
			count = "all"
		}
		s.Ceiling.Name = fmt.Sprintf("%s with %s labels", name.Of(s.arms[0].LearnerOrDefault()), count)
		s.Setting += name.If(repeats < s.Repeats(), " The line for %s rests on %d of them.", s.Ceiling.Name, repeats)
	}

	note := s.note
	note(slices.Contains(s.untested, true), "In some repeats a class has no test rows, so the scores say less about it.")
	s.noteRows()
	note(s.arms[0].Batch == 0 && s.Labels[len(s.Labels)-1] > loop.SingleQueries+1, "Past %d labels, rows were queried in batches of about 8%%; Batch: 1 in the plan queries each alone.", loop.SingleQueries)
	note(s.plan.Labels > s.PoolRows, "The pool has only %d rows, so the runs stop there and not at %d labels.", s.PoolRows, s.plan.Labels)
	note(s.plan.Start >= s.Labels[len(s.Labels)-1], "The random start takes the whole budget, so no strategy had a choice; lower the plan's Start.")
	classes := s.table.Classes()
	note(len(classes) > mostNumberedClasses && !slices.ContainsFunc(classes, func(name string) bool { return strings.ContainsFunc(name, unicode.IsLetter) }),
		"The %d numbers in column %q were taken as classes without an order; if they measure something, name the column with data.Target in place of data.Label.", len(classes), s.table.LabelColumn())
	note(s.TestRows < fewTestRows, "With only %d test rows, the result says little about rows beyond this table.", s.TestRows)
}
