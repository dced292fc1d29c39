package al

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/report"
)

// Importance says which columns a model relies on: by how much a metric worsens
// when one column's values are shuffled among the rows. Columns that carry the
// same information can each look small, as the model still has the other.
type Importance struct {
	Metric  Metric
	Rows    int               // that it was measured on
	Intact  report.Interval   // the metric with no column shuffled
	Columns []string          // the table's own names, the most important first
	Losses  []report.Interval // for each of Columns; near 0 for one that does not matter
}

const (
	// Importance takes importanceCells/columns rows, within these bounds.
	importanceCells                          = 400_000
	fewestImportanceRows, mostImportanceRows = 500, 10_000

	shownColumns = 20
)

// Importance measures each column on a labelled table, which the model should not
// have learnt from. A category's features are shuffled together. A large table is
// sampled: up to 10,000 rows, and fewer past 40 columns. The 95% intervals cover
// the luck of the rows and of the shuffles, and not that of the model's labels.
func (p *Predictor) Importance(rows data.Source, m Metric) (*Importance, error) {
	if m.Name == "" || m.Of == nil {
		return nil, errMetric
	}
	table, err := p.encode(rows)
	if err != nil {
		return nil, err
	}
	t, err := readTruth(table, p.saved.Encoder, p.saved.Classes)
	if err != nil {
		return nil, err
	}
	columns := p.Columns()
	var used, labels []int
	for _, i := range index.Sample(len(t.rows), max(fewestImportanceRows, min(mostImportanceRows, importanceCells/len(columns)))) {
		used, labels = append(used, t.rows[i]), append(labels, t.labels[i])
	}
	intact, losses, err := diagnose.Permutation{
		Metric: m, Classes: t.classes, X: gather(table, used), Truth: labels, Widths: p.saved.Encoder.Widths(),
		Predict: func(x *mat.Dense) (*mat.Dense, error) {
			chances, err := proba(p.saved.Model, x, len(p.saved.Classes))
			if err != nil {
				return nil, err
			}
			return t.spread(chances, index.UpTo(len(used))), nil
		},
	}.Run("Shuffling the columns of " + table.Name())
	if err != nil {
		return nil, fmt.Errorf("importance on %s: %w", table.Name(), err)
	}
	result, order := &Importance{Metric: m, Rows: len(used), Intact: intact}, index.UpTo(len(columns))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(losses[b].Mean, losses[a].Mean) })
	for _, j := range order {
		result.Columns, result.Losses = append(result.Columns, columns[j]), append(result.Losses, losses[j])
	}
	return result, nil
}

// Report draws the twenty most important columns.
func (imp *Importance) Report() report.Report {
	shown, change := min(len(imp.Columns), shownColumns), "rise"
	if imp.Metric.HigherIsBetter {
		change = "fall"
	}
	r := report.Report{Title: "Which columns matter"}
	r.Add(report.Bars{
		Title: "The harm of shuffling one column", Axis: report.Axis{Name: fmt.Sprintf("%s: %s", imp.Metric, change)},
		Names: imp.Columns[:shown], Values: imp.Losses[:shown],
	})
	clearly := 0
	for _, loss := range imp.Losses {
		if loss.Low > 0 {
			clearly++
		}
	}
	r.Say("Shuffling clearly harms the model for %d of the %d columns, by 95%% intervals on %d rows. %s with none shuffled: %.3f. Columns that say the same can each look small.",
		clearly, len(imp.Columns), imp.Rows, imp.Metric.Name, imp.Intact.Mean)
	return r
}

// String returns the report as text.
func (imp *Importance) String() string { return imp.Report().String() }
