package labels

import (
	"slices"

	"github.com/querist-al/querist/al/internal/labels/journal"
)

// history is a journal played back. It knows rows by ID only.
type history struct {
	entries int
	answers map[journal.ID][]journal.Entry // each row's answers that are not undone, oldest first
	order   []journal.ID                   // the rows of all those answers, oldest first
	given   map[journal.ID][]string        // every class that a row has been given
	aside   map[journal.ID]bool
	added   []string // classes

	audit       []journal.Entry // the latest audit's rows
	auditEnd    int             // the number of entries up to the last of those
	auditLabels int             // the labels that its model had
}

func newHistory() history {
	return history{answers: map[journal.ID][]journal.Entry{}, given: map[journal.ID][]string{}, aside: map[journal.ID]bool{}}
}

// play applies one entry, at a time when the table has so many labels.
func (h *history) play(e journal.Entry, labels int) {
	h.entries++
	switch e.Action {
	case journal.Label, journal.Skip, journal.Unlabel:
		h.answers[e.ID] = append(h.answers[e.ID], e)
		h.order = append(h.order, e.ID)
		h.given[e.ID] = append(h.given[e.ID], e.Class)
		delete(h.aside, e.ID)
	case journal.Undo:
		for i, id := range slices.Backward(h.order) {
			if id == e.ID {
				h.order = slices.Delete(h.order, i, i+1)
				h.answers[id] = h.answers[id][:len(h.answers[id])-1]
				break
			}
		}
	case journal.AddClass:
		h.added = append(h.added, e.Class)
	case journal.SetAside:
		h.aside[e.ID] = true
	case journal.Audit:
		if len(h.audit) == 0 || h.auditEnd != h.entries-1 || h.audit[0].Chance != e.Chance {
			h.audit, h.auditLabels = nil, labels
		}
		h.audit, h.auditEnd = append(h.audit, e), h.entries
	}
}

// current returns the answer that stands for a row: Unlabel if it has none.
func (h *history) current(id journal.ID) journal.Entry { return h.back(id, 1) }

// previous returns the answer that would stand after an undo.
func (h *history) previous(id journal.ID) journal.Entry { return h.back(id, 2) }

func (h *history) back(id journal.ID, steps int) journal.Entry {
	if answers := h.answers[id]; len(answers) >= steps {
		return answers[len(answers)-steps]
	}
	return journal.Entry{Action: journal.Unlabel}
}
