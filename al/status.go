package al

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Status is where a campaign stands. It holds no accuracy but an audit's.
type Status struct {
	Table                   string
	Rows, Labelled, Skipped int
	SetAside                int // labels whose rows are missing
	// Reattached are the labelled rows whose cells differed in the latest change
	// to the table, and which were found all the same.
	Reattached []int
	Conflicts  []Conflict
	Unfinished string // the journal's last line, if it is not a whole entry and so does not count
	Classes    []string
	Counts     []int // labels of each of Classes
	// Changes say how much the predictions moved over each recent stretch of
	// labels, oldest first. A stretch is a tenth of the labels, and at least 10.
	Changes []Change
	// Stop suggests stopping, for the Reason given: no row is left, the Budget is
	// spent, or each class has three labels and at most 1% of the predictions
	// changed over each of the last two stretches.
	Stop     bool
	Reason   string
	Suspects []Suspect    // up to ten, the most doubtful first
	Audit    *AuditResult // nil if none has been drawn
	// Giveaway is a feature column from which the labels can be read, by the test
	// that stops [Compare]: a copy of them, say. It is "" if there is none.
	Giveaway string
}

// Conflict is a row whose label in the table is not the answer in the journal,
// unless that answer was given against it. The table's label counts if its cell has
// changed since the answer, to a class that the row was never given.
type Conflict struct {
	Row             int
	Answer, InTable string
	Label           string // the one that counts
}

// Change is the share of rows whose predicted class changed while the labels
// grew From one number To another, measured on up to 2,000 rows.
type Change struct {
	From, To int
	Share    float64
}

// Suspect is a label that may be a mistake: a model fitted without it, by
// five-fold cross-validation, finds another class at least twice as likely.
type Suspect struct {
	Row              int
	Given, Predicted string
	Probability      float64 // of Given
}

const (
	settledShare = 0.01
	watchedRows  = 2000
)

// Status returns the campaign's progress, a suggestion to stop or go on, and the
// labels most worth a second look. It fits up to twelve models.
func (c *Campaign) Status() (*Status, error) {
	return view(c, func(store *labels.Store) (*Status, error) {
		s := &Status{
			Table: store.Table().Name(), Rows: store.Table().Len(), Labelled: len(store.Labels()), Skipped: store.Skipped(), SetAside: store.Aside(),
			Reattached: store.Reattached(), Unfinished: store.Unfinished(),
			Classes: slices.Clone(store.Classes()), Counts: store.Counts(), Audit: (*AuditResult)(store.Audit()),
		}
		for _, conflict := range store.Conflicts() {
			s.Conflicts = append(s.Conflicts, Conflict(conflict))
		}
		if store.HasTwoClasses() {
			if err := c.diagnose(s); err != nil {
				return nil, err
			}
		}
		s.Stop, s.Reason = s.advise(c.settings.budget)
		return s, nil
	})
}

// diagnose fills in what takes models to find out.
func (c *Campaign) diagnose(s *Status) error {
	l, err := c.current()
	if err != nil {
		return err
	}
	refit := func(labelled, rows []int) (*mat.Dense, error) {
		model, err := c.loopOn(labelled, nil).Model()
		if err != nil {
			return nil, err
		}
		return proba(model, c.pool.Gather(rows), len(s.Classes))
	}
	s.Giveaway = diagnose.Giveaway(c.store, l.Labelled())
	changes, err := diagnose.Changes(refit, c.store.InOrderGiven(l.Labelled()), c.pool.First(watchedRows, nil))
	if err != nil {
		return err
	}
	for _, change := range changes {
		s.Changes = append(s.Changes, Change(change))
	}
	suspects, err := diagnose.Suspects(refit, c.store, l.Labelled())
	for _, suspect := range suspects {
		s.Suspects = append(s.Suspects, Suspect(suspect))
	}
	return err
}

