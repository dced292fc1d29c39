package al

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/querist-al/querist/al/internal/audit"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// Audit starts a measurement of the model, and returns the rows to label for it.
// Rows that a strategy queried cannot measure it, since they are the hardest. So
// Audit draws min(n, remaining) unanswered rows at random, and records each one's
// chance and prediction before the model sees its label. Rows predicted as a rare
// class, and those where the model may have missed one, get higher chances, which
// the estimates undo. [Campaign.Suggest] serves the rows first, and [Campaign.Status]
// gives the estimates. Their labels then train the model like any others. For a
// numeric target, every row has the same chance.
//
// Calling Audit again draws nothing while an audit is unfinished. Nor does it if
// the last one was as large, and no labels have come since but in place of rows
// that it skipped.
func (c *Campaign) Audit(n int) (Batch, error) {
	if n < 1 {
		return Batch{}, fmt.Errorf("an audit cannot have %d rows; 30 give about ±15 points, and 100 about ±8", n)
	}
	return view(c, func(s *labels.Store) (Batch, error) {
		err := s.DrawAudit(n, c.settings.seed, func(rng *rand.Rand, rows []int) (audit.Sample, error) {
			model, err := c.model()
			if err != nil {
				return nil, err
			}
			if s.Numeric() {
				return audit.DrawNumbers(rng, rows, min(n, len(rows)), c.predictWith(c.loop))
			}
			p, err := outputs(model, c.pool.Inputs(nil), len(s.Classes()))
			if err != nil {
				return nil, err
			}
			return audit.Draw(rng, rows, min(n, len(rows)), s.Classes(), p), nil
		})
		batch, err := newBatch(s.Table(), s.Outstanding(), err)
		if batch.whyEmpty = "The audit is finished, and Status has its result. Another needs more labels first, or a larger size."; len(s.Labels())+s.Skipped() == s.Table().Len() {
			batch.whyEmpty = "No row is left to audit. Status cross-validates the labels instead."
		}
		return batch, err
	})
}

// AuditResult is the state of an audit. It speaks of the model as it was when
// the audit was drawn, on the rows that were unanswered then.
//
// Each estimate weighs a drawn row by one over its chance. Its 95% interval is
// Clopper and Pearson's where the chances are equal, and their like for weighted
// counts otherwise. Rows without a label may be the hard ones, so each end of an
// interval gives them the label that takes it furthest. An estimate is NaN if no
// labelled row bears on it.
type AuditResult struct {
	Labels       int // the labels that the model had
	LabelsSince  int // those that have come since, other than the audit's own
	Population   int // the rows from which the audit drew
	Drawn        int
	Right, Wrong int // the audit's labelled rows, by whether the prediction matched
	Outstanding  int // those still to answer; the rest were skipped or are gone
	// Accuracy is unbiased once every drawn row is labelled. It is not
	// Right/(Right + Wrong), since uncertain rows are drawn more often.
	Accuracy report.Interval
	Classes  []AuditClass // in the campaign's order
	// Evaluation takes the place of Accuracy and Classes for a numeric target, once a drawn
	// row has a label. Right and Wrong then count those inside and outside their 90% intervals.
	Evaluation *metric.Evaluation
	// Previous is the latest earlier audit with a result, while this one has none.
	Previous *AuditResult
}

// AuditClass is what an audit says of one class.
type AuditClass struct {
	Name      string
	Precision report.Interval // the share of the rows predicted as the class that belong to it
	Recall    report.Interval // the share of its rows that are predicted as it
	Count     report.Interval // its rows in the Population
}

// auditResult returns the result of the audit of an age, 0 being the latest, or nil.
func auditResult(s *labels.Store, age int) *AuditResult {
	drawn, ok := s.Audit(age)
	if !ok {
		return nil
	}
	a := &AuditResult{Labels: drawn.Labels, LabelsSince: max(0, drawn.Since), Population: drawn.Population(), Drawn: len(drawn.Sample), Accuracy: drawn.Accuracy()}
	a.Right, a.Wrong, a.Outstanding = drawn.Tally()
	if s.Numeric() {
		a.Accuracy, a.Right, a.Wrong = report.Exact(math.NaN()), 0, 0
		if a.Evaluation = drawn.Evaluate(); a.Evaluation != nil {
			a.Right = int(math.Round(a.Evaluation.Regression.Coverage.Mean * float64(a.Evaluation.Rows)))
			a.Wrong = a.Evaluation.Rows - a.Right
		}
	}
	for _, class := range s.Classes() {
		a.Classes = append(a.Classes, AuditClass{class, drawn.Precision(class), drawn.Recall(class), drawn.Count(class)})
	}
	if !a.hasResult() {
		if a.Previous = auditResult(s, age+1); a.Previous != nil && !a.Previous.hasResult() {
			a.Previous = a.Previous.Previous
		}
	}
	return a
}

func (a *AuditResult) hasResult() bool { return a.Outstanding == 0 && a.Right+a.Wrong > 0 }
