package data

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// matchFeatures gives each of the encoder's inputs the column of the same name.
func (t *Table) matchFeatures(like *Encoder) error {
	var missing []string
	for k := range like.Inputs {
		in := &like.Inputs[k]
		j, found := t.names.lookUp(in.Name)
		if !found || t.columns[j].kind == label || t.columns[j].matched {
			missing = append(missing, in.Name)
			continue
		}
		c := &t.columns[j]
		c.unchecked = c.why == whyDropped
		c.name, c.kind, c.why, c.matched = in.Name, in.Kind, "", true
		c.declared, c.rule, c.clock, c.lenient = sheet.Undeclared, in.Rule, in.Clock, in.Lenient
		switch c.kind {
		case category:
			t.matchLevels(c, in)
		case freeText:
			t.readText(c)
		default:
			if err := t.matchNumbers(c, in); err != nil {
				return err
			}
		}
		t.features = append(t.features, c)
	}
	if missing != nil {
		return fmt.Errorf("it lacks columns that %s has: %s; add or rename them (its columns are %s)", like.Table, list(missing), list(t.Header()))
	}
	for j := range t.columns {
		if c := &t.columns[j]; !c.matched && c.kind != label {
			c.leaveOut("not a feature of " + like.Table)
		}
	}
	return nil
}

// matchNumbers reads a column of numbers, times or dates as an input's own was read.
func (t *Table) matchNumbers(c *column, in *input) error {
	c.markers = t.markerCells(c, !in.Strict)
	if c.clock != noClock {
		t.readClock(c)
	} else if in.ZeroOne && slices.ContainsFunc(t.sheet.Columns[c.index].Levels, func(l sheet.Level) bool { return truth(l.Text) != unknown }) {
		own := c.cells
		c.cells = t.sheet.Reread(c.index, func(row int, text []byte) cell.Cell {
			if k := truth(string(text)); k != unknown && !c.isMissing(own.At(row)) {
				return cell.Of(float64(k))
			}
			return own.At(row)
		})
	}
	if c.lenient {
		return nil
	}
	return t.checkStrays(c)
}

// matchLevels finds a column's levels, under the input's names. If it has more
// values than a sheet remembers, they are those that the input knows and the first others.
func (t *Table) matchLevels(c *column, in *input) {
	known := newVocabulary(in.Categories)
	spellings, complete := t.spellings(c, in.Categories, false)
	if !complete {
		var found []sheet.Spelling
		others := 0
		found, c.cells = t.sheet.Respell(c.index, 2*sheet.MaxLevels, func(v cell.Cell, text string) bool {
			if known.find(text, c.rule) != unknown {
				return true
			}
			if v != cell.Blank {
				others++
			}
			return v != cell.Blank && others <= sheet.MaxLevels
		})
		spellings, c.unlisted = t.withoutMarkers(c, found), max(0, others-sheet.MaxLevels)
	}
	c.recognise(spellings, known, true)
	c.levels = c.group(spellings)
}

// recognise notes which known name each spelling stands for. With recode, any
// word for true or false stands for the known one.
func (c *column) recognise(spellings []spelling, known vocabulary, recode bool) {
	truths, hasTruths := known.truths()
	for i := range spellings {
		s := &spellings[i]
		text := cmp.Or(s.known, s.Text)
		k := known.find(text, noneMerge)
		if k == unknown {
			k = known.find(cmp.Or(s.known, c.nameOf(s.Cell, s.Text)), c.rule)
		}
		if k == unknown && recode && hasTruths && c.rule != noneMerge && truth(text) != unknown {
			k, s.recoded = truths[truth(text)], true
		}
		if k != unknown {
			s.known = known.names[k]
		}
	}
}
