package al

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/report"
)

// Audit starts a measurement of the model's accuracy, and returns the rows to
// label for it. Rows that a strategy picked cannot measure it, since they are
// the hardest. So Audit draws min(n, remaining) unanswered rows, each with the
// same known chance, and records what the model predicts for them before it sees
// their labels. [Campaign.Suggest] serves them first, and [Campaign.Status] gives
// the estimate. Their labels then train the model like any others.
//
// Calling Audit again draws nothing while an audit is unfinished, or if the last
// one was as large and no other labels have come since.
func (c *Campaign) Audit(n int) (Batch, error) {
	if n < 1 {
		return Batch{}, fmt.Errorf("an audit cannot have %d rows; 30 give about ±15 points, and 100 about ±8", n)
	}
	return view(c, func(s *labels.Store) (Batch, error) {
		err := s.DrawAudit(n, c.settings.seed, func(rows []int) (classes []string, err error) {
			model, err := c.model()
			if err != nil {
				return nil, err
			}
			p := Predictions{Classes: s.Classes()}
			if p.Proba, err = proba(model, c.pool.Gather(rows), len(p.Classes)); err != nil {
				return nil, err
			}
			for i := range rows {
				classes = append(classes, p.Class(i))
			}
			return classes, nil
		})
		return newBatch(s.Table(), s.Outstanding(), err)
	})
}

// AuditResult is the state of an audit. It speaks of the model as it was when
// the audit was drawn, on the rows that were unanswered then.
type AuditResult struct {
	Labels       int // the labels that the model had
	Population   int // the rows from which the audit drew
	Drawn        int
	Right, Wrong int // the audit's labelled rows, by whether the prediction matched
	Outstanding  int // those still to answer; the rest were skipped or are gone
	// Accuracy is Right/(Right + Wrong), which is unbiased once every drawn row is
	// labelled, with a 95% Clopper–Pearson interval. Rows without a label may be
	// the hard ones, so they count as wrong for its lower end and as right for
	// its upper end.
	Accuracy report.Interval
}

// String returns the result as a sentence.
func (a *AuditResult) String() string {
	switch {
	case a == nil:
		return "Accuracy is not known: the labelled rows were picked for being hard, so they cannot measure it. Audit draws a random sample that can."
	case a.Outstanding > 0:
		return fmt.Sprintf("An audit is under way: %d of its %d rows are still to label, and they come next.", a.Outstanding, a.Drawn)
	case a.Right+a.Wrong == 0:
		return "No row of the audit was labelled, so accuracy is not known."
	}
	text := fmt.Sprintf("Audit: with %d labels, the model was right on %d of %d rows drawn at random from the other %d. That is an accuracy of %.0f%% (95%% interval %.0f%% to %.0f%%).",
		a.Labels, a.Right, a.Right+a.Wrong, a.Population, 100*a.Accuracy.Mean, 100*a.Accuracy.Low, 100*a.Accuracy.High)
	if passed := a.Drawn - a.Right - a.Wrong; passed > 0 {
		text += fmt.Sprintf(" Another %d got no label; the interval allows for them either way, and the estimate does not.", passed)
	}
	return text
}
