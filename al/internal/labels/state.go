package labels

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/internal/name"
)

const maxClasses = 1000

// state is a store's labels: the table's own, with the journal's on top.
type state struct {
	table    *data.Table
	declared []string // by the Classes option
	inTable  []string // the table's classes, as the campaign spells them

	index  *rowIndex
	pinned bool     // the journal names the columns that its keys rest on
	absent []string // those of them that the table lacks

	history history
	lost    map[journal.ID]bool // rows that the journal names and the table lacks
	labels  map[int]string
	skipped map[int]bool
	counts  map[string]int // labels by class
	classes []string

	// What [state.Changes] has yet to report.
	answered     []int
	onlyAnswered bool
}

func (s *state) start(table *data.Table, declared []string) error {
	s.table = table
	for _, name := range declared {
		if err := checkClassName(name); err != nil {
			return fmt.Errorf("al.Classes: %w", err)
		}
		if slices.Contains(s.classes, s.spell(name)) {
			return fmt.Errorf("al.Classes names %q twice; letter case, spacing and the way a number is written do not tell classes apart, so remove or rename one", name)
		}
		s.classes = append(s.classes, strings.TrimSpace(name))
	}
	s.declared = s.classes
	for _, name := range table.Classes() {
		s.inTable = append(s.inTable, s.spell(name))
	}
	s.restart()
	return nil
}

// restart forgets the journal.
func (s *state) restart() {
	s.history, s.onlyAnswered = newHistory(), false
	s.index, s.pinned, s.absent = newRowIndex(s.table, s.table.Keys()), false, nil
	s.lost, s.labels, s.skipped, s.counts = map[journal.ID]bool{}, map[int]string{}, map[int]bool{}, map[string]int{}
	if len(s.inTable) > 0 {
		for row := range s.table.Len() {
			if class, ok := s.table.Class(row); ok {
				s.labels[row] = s.inTable[class]
				s.counts[s.inTable[class]]++
			}
		}
	}
	s.listClasses()
}

// apply takes in what is new in the journal.
func (s *state) apply(news journal.News) {
	if news.Restart {
		s.restart()
	}
	if news.Entries = s.takePin(news.Entries); len(news.Entries) == 0 {
		return
	}
	ids := make([]journal.ID, len(news.Entries))
	for i, e := range news.Entries {
		ids[i] = e.ID
	}
	s.index.seek(ids)
	if len(news.Entries) > 1 {
		s.onlyAnswered = false
	}
	for _, e := range news.Entries {
		s.history.play(e, len(s.labels))
		switch row, found := s.index.row[e.ID]; {
		case e.Action == journal.AddClass:
			s.listClasses()
		case e.Action == journal.Audit:
			s.onlyAnswered = false
		case found:
			s.settle(row, s.history.current(e.ID))
		default:
			s.lost[e.ID] = true
		}
	}
}

// pin returns the entry that ties the journal's keys to the table's present columns.
func (s *state) pin() journal.Entry {
	names, _ := json.Marshal(s.table.KeyColumns()) // strings cannot fail
	return journal.Entry{Action: journal.Columns, Class: string(names)}
}

// takePin keys the rows as the journal's first pin says, and returns the other entries.
func (s *state) takePin(entries []journal.Entry) (others []journal.Entry) {
	for _, e := range entries {
		var columns []string
		if e.Action != journal.Columns {
			others = append(others, e)
		} else if !s.pinned && json.Unmarshal([]byte(e.Class), &columns) == nil {
			if s.pinned = true; s.history.entries == 0 {
				keys, absent := s.table.KeysOver(columns)
				s.index, s.absent = newRowIndex(s.table, keys), absent
			}
		}
	}
	return others
}

// settle makes a row's state that of the answer which now stands for it.
func (s *state) settle(row int, answer journal.Entry) {
	old, wasLabelled := s.labels[row]
	wasSkipped := s.skipped[row]
	if wasLabelled {
		if s.counts[old]--; s.counts[old] == 0 {
			delete(s.counts, old)
		}
	}
	delete(s.labels, row)
	delete(s.skipped, row)
	if class, ok := s.table.Class(row); answer.Action == journal.Label {
		s.labels[row] = s.spell(answer.Class)
	} else if ok {
		s.labels[row] = s.inTable[class]
	} else if answer.Action == journal.Skip {
		s.skipped[row] = true
	}
	class, labelled := s.labels[row]
	if labelled {
		s.counts[class]++
	}
	if wasLabelled || s.counts[class] == 1 {
		s.listClasses()
	}

	if first := !wasLabelled && !wasSkipped && (s.Class(row) >= 0 || s.skipped[row]); first && s.onlyAnswered {
		s.answered = append(s.answered, row)
	} else {
		s.onlyAnswered = false
	}
}

