// Package labels keeps a table's labels: those in its own label column, with the
// answers in a journal on top. It knows rows, classes, sheets and audits, and no model.
package labels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/identity"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Store is a table's labels and the journal that keeps them. Several processes may
// share the journal, but a store is not safe for concurrent use. Methods that
// record something read the journal first; the others tell the state as of the last
// [Store.Refresh].
type Store struct {
	path     string
	journal  *journal.Journal
	table    *data.Table
	finder   *identity.Finder
	declared []string // by the Classes option
	team     Team
	me       string // the annotator, as [personOf] has it

	state
}

// state is what follows from the table and the journal.
type state struct {
	built bool
	history
	recordsAt map[int][]*record // by row; more than one only after a merge or Reattach
	described bool              // the fingerprints are known to be up to date

	labels    map[int]string
	skipped   map[int]bool
	tied      map[int]bool
	poll      Poll
	conflicts map[int]Conflict
	counts    map[string]int // labels by class
	inTable   []string       // the table's classes, as the store spells them
	known     []string       // the classes that need no label
	classes   []string

	// What [Store.Changes] has yet to report.
	answered     []int
	onlyAnswered bool
}

// Open returns the store of a table's labels in the journal at path, which the
// first answer creates. If classes are declared, there are no others.
func Open(path string, table *data.Table, declared []string, team Team) (_ *Store, err error) {
	s := &Store{path: path, journal: journal.New(path), table: table, team: team, me: personOf(team.Annotator)}
	if err := team.check(); err != nil {
		return nil, err
	}
	if s.declared, err = declare(declared); err != nil {
		return nil, fmt.Errorf("al.Classes: %w", err)
	}
	if s.Numeric() && len(declared) > 0 {
		return nil, fmt.Errorf("the labels of %s are numbers, which have no classes; leave out either al.Classes, or al.Numbers and data.Target", table.Name())
	}
	var fault *identity.IDError
	if s.finder, fault = identity.NewFinder(identity.Of(table)); fault != nil {
		err = errors.New("the ID is missing; give every row one, or leave out data.ID")
		if fault.Earlier >= 0 {
			err = fmt.Errorf("row %d has the same ID, and each row needs its own; correct one, or leave out data.ID", fault.Earlier)
		}
		return nil, &data.Error{File: table.Name(), Row: fault.Row, Column: table.IDColumn(), Err: err}
	}
	return s, nil
}

// Refresh takes in what is new in the journal, and returns an error if some label
// cannot be used as things stand.
func (s *Store) Refresh() error {
	changed, err := s.journal.Read()
	if err == nil {
		err = s.rebuild(changed)
	}
	if err != nil {
		return err
	}
	return s.check()
}

// rebuild works out the state anew, if the journal has changed.
func (s *Store) rebuild(changed bool) error {
	if s.built && (!changed || s.playHolds(s.journal.Entries())) {
		return nil
	}
	s.state = state{labels: map[int]string{}, skipped: map[int]bool{}, tied: map[int]bool{}, conflicts: map[int]Conflict{}, counts: map[string]int{}}
	var err error
	if s.history, err = replay(s.journal.Entries()); err != nil {
		return fmt.Errorf("%s, %w; restore that line, or delete it", s.path, err)
	}
	s.listKnown()
	s.locate()
	for row := 0; row < s.table.Len() && s.table.LabelColumn() != ""; row++ {
		if class, ok := s.tableLabel(row); ok {
			s.labels[row] = class
			s.counts[class]++
		}
	}
	s.settleAll()
	s.listClasses()
	s.built = true
	return nil
}

// check returns an error if some label cannot be used as things stand.
func (s *Store) check() error {
	if err := cmp.Or(s.table.Err(), s.checkRows()); err != nil {
		return err
	}
	return s.checkClasses()
}

// write appends the entries that decide returns, having first checked that the
// journal fits the table.
func (s *Store) write(decide func() ([]journal.Entry, error)) error {
	return s.append(func() ([]journal.Entry, error) {
		if err := s.check(); err != nil {
			return nil, err
		}
		return decide()
	})
}

// append calls decide under the journal's lock, so that no other process can
// answer between the decision and the write. An entry about a row of the table
// needs only its Row, and is given its ID.
func (s *Store) append(decide func() ([]journal.Entry, error)) error {
	var lasting bool // the entries need fingerprints that are up to date
	written, err := s.journal.Append(func(changed bool) ([]journal.Entry, error) {
		if err := s.rebuild(changed); err != nil {
			return nil, err
		}
		entries, err := decide()
		if err != nil || len(entries) == 0 {
			return nil, err
		}
		for i, e := range entries {
			entries[i].By = s.signature(e.By)
			lasting = lasting || e.Action != journal.Hold && e.Action != journal.Keys
		}
		if lasting {
			entries = s.identify(entries)
		}
		return entries, nil
	})
	switch {
	case err != nil || len(written) == 0:
		return err
	case len(written) == 1 && !lasting:
		return s.play(written[0])
	case len(written) == 1 && written[0].Action.IsAnswer():
		return s.takeIn(written[0])
	}
	err = s.rebuild(true)
	s.described = lasting
	return err
}

// takeIn applies one answer that this store has just written.
func (s *Store) takeIn(e journal.Entry) error {
	if err := s.play(e); err != nil {
		return err
	}
	if r := s.records[e.ID]; r.match.Row < 0 {
		r.match.Row, s.recordsAt[e.Row] = e.Row, []*record{r}
	}
	wasAnswered := s.isAnswered(e.Row)
	if slices.Contains(s.poll.Rows, e.Row) || len(s.item(e.Row).Votes) > 1 {
		s.settleAll() // the voters' reliabilities bear on other rows
	} else {
		s.settle(e.Row)
	}
	s.listClasses()
	if !wasAnswered && s.isAnswered(e.Row) && s.onlyAnswered {
		s.answered = append(s.answered, e.Row)
	} else {
		s.onlyAnswered = false
	}
	return nil
}

func (s *Store) checkRow(row int) error {
	if row < 0 || row >= s.table.Len() {
		return fmt.Errorf("%s has rows 0 to %d, and no row %d", s.table.Name(), s.table.Len()-1, row)
	}
	return nil
}
