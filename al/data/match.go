package data

import (
	"fmt"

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
		c.name, c.kind, c.why, c.exact, c.lenient, c.matched = in.Name, in.Kind, "", in.Exact, in.Lenient, true
		c.gaps = t.gapCells(c, c.kind != category)
		if c.kind == category {
			t.matchLevels(c, in)
		} else if !c.lenient {
			if err := t.checkStrays(c); err != nil {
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

// matchLevels finds a column's levels. If it has more values than a sheet
// remembers, they are those among the input's categories.
func (t *Table) matchLevels(c *column, in *input) {
	var complete bool
	if c.levels, complete = t.levels(c); complete {
		return
	}
	var known []sheet.Level
	position, cells := map[cell.Cell]int{}, t.sheet.Cells(c.index)
	for i := range t.sheet.Rows {
		v := cells.At(i)
		k, seen := position[v]
		if !seen {
			k = unknown
			if l := (sheet.Level{Cell: v, Text: t.sheet.Cell(i, c.index), First: i}); !c.isMissing(v) && in.category(c.levelKey(l)) != unknown {
				k, known = len(known), append(known, l)
			}
			position[v] = k
		}
		if k != unknown {
			known[k].Count++
		}
	}
	c.levels = c.group(known)
}