// listClasses works out the classes. One that only a withdrawn label had, such
// as a slip, is no longer among them.
func (s *state) listClasses() {
	classes := s.declared
	if len(classes) == 0 {
		classes = slices.AppendSeq(slices.Clone(s.inTable), maps.Keys(s.counts))
		for _, name := range s.history.added {
			classes = append(classes, s.spell(name))
		}
		slices.Sort(classes)
		classes = slices.Compact(classes)
	}
	if !slices.Equal(classes, s.classes) {
		s.classes, s.onlyAnswered = classes, false
	}
}

// spell returns the known class that name stands for, or else name, trimmed.
func (s *state) spell(name string) string { return spellAmong(s.classes, name) }

func spellAmong(classes []string, name string) string {
	if i := data.FindClass(classes, name); i >= 0 {
		return classes[i]
	}
	return strings.TrimSpace(name)
}

// accept returns the class to record for what the user gave, once the known
// classes are the given ones.
func (s *state) accept(name string, known []string) (string, error) {
	if err := checkClassName(name); err != nil {
		return "", err
	}
	switch class := spellAmong(known, name); {
	case slices.Contains(known, class):
		return class, nil
	case len(s.declared) > 0:
		return "", fmt.Errorf("%q is not one of the classes %q; check the spelling, or add it to al.Classes", name, s.declared)
	case len(known) >= maxClasses:
		return "", fmt.Errorf("%q would be a new class, and the limit is %d; Querist classifies, and does not predict numbers or free text", name, maxClasses)
	default:
		return class, nil
	}
}

func checkClassName(name string) error {
	switch name = strings.TrimSpace(name); {
	case name == "":
		return errors.New("a class needs a name; use Skip to pass over a row, and Unlabel to take a label back")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the class %q must be one line of UTF-8 text; remove tabs, line breaks and other control characters", name)
	}
	return nil
}

// missing returns the labels whose rows the table lacks, other than those set aside.
func (s *state) missing() (labels []journal.Entry) {
	for id := range s.lost {
		if e := s.history.current(id); e.Action == journal.Label && !s.history.aside[id] {
			labels = append(labels, e)
		}
	}
	slices.SortFunc(labels, func(a, b journal.Entry) int { return cmp.Or(a.Row-b.Row, cmp.Compare(a.ID.Key, b.ID.Key)) })
	return labels
}

// check returns an error if some label cannot be used as things stand.
func (s *state) check(path string) error {
	if missing := s.missing(); len(missing) > 0 {
		err := &MissingRowsError{Journal: path, Table: s.table.Name(), Columns: s.absent}
		for _, e := range missing {
			err.Rows, err.Classes = append(err.Rows, e.Row), append(err.Classes, e.Class)
		}
		return err
	}
	if len(s.declared) == 0 {
		return nil
	}
	for _, class := range slices.Sorted(maps.Keys(s.counts)) {
		if !slices.Contains(s.declared, class) {
			rows := slices.DeleteFunc(slices.Collect(maps.Keys(s.labels)), func(row int) bool { return s.labels[row] != class })
			return fmt.Errorf("row %d of %s already has the label %q, which is not one of the classes %q; add it to al.Classes, and relabel the row if it was a slip",
				slices.Min(rows), s.table.Name(), class, s.declared)
		}
	}
	return nil
}

// MissingRowsError says that rows which have labels in the journal are gone from
// the table, or have changed. It is al.MissingRowsError.
type MissingRowsError struct {
	Journal, Table string
	Rows           []int    // where the rows were when they were labelled
	Classes        []string // their labels
	Columns        []string // those that the table has lost since, which changes every row
}

func (e *MissingRowsError) Error() string {
	which := name.List(index.UpTo(len(e.Rows)), func(i int) string { return fmt.Sprintf("row %d (%q)", e.Rows[i], e.Classes[i]) })
	advice := "Restore those rows, or call the campaign's SetAside to go on without them"
	if len(e.Columns) > 0 {
		advice = fmt.Sprintf("The table no longer has the columns %s. Restore them (data.Drop leaves a column out of the features), or, if this is another table, give its campaign another journal",
			name.List(e.Columns, strconv.Quote))
	}
	return fmt.Sprintf("%s has labels for rows that are gone from %s or have changed: %s, numbered as when they were labelled. No label is lost. %s",
		e.Journal, e.Table, which, advice)
}
