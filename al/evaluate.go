package al

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// Evaluate measures predictions against the labels of a table with the same rows
// in the same order, leaving out those without a label. The predictions may come
// from any model: fill in their Classes and Proba, or for a numeric target their Mean,
// with or without Lower and Upper.
//
// The figures speak of new rows only if the table is a fair sample of them that
// the model has not learnt from. Rows that a strategy chose are not one; see
// [Campaign.Audit].
func Evaluate(p *Predictions, truth data.Source) (*metric.Evaluation, error) {
	predicted, classes, err := p.outputs()
	if err != nil {
		return nil, err
	}
	var like *data.Encoder
	if p.Predictor != nil {
		like = p.Predictor.saved.Encoder
	}
	t, err := readTruth(truth, like, classes)
	if err != nil {
		return nil, err
	}
	if n, _ := predicted.Dims(); n != t.total {
		return nil, fmt.Errorf("there are predictions for %d rows, and the table has %d; evaluate against the table that was predicted", n, t.total)
	}
	defer progress.Busy("Evaluating")()
	answers := make([]float64, t.total)
	for i, row := range t.rows {
		answers[row] = t.labels[i]
	}
	outcomes, err := diagnose.Outcomes(t.classes, answers, predicted, t.rows)
	if err != nil {
		return nil, err
	}
	e := metric.Evaluate(outcomes)
	if p.Predictor != nil {
		e.Title = fmt.Sprintf("The model of %s, on %d rows", p.Predictor.saved.Table, len(t.rows))
	}
	if note := p.overlap(t, outcomes); note != "" {
		e.Notes = append(e.Notes, note)
	}
	if unknown := t.classes[len(classes):]; len(unknown) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("The model does not know the classes %s, and is wrong on all their rows.", name.List(unknown, strconv.Quote)))
	}
	if len(t.rows) < t.total {
		e.Notes = append(e.Notes, fmt.Sprintf("%d rows have no label and were left out.", t.total-len(t.rows)))
	}
	return e, nil
}

// outputs returns the probabilities and their classes, or else the estimates.
func (p *Predictions) outputs() (_ *mat.Dense, classes []string, err error) {
	switch {
	case p != nil && len(p.Mean) > 0:
		estimates, err := p.estimates()
		return estimates, nil, err
	case p == nil || p.Proba == nil || len(p.Classes) == 0 || p.Proba.RawMatrix().Cols != len(p.Classes):
		return nil, nil, errors.New("there are no predictions to evaluate; they need Classes and a column of Proba for each, or a Mean for each row")
	}
	return p.Proba, p.Classes, nil
}

// estimates returns the predictions of numbers as a model gives them. Those without intervals get empty ones.
func (p *Predictions) estimates() (*mat.Dense, error) {
	parts := [][]float64{learner.Mean: p.Mean, learner.Lower: p.Lower, learner.Upper: p.Upper}
	if p.Lower == nil && p.Upper == nil {
		parts[learner.Lower], parts[learner.Upper] = p.Mean, p.Mean
	}
	estimates := mat.NewDense(len(p.Mean), len(parts), nil)
	for j, part := range parts {
		if len(part) != len(p.Mean) {
			return nil, fmt.Errorf("the predictions have %d means, %d lower and %d upper ends; give each row all three, or means alone", len(p.Mean), len(p.Lower), len(p.Upper))
		}
		estimates.SetCol(j, part)
	}
	return estimates, nil
}

// overlap returns a warning if the evaluated rows hold most of those that the
// model learnt from. A few equal rows are chance, and a fair test.
func (p *Predictions) overlap(t truth, outcomes *metric.Outcomes) string {
	if p.Predictor == nil || len(p.keys) != t.total {
		return ""
	}
	learnt, met := map[uint64]bool{}, map[uint64]bool{}
	for _, key := range p.Predictor.learnt {
		learnt[key] = true
	}
	fresh, right, squares := 0, 0, 0.0
	for i, row := range t.rows {
		if learnt[p.keys[row]] {
			met[p.keys[row]] = true
		} else if fresh++; outcomes.Numeric() {
			squares += (p.Mean[row] - t.labels[i]) * (p.Mean[row] - t.labels[i])
		} else if outcomes.Predicted(i) == outcomes.Truth(i) {
			right++
		}
	}
	switch {
	case 2*len(met) <= len(learnt):
		return ""
	case fresh == 0:
		return "The model learnt from every one of these rows, so the figures say nothing about new ones. Evaluate on another table, or draw an Audit."
	}
	score := "it is right for " + name.FinePercent(float64(right)/float64(fresh))
	if outcomes.Numeric() {
		score = "its RMSE is " + report.Figure(math.Sqrt(squares/float64(fresh)), 0)
	}
	return fmt.Sprintf("The model learnt from %d of these rows, which flatters the figures. On the other %d %s.", len(t.rows)-fresh, fresh, score)
}
