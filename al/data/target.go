package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/internal/output"
)

// largestTarget leaves room to square a target, and to sum the squares.
const largestTarget = 1e100

// Target is like [Label] for a column of numbers to predict. A missing value in it,
// such as a blank cell or NA, is an unlabelled row, and any other word is an error.
// An empty name keeps the column that Label named, if any, and says that labels are numbers.
func Target(column string) Option {
	return func(r *recipe) { r.label, r.numeric = cmp.Or(column, r.label), true }
}

// NumericTarget reports whether the labels are numbers; see [Target]. The table then has no classes.
func (t *Table) NumericTarget() bool {
	return t.recipe.numeric || t.recipe.like != nil && t.recipe.like.Numeric
}

// Target returns a row's number in the [Target] column, or false if it has none.
func (t *Table) Target(row int) (value float64, ok bool) {
	if t.targets == nil {
		return math.NaN(), false
	}
	value = t.targets[t.rows.at(row)]
	return value, !math.IsNaN(value)
}

// Label returns the name of a row's class, or its target in the shortest form that
// reads back exactly. It is "" for an unlabelled row.
func (t *Table) Label(row int) string {
	if class, ok := t.Class(row); ok {
		return t.classes[class]
	}
	value, _ := t.Target(row)
	return cell.Format(value)
}

// ParseTarget returns a number that a person typed, as [Table.Label] would write it.
// It takes what a cell may hold: 12.5, 12,5, 1 250, 8% or $40. One point is always a
// decimal mark. One comma before just three digits is an error, since it could be
// either kind of mark, unless the table itself has decimal commas.
func (t *Table) ParseTarget(text string) (string, error) {
	typed := cell.Trim([]byte(text))
	value, evidence, ok := cell.ParseNumber(typed, '.')
	switch {
	case !ok:
		return "", fmt.Errorf("%.60q is not a finite number; give one such as 12.5, without a unit", text)
	case math.Abs(value) > largestTarget:
		return "", errTooLarge(value)
	case evidence == cell.EitherComma && t.sheet.Decimal != ',':
		return "", fmt.Errorf("the comma in %s may be a decimal mark or separate thousands; write %s or %s", typed,
			strings.Replace(string(typed), ",", ".", 1), strings.Replace(string(typed), ",", "", 1))
	case evidence == cell.EitherComma:
		value, _, _ = cell.ParseNumber(typed, ',')
	}
	return cell.Format(value), nil
}

func errTooLarge(value float64) error {
	return fmt.Errorf("%g is too large for a target, where the limit is %g", value, largestTarget)
}

// readTargets reads a label column of numbers. In a table that is only to be
// predicted, whatever cannot be a target is an unlabelled row.
func (t *Table) readTargets() error {
	r, c := t.recipe, t.label
	if len(r.relabels) > 0 {
		return errors.New("an option changes classes, but the labels are numbers; choose rows with data.Where")
	}
	if c == nil {
		return nil
	}
	c.markers, c.strict = t.markerCells(c, true), true
	t.targets = make([]float64, t.sheet.Rows)
	c.values(t.targets, 1, selection{all: t.sheet.Rows}, 0, t.sheet.Rows)
	if r.label != "" {
		if err := t.checkTargets(); err != nil {
			return err
		}
	}
	t.forgetEstimates()
	return nil
}

// checkTargets reports the first cell of the label column that cannot be a target.
func (t *Table) checkTargets() error {
	if t.targets == nil {
		return nil
	}
	if row := slices.IndexFunc(t.targets, func(v float64) bool { return math.Abs(v) > largestTarget }); row >= 0 {
		return t.sheet.Errorf(row, t.label.index, "%w; correct it, or read it as missing with data.Gaps", errTooLarge(t.targets[row]))
	}
	return cmp.Or(t.checkStrays(t.label), t.checkMark(t.label.index))
}

// forgetEstimates is like forgetPredictions for numbers. A row whose label is not the
// model's mean, to the digits that a spreadsheet keeps, has been corrected by a person.
func (t *Table) forgetEstimates() {
	predicted := t.predictedRows()
	if predicted == nil {
		return
	}
	j, hasMeans := t.names.lookUp(output.MeanColumn)
	for i, value := range t.targets {
		if predicted(i) && !(hasMeans && math.Abs(value-t.sheet.Cells(j).At(i).Float()) > output.Rounding*math.Abs(value)) {
			t.targets[i] = math.NaN()
		}
	}
}

// describeTargets gives the range of the targets.
func (t *Table) describeTargets() string {
	low, high, labelled := math.Inf(1), math.Inf(-1), 0
	for row := range t.Len() {
		if value, ok := t.Target(row); ok {
			low, high, labelled = min(low, value), max(high, value), labelled+1
		}
	}
	if labelled == 0 {
		return "no numbers yet"
	}
	return fmt.Sprintf("%s from %.6g to %.6g", count(labelled, "number"), low, high)
}
