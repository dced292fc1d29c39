package labels

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/querist-al/querist/al/internal/identity"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// history is a journal played back. It knows rows by ID only.
type history struct {
	played  []journal.Entry
	records map[journal.ID]*record
	ordered []*record       // by their first entry
	pins    [][]string      // the lists of columns that fingerprints rest on
	added   []string        // classes
	table   journal.Entry   // the latest that fingerprints are up to date with
	moved   []*record       // those whose cells had changed in that table
	exports map[string]bool // by hash
	audits  []draw          // oldest first

	keys       []string                   // the classes, by their numbers
	holds      map[holder][]journal.Entry // oldest first
	lastAnswer map[string]time.Time       // by person
	names      map[string]string          // by person, as first spelt
}

// record is all that the journal says of one row.
type record struct {
	id      journal.ID
	was     int // its row when it was last mentioned
	prints  []identity.Fingerprint
	answers []journal.Entry // those that are not undone, oldest first
	events  []journal.Entry // every label that it was given, and every sheet that it went out on
	aside   bool

	match identity.Match // where it is in the table
}

func replay(entries []journal.Entry) (history, error) {
	h := history{
		records: map[journal.ID]*record{}, exports: map[string]bool{}, holds: map[holder][]journal.Entry{},
		lastAnswer: map[string]time.Time{}, names: map[string]string{},
	}
	for _, e := range entries {
		if err := h.play(e); err != nil {
			return h, fmt.Errorf("entry %s: %w", e.Name, err)
		}
	}
	return h, nil
}

func (h *history) play(e journal.Entry) error {
	if person := personOf(e.By); person != "" {
		e.By, h.names[person] = person, cmp.Or(h.names[person], e.By)
	}
	switch h.played = append(h.played, e); e.Action {
	case journal.AddClass:
		h.added = append(h.added, e.Class)
	case journal.Columns, journal.Keys:
		var names []string
		if err := json.Unmarshal([]byte(e.Class), &names); err != nil {
			return err
		}
		if e.Action == journal.Keys {
			h.keys = appendNew(h.keys, names)
		} else {
			h.pins = append(h.pins, names)
		}
	case journal.Hold:
		h.playHold(e)
	case journal.Table:
		h.table, h.moved = e, nil
	case journal.Export:
		h.exports[e.Hash] = true
	case journal.Torn:
	default:
		return h.playRow(e)
	}
	return nil
}

// record returns a row's record, which it starts if there is none.
func (h *history) record(id journal.ID) *record {
	if h.records[id] == nil {
		h.records[id] = &record{id: id, match: identity.Match{Row: -1}}
		h.ordered = append(h.ordered, h.records[id])
	}
	return h.records[id]
}

func (h *history) playRow(e journal.Entry) error {
	r := h.record(e.ID)
	if r.was = e.Row; e.Action != journal.Undo { // UndoImport reaches rows that are gone, too
		r.aside = e.Action == journal.SetAside
	}
	if e.Fingerprint != "" {
		fingerprint, err := identity.Parse(e.Fingerprint)
		if err != nil {
			return err
		}
		r.prints = append(r.prints, fingerprint)
	}
	if e.Action.IsAnswer() {
		r.answers, h.lastAnswer[e.By] = append(r.answers, e), e.Time
	}
	switch e.Action {
	case journal.Label:
		r.events = append(r.events, e)
	case journal.Out:
		r.events = append(r.events, e)
		h.playHold(e)
	case journal.Undo:
		undone := func(answer journal.Entry) bool { return answer.Name == e.Undoes }
		r.answers = slices.DeleteFunc(r.answers, undone)
		if e.Import != "" { // its sheet may come again, mended
			r.events = slices.DeleteFunc(r.events, undone)
		}
	case journal.Moved:
		h.moved = append(h.moved, r)
	case journal.Audit:
		h.playAudit(e)
	}
	return nil
}

// gave reports whether a row was ever given a label that passes a test, after the
// entry of that name, or at all if there is no such entry.
func gave(records []*record, after string, test func(journal.Entry) bool) bool {
	return slices.ContainsFunc(records, func(r *record) bool {
		since := r.events[1+slices.IndexFunc(r.events, func(e journal.Entry) bool { return e.Name == after }):]
		return slices.ContainsFunc(since, func(e journal.Entry) bool { return isLabel(e) && test(e) })
	})
}
