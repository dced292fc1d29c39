package labels

import (
	"errors"
	"fmt"
	"slices"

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
	return s.record(func() ([]journal.Entry, error) {
		if err := s.checkRow(row); err != nil {
			return nil, err
		}
		e := journal.Entry{Row: row, ID: s.index.ids(row)[0]}
		if err := fill(&e); err != nil {
			return nil, err
		}
		if now := s.history.current(e.ID); now.Action == e.Action && now.Class == e.Class {
			return nil, nil
		}
		return []journal.Entry{e}, nil
	})
}

// ErrNothingToUndo is what [Store.Undo] returns when no answer is left.
var ErrNothingToUndo = errors.New("there is no answer to undo")

// Undo takes back the latest answer that still stands, and returns its row.
func (s *Store) Undo() (row int, err error) {
	err = s.record(func() ([]journal.Entry, error) {
		for _, id := range slices.Backward(s.history.order) {
			var found bool
			if row, found = s.index.row[id]; found {
				return []journal.Entry{{Action: journal.Undo, Row: row, ID: id, Class: s.history.previous(id).Class}}, nil
			}
		}
		return nil, ErrNothingToUndo
	})
	return row, err
}

// AddClass makes a class known.
func (s *Store) AddClass(name string) error {
	return s.record(func() ([]journal.Entry, error) {
		class, err := s.accept(name, s.classes)
		if err != nil || slices.Contains(s.classes, class) {
			return nil, err
		}
		return []journal.Entry{{Action: journal.AddClass, Class: class}}, nil
	})
}

// SetAside goes on without the labels whose rows are missing now.
func (s *Store) SetAside() error {
	return s.append(func() (entries []journal.Entry, _ error) {
		for _, e := range s.missing() {
			e.Action = journal.SetAside
			entries = append(entries, e)
		}
		return entries, nil
	})
}
