// Package diagnose looks into labels and models by refitting and by shuffling:
// how far predictions still move, which labels look wrong, which columns matter.
package diagnose

import (
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/leak"
)

// LeastPerClass is the fewest labels from which a model can be said to know a class.
const LeastPerClass = 3

// Predict returns a model's probabilities for some rows.
type Predict func(rows []int) (*mat.Dense, error)

// Fit returns the model of the labels of some rows.
type Fit func(labelled []int) Predict

// Known returns the labels of some rows.
func Known(s *labels.Store, labelled []int) leak.Labels {
	known := leak.Labels{Table: s.Table(), Rows: labelled, Names: s.Classes()}
	for _, row := range labelled {
		known.Classes = append(known.Classes, s.Class(row))
	}
	return known
}
