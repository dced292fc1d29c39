package labels

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querist-al/querist/al/internal/binomial"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/report"
)

// DrawAudit draws min(n, remaining) unanswered rows uniformly, and records the
// classes that predict gives them. It draws nothing while an audit is unfinished,
// or if the last one was as large and no other labels have come since.
func (s *Store) DrawAudit(n int, seed uint64, predict func(rows []int) ([]string, error)) error {
	return s.write(func() ([]journal.Entry, error) {
		last, remaining := s.Audit(), s.unanswered(nil)
		if len(remaining) == 0 || last != nil && (last.Outstanding > 0 || last.Drawn >= n && len(s.labels) == last.Labels+last.Right+last.Wrong) {
			return nil, nil
		}
		// The complement keeps this stream apart from those that strategies draw on.
		rows := index.Draw(rand.New(rand.NewPCG(^seed, uint64(len(s.records)))), remaining, min(n, len(remaining)))
		classes, err := predict(rows)
		if err != nil {
			return nil, err
		}
		entries := make([]journal.Entry, len(rows))
		for i, row := range rows {
			entries[i] = journal.Entry{Action: journal.Audit, Row: row, Class: classes[i], Chance: float64(len(rows)) / float64(len(remaining))}
		}
		return entries, nil
	})
}

// Outstanding returns the rows of the latest audit that have no answer yet.
func (s *Store) Outstanding() (rows []int) {
	for _, e := range s.audit {
		row := s.records[e.ID].match.Row
		if _, labelled := s.labels[row]; row >= 0 && !labelled && !s.skipped[row] {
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
func (s *Store) Audit() *Audit {
	drawn := s.audit
	if len(drawn) == 0 {
		return nil
	}
	a := &Audit{Labels: s.labelsBefore(s.auditStart), Drawn: len(drawn), Outstanding: len(s.Outstanding())}
	a.Population = int(math.Round(float64(a.Drawn) / drawn[0].Chance))
	for _, e := range drawn {
		if class, labelled := s.labels[s.records[e.ID].match.Row]; labelled {
			if class == s.classOf(e) {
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

// labelsBefore returns how many of the table's rows had a label before one of the journal's entries.
func (s *Store) labelsBefore(entry int) int {
	then, _ := replay(s.journal.Entries()[:entry]) // these have been played before
	count := len(s.labels)
	for row, records := range s.recordsAt {
		_, labelled := s.labels[row]
		_, was := s.tableLabel(row)
		was = was || slices.ContainsFunc(records, func(r *record) bool { return standing(then.record(r.id)).Action == journal.Label })
		switch {
		case labelled && !was:
			count--
		case was && !labelled:
			count++
		}
	}
	return count
}
