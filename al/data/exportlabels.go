package data

import (
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/output"
)

// exportsLabel reports whether the label is the one that an export added.
func (t *Table) exportsLabel() bool { return t.label.name == output.LabelColumn && isOurs(t.sheet) }

// exportedClasses returns the classes of an export's label, and the columns of their probabilities.
func (t *Table) exportedClasses() (classes []string, proba []sheet.Cells) {
	if !t.exportsLabel() {
		return nil, nil
	}
	for j, c := range t.sheet.Columns {
		if class, found := strings.CutPrefix(c.Name, output.ProbaPrefix); found && class != "" {
			classes, proba = append(classes, class), append(proba, t.sheet.Cells(j))
		}
	}
	return classes, proba
}

// recogniseExported notes which of an export's classes each spelling stands for. A
// program that saved the file again may have written 71 for 071, or True for TRUE.
func (c *column) recogniseExported(spellings []spelling, classes []string) {
	known := newVocabulary(classes)
	for i, s := range spellings {
		k := known.find(s.Text, c.rule)
		if k == unknown && s.Cell.Kind() != cell.Word {
			sameCell := func(class string) bool { return cell.Read([]byte(class), '.') == s.Cell }
			if first := slices.IndexFunc(classes, sameCell); first >= 0 && !slices.ContainsFunc(classes[first+1:], sameCell) {
				k = first
			}
		}
		if k != unknown {
			spellings[i].known, spellings[i].exported = classes[k], k+1
		}
	}
}

// likeliestAt returns a row's likeliest class, or unknown, its probability, and what all classes leave of 1.
func likeliestAt(proba []sheet.Cells, row int) (class int, most, rest float64) {
	class, rest = unknown, 1
	for k, column := range proba {
		p := column.At(row).Float()
		if rest -= p; p > most {
			class, most = k, p
		}
	}
	return class, most, rest
}

// restoreBlanked gives a class such as NA back to the rows of an export that pandas
// has saved without it. The signs are that no row has the class, and that a row
// where it is the likeliest has lost its label. It must be the only class of its kind.
func (t *Table) restoreBlanked(classes []string, proba []sheet.Cells) error {
	c := t.label
	j, found := t.names.lookUp(output.SourceColumn)
	lost := slices.DeleteFunc(slices.Clone(classes), func(class string) bool {
		v := cell.Read([]byte(class), '.')
		if v != cell.Blank && !slices.Contains(blanked(), v) || class == "?" {
			return true
		}
		left, _, _ := t.sheet.Spellings(c.index, func(marker string) bool { return marker == class })
		return slices.ContainsFunc(left, func(s sheet.Spelling) bool { return s.Cell == v })
	})
	for i := 0; found && len(lost) > 0 && i < t.sheet.Rows; i++ {
		if k, _, _ := likeliestAt(proba, i); c.cells.At(i) != cell.Blank || k == unknown || !slices.Contains(lost, classes[k]) {
			continue
		}
		if len(lost) > 1 {
			return t.sheet.Errorf(i, c.index, "the classes %s have become blank; edit the export with this column as text, which is keep_default_na=False in pandas", list(lost))
		}
		sources, given := t.sheet.Cells(j), cell.Read([]byte(output.Given), '.')
		t.sheet = t.sheet.Rewritten(c.index, func(row int, text string) string {
			if text == "" && sources.At(row) == given {
				return lost[0]
			}
			return text
		})
		break
	}
	return nil
}

// predictedRows returns the test for the rows of the sheet that an export marks as
// predicted, or nil if the label is no export's. It leaves the marks out of the features.
func (t *Table) predictedRows() func(row int) bool {
	j, found := t.names.lookUp(output.SourceColumn)
	if !found || t.label.name != output.LabelColumn || t.columns[j].why == whyDropped {
		return nil
	}
	t.columns[j].leaveOut("rows that it calls predicted are unlabelled unless corrected; drop it to count them")
	sources, predicted := t.sheet.Cells(j), cell.Read([]byte(output.Predicted), '.')
	return func(row int) bool { return sources.At(row) == predicted }
}

// forgetPredictions unlabels the rows that an export marks as predicted, so that
// a model's guesses never pass for the truth. A row whose class is not the likeliest
// has been corrected by a person, and keeps it.
func (t *Table) forgetPredictions() error {
	predicted := t.predictedRows()
	if predicted == nil {
		return nil
	}
	classes, proba := t.exportedClasses()
	own, present := map[cell.Cell]int{}, map[int]bool{}
	for _, l := range t.label.levels {
		for _, s := range l.spellings {
			own[s.Code], present[s.exported-1] = s.exported, true
		}
	}
	for i := range t.class {
		if !predicted(i) || t.class[i] < 0 {
			continue
		}
		likeliest, most, rest := likeliestAt(proba, i)
		v, chance := t.label.cells.At(i), rest // which is what a class without a column can have
		if k := own[v] - 1; k != unknown {
			chance = proba[k].At(i).Float()
		}
		switch written := t.sheet.Cells(t.label.index).At(i); {
		case likeliest == unknown || math.IsNaN(chance) || chance >= most:
			t.class[i] = unlabelled
		case !present[likeliest] && cell.Read([]byte(classes[likeliest]), '.') == written:
			return t.sheet.Errorf(i, t.label.index, "the class %q has become %q, as happens when a program takes it for a number; edit the export with this column as text, which is dtype=str in pandas",
				classes[likeliest], t.sheet.Cell(i, t.label.index))
		}
	}
	return nil
}
