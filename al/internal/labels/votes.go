package labels

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/consensus"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Team is who uses a store, and how rows are shared.
type Team struct {
	Annotator string  // "" for the owner
	Overlap   float64 // the share of rows that go to several People
	People    int
}

func (t Team) check() error {
	switch {
	case !isOneLine(t.Annotator):
		return fmt.Errorf("al.Annotator: the name %q must be one line of UTF-8 text", t.Annotator)
	case !(0 <= t.Overlap && t.Overlap <= 1) || t.Overlap > 0 && t.People < 2:
		return fmt.Errorf("al.Overlap(%v, %d): give a share from 0 to 1 and at least two people, as in al.Overlap(0.2, 2)", t.Overlap, t.People)
	}
	return nil
}

// voter returns whose answer an entry is: its author's, or for want of one its
// sheet's. The owner is "".
func voter(e journal.Entry) string { return cmp.Or(e.By, e.File) }

// votes returns the label or skip of each voter among the records of one row, oldest first.
func votes(records ...*record) (cast []journal.Entry) {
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
			item.Votes = append(item.Votes, consensus.Vote{By: voter(v), Label: s.classOf(v)})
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

// settleAll works out the consensus, and with it the state of every row in the journal.
func (s *Store) settleAll() {
	var p Poll
	for _, row := range slices.Sorted(maps.Keys(s.recordsAt)) {
		if item := s.item(row); len(item.Votes) > 1 {
			p.Rows, p.Items = append(p.Rows, row), append(p.Items, item)
		}
	}
	if s.Numeric() {
		for _, item := range p.Items {
			p.Labels = append(p.Labels, item.Median())
		}
	} else {
		p.Labels, p.Accuracy = consensus.Decide(p.Items)
	}
	s.poll, s.onlyAnswered = p, false
	for row := range s.recordsAt {
		s.settle(row)
	}
}

// verdict returns a row's standing answer, with the class that it has come to. That
// is "" if it is a tie.
func (s *Store) verdict(row int) (answer journal.Entry, class string) {
	answer = standing(s.recordsAt[row]...)
	if i, shared := slices.BinarySearch(s.poll.Rows, row); shared {
		return answer, s.poll.Labels[i]
	}
	return answer, s.classOf(answer)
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

// HasAnnotators reports whether anyone in the journal has a name.
func (s *Store) HasAnnotators() bool { return s.named }
