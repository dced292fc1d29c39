package labels

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/consensus"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// Conflict is al.Conflict.
type Conflict struct {
	Row             int
	Answer, InTable string
	Label           string
}

func (s *Store) tableLabel(row int) (class string, ok bool) {
	if k, ok := s.table.Class(row); ok {
		return s.inTable[k], true
	}
	number := s.table.Label(row)
	return number, number != ""
}

// labelCell returns what a label records of the row's cell in the table's label column.
func (s *Store) labelCell(row int) string {
	if column, cell := s.finder.LabelCell(row); column != 0 {
		return fmt.Sprintf("%x.%x", column, cell)
	}
	return ""
}

// settle gives a row the state that the table and its answers make.
func (s *Store) settle(row int) {
	if old, labelled := s.labels[row]; labelled {
		if s.counts[old]--; s.counts[old] == 0 {
			delete(s.counts, old)
		}
	}
	delete(s.labels, row)
	delete(s.skipped, row)
	delete(s.conflicts, row)
	delete(s.tied, row)
	answer, given := s.verdict(row)
	class, labelled := s.tableLabel(row)
	switch {
	case answer.Action == journal.Skip && !labelled:
		s.skipped[row] = true
	case isLabel(answer) && given == "" && !labelled:
		s.tied[row] = true
	case given == "":
	case labelled && class != given && answer.Over != s.labelCell(row): // the answer was not given against this label
		c := Conflict{Row: row, Answer: given, InTable: class, Label: given}
		// The table has the last word if its cell has changed since, other than to a copy of an older answer.
		column, _, _ := strings.Cut(answer.Over, ".")
		if strings.HasPrefix(s.labelCell(row), column+".") && !gave(s.recordsAt[row], "", func(e journal.Entry) bool { return e.Class == class }) {
			c.Label = class
		}
		class, s.conflicts[row] = c.Label, c
	default:
		class, labelled = given, true
	}
	if labelled {
		s.labels[row] = class
		s.counts[class]++
	}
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
