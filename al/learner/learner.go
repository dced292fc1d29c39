package learner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
)

// Learner turns labelled rows into a model.
type Learner interface {
	// Fit returns the model for the sample, which it must not modify. It must
	// work with no labels and with classes that have none, and the model must
	// depend on the set of labels alone, not on their order or on earlier calls.
	Fit(s Sample) (Model, error)
}

// Model gives class probabilities. It does not change once it is fitted, and is
// safe for concurrent use. It can be saved if its type is registered with
// [encoding/gob], as those of this package are.
type Model interface {
	// Logits returns one row for each row of x and one column for each class.
	// The softmax of a row is its probabilities, so natural log probabilities
	// will do, and −Inf stands for 0. Logits must not modify x.
	Logits(x mat.Matrix) (*mat.Dense, error)
}

// DensityModel is a model that has estimated where the labels are.
type DensityModel interface {
	Model
	// LabelDensity returns a value for a pool row that grows with the density of
	// labelled rows around it. Uncertainty strategies break exact ties by it.
	LabelDensity(row int) float64
}

// Sample is a pool and the labels that are known in it.
type Sample struct {
	Pool    *Pool
	Rows    []int // the labelled rows of Pool, each once
	Labels  []int // Labels[i] is the class of Rows[i], from 0
	Classes int   // the number of classes, seen or not; at least 2

	// Numeric says that the labels are numbers, for a [Regressor]. Values[i] is
	// then that of Rows[i], and there are no Labels or Classes.
	Numeric bool
	Values  []float64
}

// Check returns an error unless the sample has classes, by the rules stated on its fields.
func (s Sample) Check() error {
	switch {
	case s.Numeric:
		return errors.New("the sample is Numeric, and so has no classes: fit it with a learner.Regressor's FitNumbers")
	case s.Pool != nil && s.Classes < 2:
		return fmt.Errorf("the sample has Classes = %d, and a classifier needs at least 2", s.Classes)
	}
	if err := s.checkRows(len(s.Labels)); err != nil {
		return err
	}
	for i, class := range s.Labels {
		if class < 0 || class >= s.Classes {
			return fmt.Errorf("row %d has class %d, but the classes are 0 to %d", s.Rows[i], class, s.Classes-1)
		}
	}
	return nil
}

func (s Sample) checkRows(labels int) error {
	switch {
	case s.Pool == nil:
		return errors.New("the sample has no pool: make one with learner.NewPool")
	case len(s.Rows) != labels:
		return fmt.Errorf("the sample has %d labelled rows but %d labels", len(s.Rows), labels)
	}
	_, err := index.Labelled(s.Rows, s.Pool.Len())
	return err
}

// sortedBy returns a copy of the sample with its rows in the order of their keys.
func (s Sample) sortedBy(key func(row int) uint64) Sample {
	order := index.UpTo(len(s.Rows))
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(key(s.Rows[i]), key(s.Rows[j])) })
	return s.Take(order)
}

// inRowOrder returns a copy of the sample with its rows in ascending order.
func (s Sample) inRowOrder() Sample {
	// Every linear fit does this, and plain numbers sort twice as quickly as sortedBy's.
	packed, order := make([]uint64, len(s.Rows)), make([]int, len(s.Rows))
	for i, row := range s.Rows {
		packed[i] = uint64(row)<<32 | uint64(i)
	}
	slices.Sort(packed)
	for i, p := range packed {
		order[i] = int(uint32(p))
	}
	return s.Take(order)
}

// Take returns a copy of the sample with the labels at the given positions in Rows.
func (s Sample) Take(positions []int) Sample {
	if s.Rows = index.Take(s.Rows, positions); s.Numeric {
		s.Values = index.Take(s.Values, positions)
	} else {
		s.Labels = index.Take(s.Labels, positions)
	}
	return s
}
