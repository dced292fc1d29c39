package al

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Predictions holds class probabilities, or predicted numbers, for the rows of a table.
type Predictions struct {
	Classes []string
	Proba   *mat.Dense // one row for each of the table's, one column for each class
	// For a numeric target these take the place of Classes and Proba: each row's
	// expected value, and the ends of an interval that should hold 90% of the true ones.
	Mean, Lower, Upper []float64
	// Predictor is the model that made them, which can be saved. It may be nil.
	Predictor *Predictor

	keys []uint64 // of the table's rows, if the predictor knows which it learnt from
}

// Class returns the likeliest class of a row; a tie goes to the earlier class. For a
// numeric target, it returns the Mean as text.
func (p *Predictions) Class(row int) string {
	if p.Mean != nil {
		return name.Number(p.Mean[row])
	}
	return p.Classes[floats.MaxIdx(p.Proba.RawRowView(row))]
}

// shownRows is how many predictions a report lists.
const shownRows = 10

// Report counts the rows predicted for each class, or sums up the numbers, and lists the first ten.
func (p *Predictions) Report() report.Report {
	if len(p.Mean) > 0 {
		return report.Report{Title: fmt.Sprintf("Predictions for %d rows", len(p.Mean)), Blocks: p.numberBlocks()}
	}
	n, _ := p.Proba.Dims()
	counts := make([]int, len(p.Classes))
	for row := range n {
		counts[floats.MaxIdx(p.Proba.RawRowView(row))]++
	}
	totals := report.Table{Header: []string{"Predicted class", "Rows"}}
	for class, name := range p.Classes {
		totals.AddRow(name, counts[class])
	}
	first := report.Table{Caption: "The first rows", Header: []string{"Row", "Predicted class", "Its probability"}}
	for row := range min(n, shownRows) {
		first.AddRow(row, p.Class(row), fmt.Sprintf("%.3f", floats.Max(p.Proba.RawRowView(row))))
	}
	return report.Report{Title: fmt.Sprintf("Predictions for %d rows", n), Blocks: []report.Block{totals, first}}
}

// String returns the report as text.
func (p *Predictions) String() string { return p.Report().String() }

// numberBlocks sums up the predicted numbers, and lists the first ten.
func (p *Predictions) numberBlocks() []report.Block {
	summary := fmt.Sprintf("The predicted values run from %s to %s.", report.Figure(slices.Min(p.Mean), 0), report.Figure(slices.Max(p.Mean), 0))
	first := report.Table{Caption: "The first rows", Header: []string{"Row", "Predicted value"}}
	hasIntervals := len(p.Lower) == len(p.Mean) && len(p.Upper) == len(p.Mean)
	if hasIntervals {
		width := (floats.Sum(p.Upper) - floats.Sum(p.Lower)) / float64(len(p.Mean))
		summary += fmt.Sprintf(" Their 90%% intervals are %s wide on average.", report.Figure(width, 0))
		first.Header[1] += " (90% interval)"
	}
	for row, mean := range p.Mean[:min(len(p.Mean), shownRows)] {
		estimate := report.Exact(mean)
		if hasIntervals {
			estimate.Low, estimate.High = p.Lower[row], p.Upper[row]
		}
		first.AddRow(row, estimate.Figures())
	}
	return []report.Block{report.Text(summary), first}
}
