package data

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// ClassKey returns the form in which names of classes and categories are
// compared. It ignores letter case, spacing, a closing full stop and Unicode's
// ways of writing one character, and reads numbers by value: "Spam" and "spam "
// have one key, and so have "+1" and "1.0".
func ClassKey(name string) string { return cell.Fold(name) }

// FindClass returns the index of the class that a name stands for, or −1: the
// class of just that name, or else one with the same [ClassKey].
func FindClass(classes []string, name string) int {
	if i := slices.Index(classes, name); i >= 0 {
		return i
	}
	key := ClassKey(name)
	return slices.IndexFunc(classes, func(class string) bool { return ClassKey(class) == key })
}

// level is one class or category, with all the ways in which it is spelt.
type level struct {
	name, key string
	count     int
	spellings []sheet.Level
}

func (c *column) key(name string) string {
	if c.exact {
		return name
	}
	return ClassKey(name)
}

// spelling returns the name for a cell that the file writes as text. A plain
// number loses its plus sign and its trailing zeros, and keeps its leading ones.
func spelling(c cell.Cell, text string) string {
	text = string(cell.Trim([]byte(text)))
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err == nil && v == c.Float() && (len(text) < 2 || text[0] != '0' || text[1] < '0' || text[1] > '9') {
		return cell.Format(v)
	}
	return norm.NFC.String(text)
}

// distinct returns the distinct cells of a column other than gaps, or false if there are too many.
func (t *Table) distinct(c *column) ([]sheet.Level, bool) {
	s, j := t.sheet, c.index
	found := slices.Clone(s.Columns[j].Levels)
	if s.Count(j, cell.Number)+s.Count(j, cell.Date) > 0 {
		position, cells := map[cell.Cell]int{}, s.Cells(j)
		for i := 0; i < s.Rows && len(found) <= sheet.MaxLevels; i++ {
			if v := cells.At(i); v.Kind() == cell.Number || v.Kind() == cell.Date {
				k, known := position[v]
				if !known {
					k, position[v] = len(found), len(found)
					found = append(found, sheet.Level{Cell: v, Text: s.Cell(i, j), First: i})
				}
				found[k].Count++
			}
		}
	}
	complete := !s.Columns[j].Many && len(found) <= sheet.MaxLevels
	return slices.DeleteFunc(found, func(l sheet.Level) bool { return slices.Contains(c.gaps, l.Cell) }), complete
}

// levels returns a column's levels, and false if it has too many to find them all.
func (t *Table) levels(c *column) ([]level, bool) {
	c.gaps = t.gapCells(c, false)
	spellings, complete := t.distinct(c)
	return c.group(spellings), complete
}

// levelKey returns the key of the level that a spelling belongs to.
func (c *column) levelKey(l sheet.Level) string {
	if l.Cell.Kind() == cell.Number { // the column has settled 1,234, which the text alone does not
		return cell.Format(l.Cell.Float())
	}
	return c.key(spelling(l.Cell, l.Text))
}

// group makes levels of spellings, and names each by its commonest.
func (c *column) group(spellings []sheet.Level) []level {
	for k, l := range spellings {
		spellings[k].Text = spelling(l.Cell, l.Text)
	}
	slices.SortFunc(spellings, func(a, b sheet.Level) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text)) })
	groups := map[string]level{}
	for _, l := range spellings {
		key := c.levelKey(l)
		g := groups[key]
		groups[key] = level{cmp.Or(g.name, l.Text), key, g.count + l.Count, append(g.spellings, l)}
	}
	return slices.SortedFunc(maps.Values(groups), inOrder)
}

// inOrder puts numbers first, by value, and then words.
func inOrder(a, b level) int {
	value := func(key string) float64 {
		if v, _, ok := cell.ParseNumber([]byte(key), '.'); ok {
			return v
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(value(a.key), value(b.key)), strings.Compare(a.key, b.key))
}

// codes returns the position of each spelling's level.
func codes(levels []level) map[cell.Cell]int {
	code := map[cell.Cell]int{}
	for k, l := range levels {
		for _, s := range l.spellings {
			code[s.Cell] = k
		}
	}
	return code
}

// readCategory makes a column a category, unless its values are IDs or free text.
func (t *Table) readCategory(c *column) error {
	levels, complete := t.levels(c)
	filled, spaces := 0, 0
	for _, l := range levels {
		filled, spaces = filled+l.count, spaces+strings.Count(l.name, " ")
	}
	switch n := len(levels); {
	case !complete && c.wanted:
		return fmt.Errorf("column %q has more than the limit of %d distinct values for a category; group them in the file, or leave the column out", c.name, sheet.MaxLevels)
	case !complete:
		c.leaveOut(fmt.Sprintf("IDs or free text: over %d distinct values", sheet.MaxLevels))
	case n == 0:
		c.leaveOut("it is empty")
	case !c.wanted && (n == filled && n >= 5 || 2*n > filled && n > 20):
		c.leaveOut(fmt.Sprintf("IDs or free text: %d distinct values in %d", n, filled))
	case !c.wanted && spaces >= 7*n:
		c.leaveOut("free text")
	default:
		c.kind, c.levels = category, levels
	}
	return nil
}
