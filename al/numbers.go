package al

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
)

// Numbers says that the answers are numbers, which [Campaign.Label] takes as text
// such as "12.5" or "12,5"; see [data.Table.ParseTarget]. A table with a
// [data.Target] needs no such option.
func Numbers() Option { return func(s *settings) { s.numeric = true } }

// Numeric reports whether the answers are numbers, by [Numbers] or [data.Target].
func (c *Campaign) Numeric() (numeric bool, err error) {
	err = c.change(func(s *labels.Store) error {
		numeric = s.Numeric()
		return nil
	})
	return numeric, err
}

// table returns the campaign's source, with its labels read as the options say.
func (c *Campaign) table() data.Source {
	if c.settings.numeric && c.source != nil {
		return data.With(c.source, data.Target(""))
	}
	return telling(c.settings.classes, c.source)
}

// exactly writes a label with all its digits.
func exactly(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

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
	for row, mean := range p.Mean[:min(len(p.Mean), 10)] {
		estimate := report.Exact(mean)
		if hasIntervals {
			estimate.Low, estimate.High = p.Lower[row], p.Upper[row]
		}
		first.AddRow(row, estimate.Figures())
	}
	return []report.Block{report.Text(summary), first}
}
