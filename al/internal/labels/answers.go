package labels

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Label gives a row its class.
func (s *Store) Label(row int, class string) error { return s.label(row, class, "") }

// Confirm gives a row its class on a second look.
func (s *Store) Confirm(row int, class string) error { return s.label(row, class, journal.SecondLook) }

// Confirmed reports whether someone's standing answer gave a row its label on a second look.
func (s *Store) Confirmed(row int) bool {
	return slices.ContainsFunc(votes(s.recordsAt[row]...), func(v journal.Entry) bool { return v.Look != "" && s.classOf(v) == s.labels[row] })
}

func (s *Store) label(row int, class, look string) error {
	return s.answer(row, func(e *journal.Entry) (err error) {
		e.Action, e.Look = journal.Label, look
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
		// A person may pass over a row that has come to them for a second opinion.
		own := latest(votes(s.recordsAt[row]...), s.isOwn)
		if class, ok := s.labels[row]; ok && (e.By == "" || isLabel(own) || len(s.item(row).Votes) == 0) {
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
		e := journal.Entry{Row: row, By: s.me}
		if err := s.checkRow(row); err != nil {
			return nil, err
		}
		if err := fill(&e); err != nil {
			return nil, err
		}
		_, conflict := s.conflicts[row]
		cast := votes(s.recordsAt[row]...)
		// Among several, the owner's word is a ruling even if one of their sheets says the same.
		own := latest(cast, func(v journal.Entry) bool {
			return s.isOwn(v) && (voter(v) == e.By || len(cast) == 1 || e.Action == journal.Unlabel)
		})
		if own.Action == e.Action && own.Class == e.Class && e.Look == "" && !conflict {
			return nil, nil
		}
		return []journal.Entry{e}, nil
	})
}

// ErrNothingToUndo is what [Store.Undo] returns when no answer is left.
var ErrNothingToUndo = errors.New("there is no answer to undo")

// Undo takes back the annotator's latest answer that still stands, and returns its row.
func (s *Store) Undo() (row int, err error) {
	err = s.write(func() ([]journal.Entry, error) {
		for e, r := range s.ownAnswers() {
			row = r.match.Row
			return []journal.Entry{s.undoing(e, r)}, nil
		}
		return nil, ErrNothingToUndo
	})
	return row, err
}

// undoing returns the entry that takes back one of a record's answers.
func (s *Store) undoing(e journal.Entry, r *record) journal.Entry {
	before := standing(&record{answers: slices.DeleteFunc(slices.Clone(r.answers), func(a journal.Entry) bool { return a == e })})
	row := r.match.Row
	if row < 0 {
		row = r.was
	}
	return journal.Entry{Action: journal.Undo, Row: row, ID: r.id, Class: before.Class, By: s.me, Detail: journal.Detail{Undoes: e.Name}}
}

func (s *Store) isOwn(e journal.Entry) bool { return e.By == s.me }

// ownAnswers yields the annotator's answers that are not undone and have a row, the latest first.
func (s *Store) ownAnswers() iter.Seq2[journal.Entry, *record] {
	return func(yield func(journal.Entry, *record) bool) {
		for _, e := range slices.Backward(s.played) {
			if !e.Action.IsAnswer() || !s.isOwn(e) {
				continue
			}
			if r := s.records[e.ID]; r.match.Row >= 0 && slices.Contains(r.answers, e) && !yield(e, r) {
				return
			}
		}
	}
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

// Recent returns the rows of the annotator's last n answers that stand, the latest
// first, and the label of each, or "" for a skip.
func (s *Store) Recent(n int) (rows []int, given []string) {
	for e, r := range s.ownAnswers() {
		if len(rows) >= n {
			break
		}
		if row := r.match.Row; !slices.Contains(rows, row) && slices.Contains(votes(s.recordsAt[row]...), e) {
			rows, given = append(rows, row), append(given, s.classOf(e))
		}
	}
	return rows, given
}
