package al

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/metric"
)

// Evaluate measures predictions against the labels of a table with the same rows
// in the same order, leaving out those without a label. The predictions may come
// from any model: fill in their Classes and Proba.
//
// The figures speak of new rows only if the table is a fair sample of them that
// the model has not learnt from. Rows that a strategy chose are not one; see
// [Campaign.Audit].
func Evaluate(p *Predictions, truth data.Source) (*metric.Evaluation, error) {
	if p == nil || p.Proba == nil || p.Proba.RawMatrix().Cols != len(p.Classes) {
		return nil, errors.New("there are no predictions to evaluate; they need Classes, and a column of Proba for each")
	}
	var like *data.Encoder
	if p.Predictor != nil {
		like = p.Predictor.saved.Encoder
	}
	t, err := readTruth(truth, like, p.Classes)
	if err != nil {
		return nil, err
	}
	if n, _ := p.Proba.Dims(); n != t.total {
		return nil, fmt.Errorf("there are predictions for %d rows, and the table has %d; evaluate against the table that was predicted", n, t.total)
	}
	outcomes, err := metric.FromProba(t.classes, t.labels, t.spread(p.Proba, t.rows))
	if err != nil {
		return nil, err
	}
	e := metric.Evaluate(outcomes)
	if p.Predictor != nil {
		e.Title = fmt.Sprintf("The model of %s, on %d rows", p.Predictor.saved.Table, len(t.rows))
	}
	if note := p.overlap(t.rows, outcomes); note != "" {
		e.Notes = append(e.Notes, note)
	}
	if unknown := t.classes[len(p.Classes):]; len(unknown) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("The model does not know the classes %s, and is wrong on all their rows.", name.List(unknown, strconv.Quote)))
	}
	if len(t.rows) < t.total {
		e.Notes = append(e.Notes, fmt.Sprintf("%d rows have no label and were left out.", t.total-len(t.rows)))
	}
	return e, nil
}

// overlap returns a warning if the evaluated rows hold most of those that the
// model learnt from. A few equal rows are chance, and a fair test.
func (p *Predictions) overlap(rows []int, outcomes *metric.Outcomes) string {
	if n, _ := p.Proba.Dims(); p.Predictor == nil || len(p.keys) != n {
		return ""
	}
	learnt, met := map[uint64]bool{}, map[uint64]bool{}
	for _, key := range p.Predictor.learnt {
		learnt[key] = true
	}
	fresh, right := 0, 0
	for i, row := range rows {
		if learnt[p.keys[row]] {
			met[p.keys[row]] = true
		} else if fresh++; outcomes.Predicted(i) == outcomes.Truth(i) {
			right++
		}
	}
	switch {
	case 2*len(met) <= len(learnt):
		return ""
	case fresh == 0:
		return "The model learnt from every one of these rows, so the figures say nothing about new ones. Evaluate on another table, or draw an Audit."
	}
	return fmt.Sprintf("The model learnt from %d of these rows, which flatters the figures. On the other %d it is right for %.1f%%.",
		len(rows)-fresh, fresh, 100*float64(right)/float64(fresh))
}
