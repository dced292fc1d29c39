package labels

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Label gives a row its class.
func (s *Store) Label(row int, class string) error {
	return s.answer(row, func(e *journal.Entry) (err error) {
		e.Action = journal.Label
		if e.Class, err = s.accept(class, s.classes); err != nil {
			return fmt.Errorf("row %d: %w", row, err)
		}
		return nil
	})
}

// Skip stops an unlabelled row from being suggested.
func (s *Store) Skip(row int) error {
	return s.answer(row, func(e *journal.Entry) error {
		e.Action = journal.Skip
		if class, ok := s.labels[row]; ok {
			return fmt.Errorf("row %d has the label %q, so it cannot be skipped; Unlabel takes a label back", row, class)
		}
		return nil
	})
}

// Unlabel takes back a row's label or skip.
func (s *Store) Unlabel(row int) error {
	return s.answer(row, func(e *journal.Entry) error {
		e.Action = journal.Unlabel
		return nil
	})
}

// answer records the entry that fill completes, unless it would change nothing.
func (s *Store) answer(row int, fill func(e *journal.Entry) error) error {
	return s.write(func() ([]journal.Entry, error) {
		e := journal.Entry{Row: row}
		if err := s.checkRow(row); err != nil {
			return nil, err
		}
		if err := fill(&e); err != nil {
			return nil, err
		}
		_, conflict := s.conflicts[row]
		if now := standing(s.recordsAt[row]...); now.Action == e.Action && now.Class == e.Class && !conflict {
			return nil, nil
		}
		return []journal.Entry{e}, nil
	})
}

// ErrNothingToUndo is what [Store.Undo] returns when no answer is left.
var ErrNothingToUndo = errors.New("there is no answer to undo")

// Undo takes back the latest answer that still stands, and returns its row.
func (s *Store) Undo() (row int, err error) {
	err = s.write(func() ([]journal.Entry, error) {
		last := standing(slices.DeleteFunc(slices.Clone(s.ordered), func(r *record) bool { return r.match.Row < 0 })...)
		if last.Name == "" {
			return nil, ErrNothingToUndo
		}
		r := s.records[last.ID]
		before := standing(&record{answers: r.answers[:len(r.answers)-1]})
		row = r.match.Row
		return []journal.Entry{{Action: journal.Undo, Row: row, ID: r.id, Class: before.Class, Detail: journal.Detail{Undoes: last.Name}}}, nil
	})
	return row, err
}

// AddClass makes a class known under just that name.
func (s *Store) AddClass(name string) error {
	return s.write(func() ([]journal.Entry, error) {
		class, err := className(name)
		if err == nil {
			_, err = s.admit(class, s.classes)
		}
		if err != nil || slices.Contains(s.classes, class) {
			return nil, err
		}
		return []journal.Entry{{Action: journal.AddClass, Class: class}}, nil
	})
}

// Conflict is al.Conflict.
type Conflict struct {
	Row             int
	Answer, InTable string
	Label           string
}

func (s *Store) tableLabel(row int) (class string, ok bool) {
	if k, ok := s.table.Class(row); ok {
		return s.inTable[k], true
	}
	number := s.table.Label(row)
	return number, number != ""
}

// labelCell returns what a label records of the row's cell in the table's label column.
func (s *Store) labelCell(row int) string {
	if column, cell := s.finder.LabelCell(row); column != 0 {
		return fmt.Sprintf("%x.%x", column, cell)
	}
	return ""
}

// settle gives a row the state that the table and its answers make.
func (s *Store) settle(row int) {
	if old, labelled := s.labels[row]; labelled {
		if s.counts[old]--; s.counts[old] == 0 {
			delete(s.counts, old)
		}
	}
	delete(s.labels, row)
	delete(s.skipped, row)
	delete(s.conflicts, row)
	answer := standing(s.recordsAt[row]...)
	class, labelled := s.tableLabel(row)
	switch given := s.classOf(answer); {
	case answer.Action == journal.Skip && !labelled:
		s.skipped[row] = true
	case answer.Action != journal.Label:
	case labelled && class != given && answer.Over != s.labelCell(row): // the answer was not given against this label
		c := Conflict{Row: row, Answer: given, InTable: class, Label: given}
		// The table has the last word if its cell has changed since, other than to a copy of an older answer.
		column, _, _ := strings.Cut(answer.Over, ".")
		if strings.HasPrefix(s.labelCell(row), column+".") && !gave(s.recordsAt[row], class, "") {
			c.Label = class
		}
		class, s.conflicts[row] = c.Label, c
	default:
		class, labelled = given, true
	}
	if labelled {
		s.labels[row] = class
		s.counts[class]++
	}
}
