package al

import (
	"fmt"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/learner"
)

// Adapt fits a learner to the labelled rows of one table and predicts the rows of
// another, which has the same columns but may come from another population. A nil
// learner means [learner.RBA], which grows less sure as the target's rows lie
// further from the labelled ones. [density.Shift] says how far that is. For a
// numeric target, its intervals widen there, and its means fall back to that of the labels.
//
// The learner's pool is the labelled rows and the target's rows together, so a
// density ratio compares the labelled rows with that whole. Rows of the first
// table without a label are left out, and any labels of the target are not read.
// To keep the model, save the result's Predictor.
func Adapt(l learner.Learner, labelled, target data.Source) (*Predictions, error) {
	if l == nil {
		l = learner.RBA{}
	}
	source, err := load(labelled)
	if err != nil {
		return nil, err
	}
	rows := loop.LabelledRows(source)
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no labels to learn from; give the labelled table first and name its column of classes, as in data.File(path, data.Label(column)), or of numbers with data.Target", source.Name())
	}
	if target == nil {
		return nil, errNoTable
	}
	defer progress.Busy("Learning from " + source.Name())()
	source, matched, err := source.Pair(target)
	if err != nil {
		return nil, err
	}
	pool, err := learner.NewPool(encoded.SourceOf(source.Inputs()).Take(rows).Stack(encoded.Of(matched.Inputs())), 0)
	if err != nil {
		return nil, err
	}
	labels := make(map[int]float64, len(rows))
	for i, answer := range loop.Answers(source, rows) {
		labels[i] = answer
	}
	model, err := loop.New(loop.Method{Learner: l}, pool, loop.Classes(source, source.Classes()), labels, nil).Model()
	if err != nil {
		return nil, err
	}
	return newPredictor(l, model, source, rows, source.Classes()).predict(matched)
}
