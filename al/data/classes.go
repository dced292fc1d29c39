package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/parallel"
)

// unknown is the place of what is not in a list, and the code of a cell that a codebook lacks.
const unknown = -1

// What Table.class holds for a row without a class.
const (
	unlabelled = unknown
	removed    = -2
)

func (t *Table) readClasses() error {
	if t.NumericTarget() {
		return t.readTargets()
	}
	r, c := t.recipe, t.label
	if r.like != nil {
		t.classes, t.spelt = slices.Clone(r.like.Classes), slices.Clone(r.like.Spelt)
	}
	if c == nil {
		if len(r.relabels) > 0 {
			return errors.New("an option changes classes, but no column holds them; name it with data.Label")
		}
		return nil
	}
	if err := t.readLabel(); err != nil {
		return err
	}
	kept, err := t.relabel(slices.Clone(c.levels))
	if err != nil {
		return err
	}
	level, known := codes(c.levels), newVocabulary(t.classes)
	class := slices.Repeat([]int16{removed}, len(c.levels))
	for _, l := range kept {
		k := known.find(l.name, c.rule)
		if k == unknown {
			k, known.exact[l.name], t.classes = len(t.classes), len(t.classes), append(t.classes, l.name)
		}
		own := level[l.spellings[0].Code]
		if class[own] = int16(k); !slices.Contains(t.spelt, c.levels[own].name) {
			t.spelt = append(t.spelt, c.levels[own].name)
		}
	}
	for v, own := range level {
		level[v] = int(class[own])
	}
	t.class = make([]int16, t.sheet.Rows)
	codebook := cell.NewCodebook(level)
	parallel.Chunks(len(t.class), 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.class[i] = int16(codebook.Code(c.cells.At(i)))
		}
	})
	return t.forgetPredictions()
}

// readLabel finds the levels of the label column.
func (t *Table) readLabel() error {
	r, c := t.recipe, t.label
	exported, proba := t.exportedClasses()
	if err := t.restoreBlanked(exported, proba); err != nil {
		return err
	}
	markers := c.asWritten() && (r.like == nil || c.rule != r.like.LabelRule || c.declared != sheet.Undeclared)
	spellings, complete := t.spellings(c, slices.Concat(exported, t.spelt), markers)
	c.recogniseExported(spellings, exported)
	// Only a column of nothing else surely means true and false, and options name its own words.
	recode := len(r.relabels) == 0 && !slices.ContainsFunc(spellings, func(s spelling) bool { return truth(s.Text) == unknown })
	c.recognise(spellings, newVocabulary(t.spelt), recode)
	c.levels = c.group(spellings)
	if err := t.checkClasses(c.levels, complete); err != nil || r.like != nil {
		return err
	}
	return t.checkClear(c, slices.DeleteFunc(slices.Clone(c.levels), func(l level) bool {
		return slices.ContainsFunc(r.relabels, func(change relabel) bool {
			return !change.Others && change.Into != "" && slices.Contains(change.Classes, l.name)
		})
	}))
}

// checkClasses refuses a label column that holds measurements or IDs.
func (t *Table) checkClasses(levels []level, complete bool) error {
	s, c := t.sheet, t.label
	n, count := len(levels), fmt.Sprint(len(levels))
	if !complete {
		count = fmt.Sprint("over ", sheet.MaxLevels)
	}
	filled, numeric := s.Rows-s.Count(c.index, cell.Missing), s.Count(c.index, cell.Number) > s.Count(c.index, cell.Word)
	const manyClasses, fewestRowsEach = 100, 4
	suspect := n > manyClasses && fewestRowsEach*n > filled || numeric && measures(levels, filled, filled == s.Rows)
	if accepted := c.wanted || c.declared == sheet.Literal || t.exportsLabel() || t.recipe.like != nil; complete && (accepted || !suspect) {
		return nil
	}
	advice := fmt.Sprintf("the limit is %d classes", sheet.MaxLevels)
	if complete {
		advice = fmt.Sprintf("if they really are classes, add data.Categorical(%q)", c.name)
	}
	if numeric {
		return fmt.Errorf("column %q has %s distinct numbers, so it looks like a regression target; predict them with data.Target(%[1]q) in place of data.Label (%[3]s)", c.name, count, advice)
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
	const shortScale, longScale, highestCode = 5, 20, 200 // a scale of ratings may have half points
	hardlyRepeat := 2*n > rows
	if n <= longScale {
		return fractional && n > shortScale && hardlyRepeat
	}
	return fractional || n > highestCode || high > highestCode && hardlyRepeat || allLabelled && low > 1 && 10*n > rows
}

// relabel applies the options on classes, and then those of a table that this one matches.
func (t *Table) relabel(levels []level) ([]level, error) {
	for _, change := range t.recipe.relabels {
		present := slices.Compact(levelNames(levels))
		known, own := newVocabulary(present), relabel{Others: change.Others, Into: change.Into}
		for _, name := range change.Classes {
			k := known.find(name, allMerge) // an option can only mean a class that there is
			if k == unknown {
				return nil, fmt.Errorf("there is no class %q%s The classes are %s", name, suggest(name, present), list(present))
			}
			own.Classes = append(own.Classes, present[k])
		}
		if k := known.find(change.Into, t.label.rule); k != unknown && !change.Others {
			own.Classes = append(own.Classes, present[k])
		}
		levels, t.renames = own.apply(levels), append(t.renames, own)
	}
	if like := t.recipe.like; like != nil {
		for _, change := range like.Renames {
			levels = change.apply(levels)
		}
	}
	return levels, nil
}

func (change relabel) apply(levels []level) []level {
	for i, l := range levels {
		if slices.Contains(change.Classes, l.name) != change.Others {
			levels[i].name, levels[i].key = change.Into, ClassKey(change.Into)
		}
	}
	levels = slices.DeleteFunc(levels, func(l level) bool { return l.name == "" })
	slices.SortStableFunc(levels, inOrder)
	return levels
}
