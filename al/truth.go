package al

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
)

// truth is a table's labels, numbered as a model's classes are.
type truth struct {
	classes []string // the model's, and then those that it lacks
	total   int      // rows, labelled or not
	rows    []int    // those with a label
	labels  []int
}

func readTruth(src data.Source, like *data.Encoder, classes []string) (truth, error) {
	if src == nil {
		return truth{}, errNoTable
	}
	names, err := data.Labels(src, like)
	if err != nil {
		return truth{}, err
	}
	t, number := truth{classes: slices.Clone(classes), total: len(names)}, map[string]int{}
	for row, class := range names {
		if class == "" {
			continue
		}
		k, known := number[class]
		if !known {
			if k = data.FindClass(classes, class); k < 0 {
				k, t.classes = len(t.classes), append(t.classes, class)
			}
			number[class] = k
		}
		t.rows, t.labels = append(t.rows, row), append(t.labels, k)
	}
	switch {
	case len(t.rows) == 0:
		err = errors.New("no row of the table has a label; bring one whose label column is filled in")
	case slices.Min(t.labels) >= len(classes):
		err = fmt.Errorf("the table has the classes %s and the model %s; give them the same names with data.MergeClasses",
			name.List(t.classes[len(classes):], strconv.Quote), name.List(classes, strconv.Quote))
	}
	return t, err
}

// spread returns some rows of a model's probabilities, with 0 for the classes that it lacks.
func (t truth) spread(proba *mat.Dense, rows []int) *mat.Dense {
	wide := mat.NewDense(len(rows), len(t.classes), nil)
	for i, row := range rows {
		copy(wide.RawRowView(i), proba.RawRowView(row))
	}
	return wide
}
