package al

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
)

// model returns the model of all labels, for predictions by class name.
func (c *Campaign) model() (learner.Model, error) {
	switch {
	case c.store.Numeric() && len(c.store.Labels()) == 0:
		return nil, fmt.Errorf("%s has no labels yet, so there is no number to predict; label a few rows first", c.store.Table().Name())
	case !c.store.Numeric() && len(c.store.Classes()) == 0:
		return nil, fmt.Errorf("%s has no labels yet, so there is no class to predict; label a few rows first, or name the classes with al.Classes", c.store.Table().Name())
	}
	l, err := c.current()
	if err != nil {
		return nil, err
	}
	return l.Model()
}

// Predictor returns the model of the labels so far, which later labels do not
// change. At least one class must be known, from a label or from [Classes], or one number.
func (c *Campaign) Predictor() (*Predictor, error) {
	return view(c, func(s *labels.Store) (*Predictor, error) {
		model, err := c.model()
		if err != nil {
			return nil, err
		}
		return newPredictor(loop.Method(c.settings.method).LearnerOrDefault(), model, s.Table(), c.loop.Labelled(), s.Classes()), nil
	})
}

// SaveModel writes the campaign's [Campaign.Predictor] to a file that [LoadModel]
// opens; see [Predictor.Save].
func (c *Campaign) SaveModel(path string) error {
	p, err := c.Predictor()
	if err != nil {
		return err
	}
	return p.Save(path)
}

// Predict returns the current model's predictions for the rows of any table
// that has the pool's columns; see [Predictor.Predict]. Nil stands for the pool.
func (c *Campaign) Predict(rows data.Source) (*Predictions, error) {
	p, err := c.Predictor()
	if err != nil {
		return nil, err
	}
	if rows == nil {
		return p.predict(c.store.Table())
	}
	return p.Predict(rows)
}

// Export writes every row of the table to a CSV file, followed by its class
// (querist_label), whether that was "given" or "predicted" (querist_source), and
// the model's probability for each class, or for numbers querist_mean, querist_lower and
// querist_upper. Until two classes have labels, or two rows numbers, there is
// nothing to predict from, and those cells are left blank. Cells that a
// spreadsheet would run as formulas get a leading apostrophe. It replaces only
// an export of this campaign that nobody has changed, and returns a sentence on what
// it wrote.
func (c *Campaign) Export(path string) (report.Text, error) {
	return view(c, func(s *labels.Store) (report.Text, error) {
		var predicted func(lo, hi int) (*mat.Dense, error)
		rest := "left blank, since predictions need labels of at least two classes"
		if s.Numeric() {
			rest = "left blank, since predictions need at least two labels"
		}
		if s.HasTwoClasses() || s.Numeric() && len(s.Labels()) > 1 {
			model, err := c.model()
			if err != nil {
				return "", err
			}
			x := encoded.SourceOf(c.pool.Inputs(nil))
			rest, predicted = "with predicted ones", func(lo, hi int) (*mat.Dense, error) {
				return outputs(model, x.Range(lo, hi).Matrix(), len(s.Classes()))
			}
		}
		if err := s.Export(path, predicted); err != nil {
			return "", err
		}
		ties := name.If(s.Tied() > 0, " Rows on which the annotators are tied (%d) have no given label until the owner rules.", s.Tied())
		n, given := s.Table().Len(), len(s.Labels())
		return report.Text(fmt.Sprintf("Wrote %d rows to %s: %d with given labels and %d %s.%s", n, path, given, n-given, rest, ties)), nil
	})
}
