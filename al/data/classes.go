package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/internal/parallel"
)

// What Table.class holds for a row without a class.
const (
	unlabelled = unknown
	removed    = -2
)

func (t *Table) readClasses() error {
	r, c := t.recipe, t.label
	if r.like != nil {
		t.classes = slices.Clone(r.like.Classes)
	}
	if c == nil {
		if len(r.relabels) > 0 {
			return errors.New("an option changes classes, but no column holds them; name it with data.Label")
		}
		return nil
	}
	levels, complete := t.levels(c)
	if err := t.checkClasses(levels, complete); err != nil {
		return err
	}
	c.levels = levels
	kept, err := t.relabel(slices.Clone(levels))
	if err != nil {
		return err
	}
	code := map[cell.Cell]int{}
	for _, l := range levels {
		for _, s := range l.spellings {
			code[s.Cell] = removed
		}
	}
	known := map[string]int{}
	for k, name := range t.classes {
		known[c.key(name)] = k
	}
	for _, l := range kept {
		k, found := known[c.key(l.name)]
		if !found {
			k, known[c.key(l.name)], t.classes = len(t.classes), len(t.classes), append(t.classes, l.name)
		}
		for _, s := range l.spellings {
			code[s.Cell] = k
		}
	}
	t.class = make([]int16, t.sheet.Rows)
	cells, book := t.sheet.Cells(c.index), newCodebook(code)
	parallel.Chunks(len(t.class), 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.class[i] = int16(book.find(cells.At(i)).code)
		}
	})
	t.forgetPredictions()
	return nil
}

// forgetPredictions unlabels the rows that an export marks as predicted, so that
// a model's guesses never pass for the truth.
func (t *Table) forgetPredictions() {
	j, found := t.names.lookUp(output.SourceColumn)
	if !found || t.label.name != output.LabelColumn || t.columns[j].why == whyDropped {
		return
	}
	t.columns[j].leaveOut("rows that it calls predicted are unlabelled; drop it to count them")
	sources, predicted := t.sheet.Cells(j), cell.Read([]byte(output.Predicted), '.')
	for i := range t.class {
		if sources.At(i) == predicted && t.class[i] != removed {
			t.class[i] = unlabelled
		}
	}
}

// checkClasses refuses a label column that holds measurements or IDs.
func (t *Table) checkClasses(levels []level, complete bool) error {
	s, c := t.sheet, t.label
	n, count := len(levels), fmt.Sprint(len(levels))
	if !complete {
		count = fmt.Sprint("over ", sheet.MaxLevels)
	}
	filled, numeric := s.Rows-s.Count(c.index, cell.Gap), s.Count(c.index, cell.Number) > s.Count(c.index, cell.Word)
	suspect := n > 100 && 4*n > filled || numeric && measures(levels, filled, filled == s.Rows)
	if accepted := c.wanted || s.Columns[c.index].Declared == sheet.Nominal || t.recipe.like != nil; complete && (accepted || !suspect) {
		return nil
	}
	advice := fmt.Sprintf("the limit is %d classes", sheet.MaxLevels)
	if complete {
		advice = fmt.Sprintf("if they really are classes, add data.Categorical(%q)", c.name)
	}
	if numeric {
		return fmt.Errorf("column %q has %s distinct numbers, so it looks like a regression target, and Querist predicts classes; add a column that groups them, such as low and high (%s)", c.name, count, advice)
	}
	return fmt.Errorf("column %q has %s distinct values, so it looks like IDs or free text; give data.Label another column (%s)", c.name, count, advice)
}

// measures reports whether the numbers in so many labelled rows look like
// measurements. Codes for classes are whole and small, repeat, and start at 0
// or 1, although the first may be missing while some rows are unlabelled.
func measures(levels []level, rows int, allLabelled bool) bool {
	fractional, low, high := false, math.Inf(1), math.Inf(-1)
	for _, l := range levels {
		if v := l.spellings[0].Cell.Float(); !math.IsNaN(v) {
			fractional, low, high = fractional || !whole(v), min(low, v), max(high, v)
		}
	}
	n := len(levels)
	if n <= 20 {
		return fractional && n > 5 && 2*n > rows
	}
	return fractional || n > 200 || high > 200 && 2*n > rows || allLabelled && low > 1 && 10*n > rows
}

// relabel applies the options on classes, first those of a table that this one matches.
func (t *Table) relabel(levels []level) ([]level, error) {
	var inherited []relabel
	if like := t.recipe.like; like != nil {
		inherited = like.Renames
	}
	for k, change := range slices.Concat(t.recipe.relabels, inherited) {
		var keys, present []string
		for _, l := range levels {
			present = append(present, l.name)
		}
		for _, name := range change.Classes {
			key := t.label.key(name)
			if keys = append(keys, key); k < len(t.recipe.relabels) && !slices.ContainsFunc(levels, func(l level) bool { return l.key == key }) {
				return nil, fmt.Errorf("there is no class %q%s The classes are %s", name, suggest(name, present), list(slices.Compact(present)))
			}
		}
		for i, l := range levels {
			if slices.Contains(keys, l.key) != change.Others {
				levels[i].name, levels[i].key = change.Into, t.label.key(change.Into)
			}
		}
		levels = slices.DeleteFunc(levels, func(l level) bool { return l.name == "" })
		slices.SortStableFunc(levels, inOrder)
	}
	return levels, nil
}
