// Package labels keeps a table's labels: those in its own label column, with the
// answers in a journal on top. It knows rows, classes, sheets and audits, and no model.
package labels

import (
	"fmt"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Store is a table's labels and the journal that keeps them. Several processes may
// share the journal, but a store is not safe for concurrent use. Methods that
// record something read the journal first; the others tell the state as of the last
// [Store.Refresh].
type Store struct {
	state
	path    string
	journal *journal.Journal
}

// Open returns the store of a table's labels in the journal at path, which the
// first answer creates. If classes are declared, there are no others.
func Open(path string, table *data.Table, declared []string) (*Store, error) {
	s := &Store{path: path, journal: journal.New(path)}
	if err := s.start(table, declared); err != nil {
		return nil, err
	}
	return s, nil
}

// Refresh takes in what is new in the journal, and returns an error if some label
// cannot be used as things stand.
func (s *Store) Refresh() error {
	news, err := s.journal.Read()
	if err != nil {
		return err
	}
	s.apply(news)
	return s.check(s.path)
}

// record appends the entries that decide returns, having first checked that the
// journal fits the table.
func (s *Store) record(decide func() ([]journal.Entry, error)) error {
	return s.append(func() ([]journal.Entry, error) {
		if err := s.check(s.path); err != nil {
			return nil, err
		}
		return decide()
	})
}

// append calls decide under the journal's lock, so that no other process can
// answer between the decision and the write.
func (s *Store) append(decide func() ([]journal.Entry, error)) error {
	written, err := s.journal.Append(func(news journal.News) ([]journal.Entry, error) {
		s.apply(news)
		entries, err := decide()
		if len(entries) > 0 && !s.pinned {
			entries = append([]journal.Entry{s.pin()}, entries...)
		}
		return entries, err
	})
	s.apply(journal.News{Entries: written})
	return err
}

func (s *Store) checkRow(row int) error {
	if row < 0 || row >= s.table.Len() {
		return fmt.Errorf("%s has rows 0 to %d, and no row %d", s.table.Name(), s.table.Len()-1, row)
	}
	return nil
}
