package labels

import (
	"math"
	"math/rand/v2"

	"github.com/querist-al/querist/al/internal/binomial"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/report"
)

// DrawAudit draws min(n, remaining) unanswered rows uniformly, and records the
// classes that predict gives them. It draws nothing while an audit is unfinished,
// or if the last one was as large and no other labels have come since.
func (s *Store) DrawAudit(n int, seed uint64, predict func(rows []int) ([]string, error)) error {
	return s.record(func() ([]journal.Entry, error) {
		last, remaining := s.Audit(), s.unanswered(nil)
		if len(remaining) == 0 || last != nil && (last.Outstanding > 0 || last.Drawn >= n && len(s.labels) == last.Labels+last.Right+last.Wrong) {
			return nil, nil
		}
		// The complement keeps this stream apart from those that strategies draw on.
		rows := index.Draw(rand.New(rand.NewPCG(^seed, uint64(s.history.entries))), remaining, min(n, len(remaining)))
		classes, err := predict(rows)
		if err != nil {
			return nil, err
		}
		entries := make([]journal.Entry, len(rows))
		for i, id := range s.index.ids(rows...) {
			entries[i] = journal.Entry{Action: journal.Audit, Row: rows[i], ID: id, Class: classes[i], Chance: float64(len(rows)) / float64(len(remaining))}
		}
		return entries, nil
	})
}

// Outstanding returns the rows of the latest audit that have no answer yet.
func (s *state) Outstanding() (rows []int) {
	for _, e := range s.history.audit {
		row, found := s.index.row[e.ID]
		if _, labelled := s.labels[row]; found && !labelled && !s.skipped[row] {
			rows = append(rows, row)
		}
	}
	return rows
}

// Audit is al.AuditResult.
type Audit struct {
	Labels, Population, Drawn int
	Right, Wrong, Outstanding int
	Accuracy                  report.Interval
}

// Audit returns the result of the latest audit, or nil if there is none.
func (s *state) Audit() *Audit {
	drawn := s.history.audit
	if len(drawn) == 0 {
		return nil
	}
	a := &Audit{Labels: s.history.auditLabels, Drawn: len(drawn), Outstanding: len(s.Outstanding())}
	a.Population = int(math.Round(float64(a.Drawn) / drawn[0].Chance))
	for _, e := range drawn {
		row, found := s.index.row[e.ID]
		if class, labelled := s.labels[row]; found && labelled {
			if class == s.spell(e.Class) {
				a.Right++
			} else {
				a.Wrong++
			}
		}
	}
	a.Accuracy = report.Interval{
		Mean: float64(a.Right) / float64(a.Right+a.Wrong),
		Low:  binomial.Interval(a.Right, a.Drawn).Low,
		High: binomial.Interval(a.Drawn-a.Wrong, a.Drawn).High,
	}
	return a
}
