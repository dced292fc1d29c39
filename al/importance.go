package al

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/learner"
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
	// Words are those that speak most for each class, if the model reads free text. A
	// numeric target has the two classes "Higher values" and "Lower values".
	Words []ClassWords
}

// ClassWords are up to ten words that speak for a class, the most telling first.
type ClassWords struct {
	Class string
	Words []string
	// Effects are how much adding each word to a row's text raises the class's probability, on
	// average. The order weighs them by the root of the number of rows that have the word.
	Effects []float64
}

const (
	// Importance takes importanceCells/columns rows, within these bounds.
	importanceCells                          = 400_000
	fewestImportanceRows, mostImportanceRows = 500, 10_000

	shownColumns, shownWords = 20, 10
)

// Importance measures each column on a labelled table, which the model should not
// have learnt from. A category's features are shuffled together. A large table is
// sampled: up to 10,000 rows, and fewer past 40 columns. The 95% intervals cover
// the luck of the rows and of the shuffles, and not that of the model's labels.
func (p *Predictor) Importance(rows data.Source, m Metric) (*Importance, error) {
	if err := experiment.CheckMetric(m); err != nil {
		return nil, err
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
	sample := index.Sample(len(t.rows), max(fewestImportanceRows, min(mostImportanceRows, importanceCells/len(columns))))
	x := encoded.SourceOf(table.Inputs()).Take(index.Take(t.rows, sample))
	intact, losses, err := diagnose.Permutation{
		Metric: m, Classes: t.classes, X: x, Truth: index.Take(t.labels, sample), Widths: p.saved.Encoder.Widths(), Predict: p.outputs,
	}.Run("Shuffling the columns of " + table.Name())
	if err != nil {
		return nil, fmt.Errorf("importance on %s: %w", table.Name(), err)
	}
	result, order := &Importance{Metric: m, Rows: len(sample), Intact: intact}, index.UpTo(len(columns))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(losses[b].Mean, losses[a].Mean) })
	for _, j := range order {
		result.Columns, result.Losses = append(result.Columns, columns[j]), append(result.Losses, losses[j])
	}
	if len(x.Texts) > 0 {
		err = result.addWords(x, p)
	}
	return result, err
}

func (imp *Importance) addWords(x encoded.Rows, p *Predictor) error {
	defer progress.Busy("Trying out words")()
	predict, classes := p.outputs, p.saved.Classes
	if p.Numeric() {
		classes = []string{"Higher values", "Lower values"}
		predict = func(x mat.Matrix) (*mat.Dense, error) {
			estimates, err := p.outputs(x)
			if err != nil {
				return nil, err
			}
			var signed mat.Dense
			signed.Outer(1, estimates.ColView(learner.Mean), mat.NewVecDense(2, []float64{1, -1}))
			return &signed, nil
		}
	}
	found, err := diagnose.Words(x, predict, shownWords)
	for k, words := range found {
		class := ClassWords{Class: classes[k]}
		for _, word := range words {
			class.Words, class.Effects = append(class.Words, word.Text), append(class.Effects, word.Effect)
		}
		imp.Words = append(imp.Words, class)
	}
	return err
}

// Report draws the twenty most important columns, and lists the words.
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
	r.Say("Shuffling clearly harms the model for %d of the %d columns, by 95%% intervals on %d rows. %s with none shuffled: %s. Columns that say the same can each look small.",
		clearly, len(imp.Columns), imp.Rows, imp.Metric.Name, report.Figure(imp.Intact.Mean, 0))
	if imp.Words != nil {
		words := report.Table{Caption: "The words that speak most for each class", Header: []string{"Class", "Words"}}
		for _, class := range imp.Words {
			words.AddRow(class.Class, strings.Join(class.Words, ", "))
		}
		r.Add(words)
	}
	return r
}

// String returns the report as text.
func (imp *Importance) String() string { return imp.Report().String() }
