// Package diagnose looks into labels and models by refitting and by shuffling:
// how far predictions still move, which labels look wrong, which columns matter.
package diagnose

import (
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/metric"
)

// LeastPerClass is the fewest labels from which a model can be said to know a class.
const LeastPerClass = 3

// Predict returns a model's probabilities or estimates for some rows.
type Predict func(rows []int) (*mat.Dense, error)

// Fit returns the model of the labels of some rows.
type Fit func(labelled []int) Predict

// Known returns the labels of some rows.
func Known(s *labels.Store, labelled []int) leak.Labels {
	if s.Numeric() {
		values := make([]float64, len(labelled))
		for i, row := range labelled {
			values[i], _ = s.Answer(row)
		}
		return leak.OfNumbers(s.Table(), labelled, values)
	}
	known := leak.Labels{Table: s.Table(), Rows: labelled, Names: s.Classes()}
	for _, row := range labelled {
		known.Classes = append(known.Classes, s.Class(row))
	}
	return known
}

// Outcomes sets the rows of predictions at some positions beside the answers there. No
// classes stand for numbers. A class past the last column has a probability of 0.
func Outcomes(classes []string, answers []float64, predictions *mat.Dense, positions []int) (*metric.Outcomes, error) {
	truth, kept := index.Take(answers, positions), mat.NewDense(len(positions), max(len(classes), predictions.RawMatrix().Cols), nil)
	for i, at := range positions {
		copy(kept.RawRowView(i), predictions.RawRowView(at))
	}
	if len(classes) == 0 {
		return metric.FromEstimates(truth, kept)
	}
	return metric.FromProba(classes, index.Whole(truth), kept)
}