func (s *Status) advise(budget int) (stop bool, reason string) {
	switch {
	case s.Labelled+s.Skipped == s.Rows:
		return true, "every row is labelled or skipped"
	case s.Audit != nil && s.Audit.Outstanding > 0:
		return false, "the audit is unfinished"
	case budget > 0 && s.Labelled >= budget:
		return true, fmt.Sprintf("the budget of %d labels is spent", budget)
	case len(s.Classes) < 2 || slices.Max(s.Counts) == s.Labelled:
		return false, "a model needs labels of at least two classes"
	case s.Giveaway != "":
		return false, fmt.Sprintf("first settle column %q, since no advice holds while it gives the label away", s.Giveaway)
	case len(s.Changes) < 2:
		return false, "there are too few labels to tell whether the predictions have settled"
	}
	before, last := s.Changes[len(s.Changes)-2], s.Changes[len(s.Changes)-1]
	moved := fmt.Sprintf("the last two stretches of %d labels changed %.1f%% and %.1f%% of the predictions", last.To-last.From, 100*before.Share, 100*last.Share)
	if max(before.Share, last.Share) > settledShare {
		return false, fmt.Sprintf("%s, and both should be at most %g%%", moved, 100*settledShare)
	}
	if rarest := slices.Index(s.Counts, slices.Min(s.Counts)); s.Counts[rarest] < diagnose.LeastPerClass {
		return false, fmt.Sprintf("%s, but class %q has fewer than %d labels; stop only if it is too rare to matter", moved, s.Classes[rarest], diagnose.LeastPerClass)
	}
	return true, moved + ", so more are unlikely to change much"
}

// Report returns the status as sentences, tables and a curve.
func (s *Status) Report() report.Report {
	r := report.Report{Title: "Labelling " + s.Table}
	r.Say("%d of %d rows are labelled, %d skipped and %d left.", s.Labelled, s.Rows, s.Skipped, s.Rows-s.Labelled-s.Skipped)
	if s.SetAside > 0 {
		r.Say("%d more labels are set aside, since their rows are missing from the table.", s.SetAside)
	}
	if len(s.Reattached) > 0 {
		r.Say("%d labels were re-attached to rows whose cells had changed: rows %s.", len(s.Reattached), name.List(s.Reattached, strconv.Itoa))
	}
	if len(s.Conflicts) > 0 {
		r.Say("For %d rows the table's label is not the answer that was given; Label settles each. %s.", len(s.Conflicts), name.List(s.Conflicts, func(c Conflict) string {
			return fmt.Sprintf("Row %d counts as %q (answered %q, and the table has %q)", c.Row, c.Label, c.Answer, c.InTable)
		}))
	}
	if s.Unfinished != "" {
		r.Say("The journal ends in a line that is not a whole entry, and does not count: %.200q.", s.Unfinished)
	}
	if s.Giveaway != "" {
		r.Say("Column %q gives the label away, so the model can read the answer. Add data.Drop(%[1]q) to ignore it, data.Label(%[1]q) if it holds the classes, or data.Trust(%[1]q) if new rows will have it before they are labelled.", s.Giveaway)
	}
	if s.Stop {
		r.Say("You can stop: %s.", s.Reason)
	} else {
		r.Say("Go on: %s.", s.Reason)
	}
	r.Say("%s", s.Audit)
	if len(s.Classes) > 0 {
		counts := report.Table{Header: []string{"Class", "Labels"}}
		for i, class := range s.Classes {
			counts.AddRow(class, s.Counts[i])
		}
		r.Add(counts)
	}
	if len(s.Changes) >= 2 {
		r.Add(s.changeCurves())
	}
	if len(s.Suspects) > 0 {
		t := report.Table{
			Caption: "Labels worth a second look: hard rows or mistakes",
			Header:  []string{"Row", "Label", "Other labels suggest", "Probability of the label"},
		}
		for _, suspect := range s.Suspects {
			t.AddRow(suspect.Row, suspect.Given, suspect.Predicted, fmt.Sprintf("%.3f", suspect.Probability))
		}
		r.Add(t)
	}
	return r
}

func (s *Status) changeCurves() report.Curves {
	var x, y []float64
	for _, change := range s.Changes {
		x, y = append(x, float64(change.To)), append(y, 100*change.Share)
	}
	settled := report.Reference("Settled", x, slices.Repeat([]float64{100 * settledShare}, len(x)))
	return report.Curves{
		Title: "How much the predictions still change",
		X:     report.Axis{Name: "Labels"},
		Y:     report.Axis{Name: "Predictions changed (% of rows)"},
		Lines: []report.Curve{report.Line(fmt.Sprintf("By the last %d labels", s.Changes[0].To-s.Changes[0].From), x, y), settled},
	}
}

// String returns the report as text.
func (s *Status) String() string { return s.Report().String() }
