package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// A column of a second table does not fit if rows like the first table's would
// give it with a chance below unlikely. As tables drift, nothing counts as rarer
// than rarest; as rows come in batches, nor does a repeat count as rarer than a half.
const (
	unlikely = 1e-4
	rarest   = 0.05
)

// contrast counts how a column of a second table differs from the first's.
type contrast struct {
	rows, filled     int
	recoded, strange int      // rows
	values           []string // some of the strange ones
	known            []string // the first table's categories that it has
}

// contrasts has one contrast for each feature. It adds up over the pieces of a stream.
type contrasts []contrast

func (all contrasts) add(t *Table) {
	for k, c := range t.features {
		d := &all[k]
		if d.rows += t.sheet.Rows; c.kind != category {
			if t.firstIn(c.cells, func(v cell.Cell) bool { return !math.IsNaN(c.value(v)) || c.kind == freeText && !c.isMissing(v) }) >= 0 {
				d.filled++ // one value is enough
			}
			continue
		}
		d.filled, d.strange = d.filled+c.unlisted, d.strange+c.unlisted
		for _, l := range c.levels {
			for _, s := range l.spellings {
				if d.filled += s.Count; s.recoded {
					d.recoded += s.Count
				} else if s.known == "" {
					d.strange += s.Count
				}
			}
			seen := &d.known
			if l.spellings[0].known == "" {
				seen = &d.values
			}
			if len(*seen) < maxEncoded && !slices.Contains(*seen, l.name) {
				*seen = append(*seen, l.name)
			}
		}
	}
}

// check returns an error for the first column that does not fit. t is the last table added.
func (all contrasts) check(t *Table) error {
	like := t.recipe.like
	for k, d := range all {
		in, c := &like.Inputs[k], t.features[k]
		advice := fmt.Sprintf("or go without the column by giving this table data.Drop(%q)", c.name)
		switch {
		case c.unchecked:
		case d.filled == 0 && surprises(in.Blank, 1, d.rows):
			return fmt.Errorf("column %q has no value in any of %d rows, while it has values in %s; fill it in, %s", c.name, d.rows, like.Table, advice)
		case d.isCodedOtherwise(in):
			return fmt.Errorf("column %q has %s in %d of %d rows, while in %s it has %s; write its values as there, %s",
				c.name, list(d.values), d.strange, d.rows, like.Table, list(in.Categories), advice)
		}
	}
	return nil
}

// isCodedOtherwise reports whether a category's strange values seem to be other names for the first table's.
func (d contrast) isCodedOtherwise(in *input) bool {
	const negligible = 0.1 // of the rows
	if len(in.Categories) == 0 || float64(d.strange) <= negligible*float64(d.filled) {
		return false
	}
	known := d.filled - d.strange
	if 2*d.recoded > known { // so 1 need not mean true: it may be 1 and 2
		return true
	}
	fewKnown := float64(known) <= negligible*(1-in.Novel)*float64(d.filled)
	oneReplaced := len(in.Categories) == 2 && len(d.known) == 1 // as in Sí and No
	return (fewKnown || oneReplaced) && surprises(in.Novel, len(d.values), d.strange)
}

// surprises reports whether it is unlikely that all of so many rows do what one does
// with chance p, in so many distinct ways.
func surprises(p float64, distinct, rows int) bool {
	return math.Pow(max(p, rarest), float64(distinct))*math.Pow(max(p, 0.5), float64(rows-distinct)) < unlikely
}

// Unchecked lets a second table have columns that are all missing or all new
// categories, which [Encoder.Encode] otherwise takes for a sign of other coding.
func Unchecked() Option { return func(r *recipe) { r.unchecked = true } }

// checkFit refuses a second table with a column that does not fit the first's.
func (t *Table) checkFit() error {
	if t.recipe.like == nil || t.recipe.unchecked {
		return nil
	}
	all := make(contrasts, len(t.features))
	all.add(t)
	return all.check(t)
}
