package al

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
)

// truth is a table's labels, numbered as a model's classes are.
type truth struct {
	classes []string  // the model's, and then those that it lacks
	total   int       // rows, labelled or not
	rows    []int     // those with a label
	labels  []float64 // an index into the classes, or a number if there are none
}

// readTruth reads numbers if there are no classes.
func readTruth(src data.Source, like *data.Encoder, classes []string) (truth, error) {
	if src == nil {
		return truth{}, errNoTable
	}
	numeric := len(classes) == 0
	if numeric {
		src = data.With(src, data.Target(""))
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
		if numeric {
			value, _ := strconv.ParseFloat(class, 64) // the reader wrote it
			t.rows, t.labels = append(t.rows, row), append(t.labels, value)
			continue
		}
		k, known := number[class]
		if !known {
			if k = data.FindClass(classes, class); k < 0 {
				k, t.classes = len(t.classes), append(t.classes, class)
			}
			number[class] = k
		}
		t.rows, t.labels = append(t.rows, row), append(t.labels, float64(k))
	}
	switch {
	case len(t.rows) == 0:
		err = errors.New("no row of the table has a label; bring one whose label column is filled in")
	case !numeric && int(slices.Min(t.labels)) >= len(classes):
		err = fmt.Errorf("the table has the classes %s and the model %s; give them the same names with data.MergeClasses",
			name.List(t.classes[len(classes):], strconv.Quote), name.List(classes, strconv.Quote))
	}
	return t, err
}
