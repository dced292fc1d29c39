package labels

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/internal/identity"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// history is a journal played back. It knows rows by ID only.
type history struct {
	played  int
	records map[journal.ID]*record
	ordered []*record       // by their first entry
	pins    [][]string      // the lists of columns that fingerprints rest on
	added   []string        // classes
	table   journal.Entry   // the latest that fingerprints are up to date with
	moved   []*record       // those whose cells had changed in that table
	exports map[string]bool // by hash
	audits  []draw          // oldest first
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
	h := history{records: map[journal.ID]*record{}, exports: map[string]bool{}}
	for _, e := range entries {
		if err := h.play(e); err != nil {
			return h, fmt.Errorf("entry %s: %w", e.Name, err)
		}
	}
	return h, nil
}

func (h *history) play(e journal.Entry) error {
	switch h.played++; e.Action {
	case journal.AddClass:
		h.added = append(h.added, e.Class)
	case journal.Columns:
		var columns []string
		if err := json.Unmarshal([]byte(e.Class), &columns); err != nil {
			return err
		}
		h.pins = append(h.pins, columns)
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
	r.was, r.aside = e.Row, e.Action == journal.SetAside
	if e.Fingerprint != "" {
		fingerprint, err := identity.Parse(e.Fingerprint)
		if err != nil {
			return err
		}
		r.prints = append(r.prints, fingerprint)
	}
	if e.Action.IsAnswer() {
		r.answers = append(r.answers, e)
	}
	switch e.Action {
	case journal.Label, journal.Out:
		r.events = append(r.events, e)
	case journal.Undo:
		r.answers = slices.DeleteFunc(r.answers, func(answer journal.Entry) bool { return answer.Name == e.Undoes })
	case journal.Moved:
		h.moved = append(h.moved, r)
	case journal.Audit:
		h.playAudit(e)
	}
	return nil
}

// standing returns the latest answer among records of one row: Unlabel if they have none.
func standing(records ...*record) journal.Entry {
	latest := journal.Entry{Action: journal.Unlabel}
	for _, r := range records {
		if n := len(r.answers); n > 0 && r.answers[n-1].Time.After(latest.Time) {
			latest = r.answers[n-1]
		}
	}
	return latest
}

// gave reports whether a row was ever given a class after the entry of that name,
// or at all if there is no such entry.
func gave(records []*record, class, after string) (given bool) {
	for _, r := range records {
		since := r.events[1+slices.IndexFunc(r.events, func(e journal.Entry) bool { return e.Name == after }):]
		given = given || slices.ContainsFunc(since, func(e journal.Entry) bool { return e.Class == class })
	}
	return given
}
