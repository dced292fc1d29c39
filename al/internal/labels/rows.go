package labels

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/internal/identity"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// locate finds the row of every record.
func (s *Store) locate() {
	for _, columns := range s.pins {
		s.finder.Learn(columns)
	}
	s.recordsAt = map[int][]*record{}
	for i, match := range s.find(s.ordered) {
		if r := s.ordered[i]; match.Row >= 0 {
			s.recordsAt[match.Row] = append(s.recordsAt[match.Row], r)
		}
		s.ordered[i].match = match
	}
}

// find returns where some records' rows are.
func (s *Store) find(records []*record) []identity.Match {
	claims := make([]identity.Claim, len(records))
	for i, r := range records {
		claims[i] = identity.Claim{Prints: r.prints, Row: r.was, Search: !r.aside, Copied: func(row int) bool {
			class, ok := s.tableLabel(row)
			return ok && class == s.classOf(standing(r))
		}}
		if len(r.prints) == 0 { // version 1 knew a row by its ID alone
			claims[i].Prints = []identity.Fingerprint{{Columns: s.firstPin(), Key: r.id.Key, Copy: uint64(r.id.Copy)}}
		}
	}
	return s.finder.Locate(claims, identity.ParseCensus(s.history.table.Row, s.history.table.Fingerprint))
}

func (s *Store) firstPin() uint64 {
	if len(s.pins) > 0 {
		return identity.Pin(s.pins[0])
	}
	pin, _ := s.finder.Learn(s.table.KeyColumns())
	return pin
}

// pin returns the columns for new fingerprints: those that the table had at the
// first answer, for as long as it has them all. Otherwise an entry lists new ones.
func (s *Store) pin() (uint64, []journal.Entry) {
	for _, columns := range s.pins {
		if pin, absent := s.finder.Learn(columns); absent == nil {
			return pin, nil
		}
	}
	pin, _ := s.finder.Learn(s.table.KeyColumns())
	names, _ := json.Marshal(s.table.KeyColumns()) // strings cannot fail
	return pin, []journal.Entry{{Action: journal.Columns, Class: string(names)}}
}

// identify completes entries that are about to be written. One that names its row
// by Row alone gets an ID, and a fingerprint if the row is new to the journal or the
// entry says that it has moved. Before them it puts whatever has gone out of date.
func (s *Store) identify(entries []journal.Entry) []journal.Entry {
	pin, before := s.pin()
	before = append(before, s.refresh(pin)...)
	var waiting, rows []int
	for i := range entries {
		e := &entries[i]
		if e.Action == journal.Label {
			e.Over = s.labelCell(e.Row)
		}
		switch unnamed := e.Action.IsAnswer() || e.Action == journal.Audit || e.Action == journal.Out; {
		case unnamed && len(s.recordsAt[e.Row]) > 0:
			e.ID = s.recordsAt[e.Row][0].id
		case unnamed || e.Action == journal.Moved:
			waiting, rows = append(waiting, i), append(rows, e.Row)
		}
	}
	taken := map[journal.ID]bool{}
	for n, fingerprint := range s.finder.Describe(pin, rows) {
		e := &entries[waiting[n]]
		if e.Fingerprint = fingerprint.String(); e.Action == journal.Moved {
			continue
		}
		for e.ID = (journal.ID{Key: fingerprint.Key, Copy: int(fingerprint.Copy)}); taken[e.ID] || s.records[e.ID] != nil; {
			e.ID.Copy++
		}
		taken[e.ID] = true
	}
	return append(before, entries...)
}

// refresh returns the entries that bring the fingerprints up to date, if the table
// has changed since they were. A later change then need not be found on top of this one.
func (s *Store) refresh(pin uint64) []journal.Entry {
	if s.described {
		return nil
	}
	digest := "h" + strconv.FormatUint(s.finder.Digest(pin), 16)
	if s.described = digest == s.history.table.Hash && !slices.ContainsFunc(s.ordered, (*record).undescribed); s.described {
		return nil
	}
	entries := []journal.Entry{{Action: journal.Table, Row: s.table.Len(), Detail: journal.Detail{Hash: digest, Fingerprint: s.finder.Census(pin).String()}}}
	var found []*record
	var rows []int
	for _, r := range s.ordered {
		if r.match.Row >= 0 {
			found, rows = append(found, r), append(rows, r.match.Row)
		} else if !r.aside && standing(r).Action != journal.Label { // nothing is lost, so the search can end
			entries = append(entries, journal.Entry{Action: journal.SetAside, Row: r.was, ID: r.id})
		}
	}
	for i, fingerprint := range s.finder.Describe(pin, rows) {
		r, action := found[i], journal.Seen
		if r.match.Changed {
			action = journal.Moved
		}
		if len(r.prints) == 0 || fingerprint != r.prints[len(r.prints)-1] {
			entries = append(entries, journal.Entry{Action: action, Row: rows[i], ID: r.id, Detail: journal.Detail{Fingerprint: fingerprint.String()}})
		}
	}
	return entries
}

// undescribed reports whether a record's row is there, and its fingerprint is not of it as it is.
func (r *record) undescribed() bool {
	return r.match.Row >= 0 && (len(r.prints) == 0 || r.match.Changed)
}

// Reattached returns the labelled rows whose cells differed in the latest change to the table.
func (s *Store) Reattached() (rows []int) {
	moved := slices.DeleteFunc(slices.Clone(s.ordered), func(r *record) bool { return !r.match.Changed })
	if len(moved) == 0 {
		moved = s.moved
	}
	for _, r := range moved {
		if r.match.Row >= 0 && standing(r).Action == journal.Label {
			rows = append(rows, r.match.Row)
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
