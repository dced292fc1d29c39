package labels

import (
	"fmt"
	"math"
	"strconv"

	"github.com/querist-al/querist/al/data"
)

// Numeric reports whether the labels are numbers, in the form of [data.Table.Label].
// There are then no classes.
func (s *Store) Numeric() bool { return s.table.NumericTarget() }

// Answer returns a labelled row's number, or else its index into the classes. It
// returns false for a row without a label.
func (s *Store) Answer(row int) (float64, bool) {
	if !s.Numeric() {
		class := s.Class(row)
		return float64(class), class >= 0
	}
	value, err := strconv.ParseFloat(s.labels[row], 64)
	return value, err == nil
}

// checkNumbers returns an error if a label is no number, as in the journal of a campaign with classes.
func (s *Store) checkNumbers() error {
	first := math.MaxInt
	for row := range s.recordsAt {
		if label, ok := s.labels[row]; ok && row < first {
			if value, err := strconv.ParseFloat(label, 64); err != nil || !(math.Abs(value) <= 1e100) {
				first = row
			}
		}
	}
	if first == math.MaxInt {
		return nil
	}
	return fmt.Errorf("%s gives row %d the label %q, which is not a number such as 12.5; give this campaign another journal, or correct that label in one without al.Numbers and data.Target",
		s.path, first, s.labels[first])
}

// readNumbers reads the answers as a file's numbers are read, so that the rest of the sheet settles what 1,234 means.
func (found *sheet) readNumbers(file data.Source, column string) error {
	var passed []string
	for _, line := range found.lines {
		if line.answer != "" && meansNoAnswer(line.answer) {
			passed = append(passed, line.answer)
		}
	}
	numbers, err := data.Labels(data.With(file, data.Target(column), data.Gaps(passed...)), nil)
	for i := range min(len(numbers), len(found.lines)) {
		found.lines[i].answer = numbers[i]
	}
	return err
}
