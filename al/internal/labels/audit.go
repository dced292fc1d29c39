package labels

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/internal/audit"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// draw is the entries of one audit.
type draw struct {
	start   int // the number of entries before them
	entries []journal.Entry
}

// playAudit adds an entry to the latest audit, or starts another with it.
func (h *history) playAudit(e journal.Entry) {
	if n := len(h.audits); n > 0 {
		last := &h.audits[n-1]
		// An audit without a name was drawn with one chance for all its rows.
		if first := last.entries[0]; last.start+len(last.entries) == len(h.played)-1 && first.Draw == e.Draw && (e.Draw != "" || first.Chance == e.Chance) {
			last.entries = append(last.entries, e)
			return
		}
	}
	h.audits = append(h.audits, draw{len(h.played) - 1, []journal.Entry{e}})
}

// DrawAudit records the sample that choose draws from the unanswered rows. It draws
// nothing if there are none, or if the latest audit will do for one of n rows.
func (s *Store) DrawAudit(n int, seed uint64, choose func(rng *rand.Rand, rows []int) (audit.Sample, error)) error {
	return s.write(func() ([]journal.Entry, error) {
		remaining := s.unanswered(nil)
		if last, ok := s.Audit(0); len(remaining) == 0 || ok && last.serves(n) {
			return nil, nil
		}
		// The complement keeps this stream apart from those that strategies draw on.
		sample, err := choose(rand.New(rand.NewPCG(^seed, uint64(len(s.records)))), remaining)
		if err != nil {
			return nil, err
		}
		// The name is not seeded, so that two branches' audits stay apart after a merge.
		detail := journal.Detail{Draw: randomName()}
		entries := make([]journal.Entry, len(sample))
		for i, r := range sample {
			entries[i] = journal.Entry{Action: journal.Audit, Row: r.Row, Class: r.Predicted, Chance: r.Chance, Detail: detail}
		}
		return entries, nil
	})
}

func randomName() string { return strconv.FormatUint(uint64(rand.Uint32()), 16) }

// Outstanding returns the rows of the latest audit that have no answer yet.
func (s *Store) Outstanding() (rows []int) {
	for _, r := range s.sample(0) {
		if r.Outstanding {
			rows = append(rows, r.Row)
		}
	}
	return rows
}

// Audit is a drawn sample, with its answers as they stand.
type Audit struct {
	audit.Sample
	Labels int // that the model had
	Since  int // the labels that have come since, other than the audit's own
}

// serves reports whether an audit is unfinished, or else has n rows and is of the
// present model. Labels that only made up for its skipped rows leave it so.
func (a Audit) serves(n int) bool {
	right, wrong, outstanding := a.Tally()
	return outstanding > 0 || len(a.Sample) >= n && 0 <= a.Since && a.Since <= len(a.Sample)-right-wrong
}

// Audit returns the latest audit for an age of 0, the one before for 1, and so on,
// or false if there are not so many.
func (s *Store) Audit(age int) (Audit, bool) {
	a := Audit{Sample: s.sample(age)}
	if a.Sample == nil {
		return a, false
	}
	right, wrong, _ := a.Tally()
	a.Labels = s.labelsBefore(s.audits[len(s.audits)-1-age].start)
	a.Since = len(s.labels) - a.Labels - right - wrong
	return a, true
}

// sample returns the rows of the audit of an age. Only the latest waits for answers.
func (s *Store) sample(age int) (sample audit.Sample) {
	if age >= len(s.audits) {
		return nil
	}
	for _, e := range s.audits[len(s.audits)-1-age].entries {
		row := s.records[e.ID].match.Row
		sample = append(sample, audit.Row{
			Row: row, Chance: e.Chance, Predicted: s.classOf(e), Given: s.labels[row],
			Outstanding: age == 0 && row >= 0 && !s.isAnswered(row),
		})
	}
	return sample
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
