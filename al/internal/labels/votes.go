package labels

import (
	"cmp"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/consensus"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// voter returns whose answer an entry is: its author's, or for want of one its
// sheet's. The owner is "".
func voter(e journal.Entry) string { return cmp.Or(e.By, e.File) }

// votes returns the label or skip of each voter among the records of one row, oldest first.
// They must not be modified.
func votes(records ...*record) (cast []journal.Entry) {
	if len(records) == 1 && len(records[0].answers) == 1 && records[0].answers[0].Action != journal.Unlabel { // as for most rows
		return slices.Clip(records[0].answers)
	}
	var answers []journal.Entry
	for _, r := range records {
		answers = append(answers, r.answers...)
	}
	slices.SortStableFunc(answers, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	for _, e := range answers {
		// A nameless sheet is the owner's own second thought, unless there are others to rule on.
		alone := e.By == "" && !slices.ContainsFunc(cast, func(v journal.Entry) bool { return voter(v) != "" && voter(v) != voter(e) })
		cast = slices.DeleteFunc(cast, func(v journal.Entry) bool {
			return voter(v) == voter(e) || alone && voter(v) == "" || e.Action == journal.Unlabel && v.By == e.By
		})
		if e.Action != journal.Unlabel {
			cast = append(cast, e)
		}
	}
	return cast
}

// latest returns the last of some votes that passes a test, or else an Unlabel.
func latest(cast []journal.Entry, test func(journal.Entry) bool) journal.Entry {
	for _, v := range slices.Backward(cast) {
		if test(v) {
			return v
		}
	}
	return journal.Entry{Action: journal.Unlabel}
}

func isLabel(e journal.Entry) bool  { return e.Action == journal.Label }
func isRuling(e journal.Entry) bool { return isLabel(e) && voter(e) == "" }

// standing returns the owner's label among the records of one row, or else the latest
// label, or else the latest skip, or else an Unlabel.
func standing(records ...*record) journal.Entry {
	cast := votes(records...)
	for _, test := range []func(journal.Entry) bool{isRuling, isLabel} {
		if v := latest(cast, test); isLabel(v) {
			return v
		}
	}
	return latest(cast, func(journal.Entry) bool { return true })
}

// item returns the labels that a row has from anyone but the owner, and the owner's.
func (s *Store) item(row int) (item consensus.Item) {
	for _, v := range votes(s.recordsAt[row]...) {
		if isRuling(v) {
			item.Truth = s.classOf(v)
		} else if isLabel(v) {
			item.Votes = append(item.Votes, consensus.Vote{By: cmp.Or(s.names[v.By], v.File), Label: s.classOf(v)})
		}
	}
	slices.SortFunc(item.Votes, func(a, b consensus.Vote) int { return strings.Compare(a.By, b.By) })
	return item
}

// Poll is what several people have made of the rows that they share.
type Poll struct {
	Rows     []int // ascending
	Items    []consensus.Item
	Labels   []string           // "" for a tie
	Accuracy map[string]float64 // nil unless the Labels are weighed by it
	Answers  map[string]int     // each person's labels, shared or not
}

// Poll returns the state of the shared rows, which must not be modified.
func (s *Store) Poll() Poll {
	p := s.poll
	p.Answers = map[string]int{}
	for row := range s.recordsAt {
		for _, v := range s.item(row).Votes {
			p.Answers[v.By]++
		}
	}
	return p
}
