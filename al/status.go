package al

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/advice"
	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/metric"
)

// Status is where a campaign stands. Until most rows are labelled, it holds no accuracy but an audit's.
type Status struct {
	Table                   string
	Rows, Labelled, Skipped int
	SetAside                int // labels whose rows are missing
	Tied                    int // rows on which the annotators are level, and which wait for a ruling
	// Reattached are the labelled rows whose cells differed in the latest change
	// to the table, and which were found all the same.
	Reattached []int
	Conflicts  []Conflict
	Unfinished string // the journal's last line, if it is not a whole entry and so does not count
	Classes    []string
	Counts     []int // labels of each of Classes
	// Changes say how much the second half of the labels moved the predictions of each
	// of Classes. They are nil until two classes have labels, and once no row is left.
	// A numeric target has one.
	Changes []Change
	// Best is nil unless the strategy searches for extreme numbers, as [strategy.Improvement] does.
	Best *Best

	// Search is nil unless the campaign has [Find]. It then decides the advice, and there
	// are no Changes, Suspects, Evaluation or Giveaway.
	Search *SearchStatus

	Advice Advice
	Stop   bool   // the Advice is Settled, BudgetSpent, Finished or RecallReached
	Reason string // for the Advice

	Suspects  []Suspect    // up to ten, the least probable first; see [Campaign.Confirm]
	Audit     *AuditResult // the latest, or nil if none has been drawn
	Agreement *Agreement   // nil unless several people have answered
	// Evaluation cross-validates the labels once they are nine in ten of the rows that are
	// not skipped. It is nil before that, with one class, and with a Giveaway.
	Evaluation *metric.Evaluation
	// Giveaway is a feature column from which the labels can be read, by the test
	// that stops [Compare]: a copy of them, say. It is "" if there is none.
	Giveaway string

	numeric    bool
	giveaways  string   // all the columns that do so together, in quotes
	excerpts   []string // of the Suspects' rows
	searchNote string   // on search words or a class that may be misspelt
	leftOut    string   // a sentence on the columns that are not features
}

// Conflict is a row whose label in the table is not the answer in the journal,
// unless that answer was given against it. The table's label counts if its cell has
// changed since the answer, to a class that the row was never given.
type Conflict struct {
	Row             int
	Answer, InTable string
	Label           string // the one that counts
}

// Change is how far the predictions of a class moved while the labels grew From one
// number To another. With A and B the rows predicted as the class before and after,
// Share is 1 − 2·|A ∩ B|/(|A| + |B|), or 0 if there are none. It is measured on
// 2,000 rows, or up to 20,000 if a class is rare. For a numeric target, Share is the root mean
// square of the change, over the error that the model expects of itself.
type Change struct {
	From, To int
	Share    float64
	Class    string
}

// Suspect is a label that may be a mistake: a model fitted without it, by
// cross-validation, finds another class at least twice as likely, or puts a number four
// standard deviations away. Predicted then has its interval, and Probability is that of so large an error.
type Suspect struct {
	Row              int
	Given, Predicted string
	Probability      float64 // of Given
}

// Status returns the campaign's progress, advice to stop or go on, what is known of
// the model's accuracy, and the labels most worth a second look. It fits five models,
// or up to seven for an Evaluation.
func (c *Campaign) Status() (*Status, error) {
	return view(c, func(store *labels.Store) (*Status, error) {
		s := &Status{
			Table: store.Table().Name(), Rows: store.Table().Len(), Labelled: len(store.Labels()), Skipped: store.Skipped(), Tied: store.Tied(), SetAside: store.Aside(),
			Reattached: store.Reattached(), Unfinished: store.Unfinished(), leftOut: strings.TrimSpace(leak.LeftOut(store.Table())),
			Classes: slices.Clone(store.Classes()), Counts: store.Counts(), Audit: auditResult(store, 0),
			Best: c.best(), numeric: store.Numeric(),
		}
		for _, conflict := range store.Conflicts() {
			s.Conflicts = append(s.Conflicts, Conflict(conflict))
		}
		var e *advice.Evidence
		var err error
		if c.settings.searching {
			err = c.examineSearch(s)
		} else {
			e, err = c.examine(s)
		}
		if err != nil {
			return nil, err
		}
		s.addReview(store)
		s.advise(c.settings.budget, e)
		return s, nil
	})
}

func (s *Status) left() int { return s.Rows - s.Labelled - s.Skipped - s.Tied }

// mostlyLabelled reports whether so few rows are left that it hardly matters how the labelled ones were chosen.
func (s *Status) mostlyLabelled() bool { return 9*s.left() <= s.Labelled }

// examine fills in what takes models to find out, and returns what the advice needs of it.
func (c *Campaign) examine(s *Status) (*advice.Evidence, error) {
	if !c.store.HasTwoClasses() {
		return nil, nil
	}
	l, err := c.current()
	if err != nil {
		return nil, err
	}
	known := diagnose.Known(c.store, l.Labelled())
	if found := known.Giveaway(); found != nil {
		s.Giveaway, s.giveaways = found.Columns[0], found.Quoted()
	}
	e := &advice.Evidence{Rows: s.Rows, Labels: s.Labelled, Names: s.Classes, Counts: s.Counts}
	if s.mostlyLabelled() && s.Giveaway == "" {
		s.Evaluation, err = c.evaluate(s, known)
		e.HeldOut = s.Evaluation
	} else {
		e.HeldOut, err = c.validate(s, diagnose.Validation{Folds: 3, Labels: 2000}, known)
	}
	if err != nil || s.left() == 0 {
		return nil, err
	}
	given := c.store.InOrderGiven(known.Rows)
	half := len(given) / 2
	e.Latest, e.Suspects = len(given)-half, len(s.Suspects)
	now, earlier, first := c.predictWith(l), c.fit(given[:half]), func(n int) []int { return c.pool.First(n, nil) }
	if s.numeric {
		if e.Moved, err = diagnose.WatchNumbers(now, earlier, first); err == nil && s.Best != nil {
			e.Leader, err = s.Best.leader(now, c.store.Free())
		}
		s.Changes = []Change{{From: half, To: len(given), Share: e.Moved}}
		return e, err
	}
	if e.Classes, err = diagnose.Watch(now, earlier, first); err != nil {
		return nil, err
	}
	for k, class := range e.Classes {
		s.Changes = append(s.Changes, Change{half, len(given), class.Changed, s.Classes[k]})
	}
	later := diagnose.HeldOut{Labels: diagnose.Known(c.store, given[half:])}
	if later.Outputs, err = earlier(later.Rows); err == nil {
		e.Later, err = later.Evaluate()
	}
	return e, err
}

// validate cross-validates the labels, and fills in the suspects.
func (c *Campaign) validate(s *Status, plan diagnose.Validation, known leak.Labels) (*metric.Evaluation, error) {
	held, err := plan.Run(c.fit, known)
	if err != nil {
		return nil, err
	}
	for _, suspect := range held.Suspects(c.store.Confirmed) {
		s.Suspects = append(s.Suspects, Suspect(suspect))
	}
	return held.Evaluate()
}

// evaluate is like validate, but with the care that figures to report need, and a note on them.
func (c *Campaign) evaluate(s *Status, known leak.Labels) (_ *metric.Evaluation, err error) {
	plan, column := diagnose.Validation{Folds: 5, Labels: 10000}, known.GroupColumn()
	if column != "" {
		if known, err = known.GroupedBy(column); err != nil {
			return nil, err
		}
	}
	e, err := c.validate(s, plan, known)
	if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("These figures come from %d-fold cross-validation: each label is predicted by a model that did not learn from it.", plan.Folds)
	if s.Labelled > plan.Labels {
		note += fmt.Sprintf(" Each model learnt from at most about %d labels, so the one that learns from all may do better.", plan.Labels)
	}
	if column != "" {
		note += fmt.Sprintf(" %s, so its rows stay together, and the figures are for groups that the model has not seen. They use %d rows, since those of one group are alike.", known.Repeats(column), e.Rows)
	}
	if s.Labelled < s.Rows {
		note += fmt.Sprintf(" They say nothing of the %d rows without a label.", s.Rows-s.Labelled)
	}
	e.Title, e.Notes = "Cross-validation on "+s.Table, []string{note}
	return e, nil
}

// fit implements [diagnose.Fit].
func (c *Campaign) fit(labelled []int) diagnose.Predict {
	return c.predictWith(c.loopOn(labelled, nil))
}

func (c *Campaign) predictWith(l *loop.Loop) diagnose.Predict {
	return func(rows []int) (*mat.Dense, error) {
		model, err := l.Model()
		if err != nil {
			return nil, err
		}
		return outputs(model, c.pool.Inputs(rows), len(c.store.Classes()))
	}
}
