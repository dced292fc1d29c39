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

// level is one class or category, with all the ways in which it is spelt.
type level struct {
	name, key string // the key is the name's ClassKey
	count     int
	spellings []spelling
	unclear   bool // whether it is one value with the others of its key
}

// spelling is one distinct text in a column.
type spelling struct {
	sheet.Spelling
	known    string // the name that it stands for in another table, if any
	recoded  bool   // that name is another word for true or false
	exported int    // its place among the classes of an export, from 1; 0 if it has none
}

// nameOf returns the name for a cell that the file writes as text.
func (c *column) nameOf(v cell.Cell, text string) string {
	if text = string(cell.Trim([]byte(text))); v.Kind() == cell.Number && !c.asWritten() {
		return numberName(v.Float(), text)
	}
	return norm.NFC.String(text)
}

// plainName is like [column.nameOf] where nothing is known of the column.
func plainName(v cell.Cell, text string) string { return new(column).nameOf(v, text) }

// asWritten reports whether numbers, and markers such as NA, are names like any other.
func (c *column) asWritten() bool {
	return c.rule == noneMerge || c.declared == sheet.Literal || c.declared == sheet.Text || c.declared == sheet.FreeText
}

// spellings returns the distinct texts of a column other than missing values, or
// false if there are too many. It sets the column's cells and markers. A marker such
// as NA is a value if it is known, or else if markers is true.
func (t *Table) spellings(c *column, known []string, markers bool) ([]spelling, bool) {
	var isValue func(string) bool
	if markers || slices.ContainsFunc(known, func(name string) bool { return cell.Read([]byte(name), '.') == cell.Blank }) {
		isValue = func(marker string) bool { return markers || slices.Contains(known, marker) }
	}
	found, cells, complete := t.sheet.Spellings(c.index, isValue)
	c.cells = cells
	return t.withoutMarkers(c, found), complete
}

// withoutMarkers sets a column's markers to the spellings that [Gaps] names, and returns the others.
func (t *Table) withoutMarkers(c *column, found []sheet.Spelling) (spellings []spelling) {
	markers, keys := t.markerCells(c, false), newVocabulary(t.recipe.allMissing()).alike
	c.markers = nil
	for _, s := range found {
		if len(keys) > 0 && (keys[ClassKey(s.Text)] != nil || s.Cell != cell.Blank && slices.Contains(markers, s.Cell)) {
			c.markers = append(c.markers, s.Code)
		} else {
			spellings = append(spellings, spelling{Spelling: s})
		}
	}
	return spellings
}

// identity returns what a spelling shares with all that could be the same value,
// and what it shares only with those that surely are.
func (c *column) identity(s spelling) (loose, strict string) {
	name := c.nameOf(s.Cell, s.Text)
	switch kind := s.Cell.Kind(); {
	case s.known != "":
		return "=" + s.known, ""
	case c.rule == noneMerge, c.rule == slipsMerge && (c.declared == sheet.Literal || c.declared == sheet.Text && kind != cell.Word):
		return "=" + name, ""
	case kind == cell.Date:
		return "=" + strconv.FormatUint(uint64(s.Cell), 16), ""
	case kind == cell.Number: // the column has settled 1,234, which the text alone does not
		return cell.Format(s.Cell.Float()), essence(name)
	}
	return ClassKey(name), essence(name)
}

// group makes levels of spellings, and names each by its commonest. Spellings that
// could be one value, but not evidently, stay apart; their levels are unclear
// unless the column shows that it holds codes.
func (c *column) group(spellings []spelling) []level {
	slices.SortFunc(spellings, func(a, b spelling) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text)) })
	essences := map[string][]string{}
	for _, s := range spellings {
		if loose, strict := c.identity(s); !slices.Contains(essences[loose], strict) {
			essences[loose] = append(essences[loose], strict)
		}
	}
	apart, coded := c.keptApart(essences)
	names, levels := map[[2]string]string{}, map[string]level{}
	for _, s := range spellings {
		loose, strict := c.identity(s)
		if !apart[loose] {
			strict = ""
		}
		name := cmp.Or(names[[2]string{loose, strict}], s.known, c.nameOf(s.Cell, s.Text))
		names[[2]string{loose, strict}] = name
		l := levels[name]
		levels[name] = level{name, ClassKey(name), l.count + s.Count, append(l.spellings, s), apart[loose] && !coded}
	}
	return slices.SortedFunc(maps.Values(levels), inOrder)
}

// keptApart returns the groups of essences that are not evidently one value, and
// reports whether they show that the column holds codes.
func (c *column) keptApart(groups map[string][]string) (apart map[string]bool, coded bool) {
	apart = map[string]bool{}
	initials, hints := areInitials(groups), 0
	for key, group := range groups {
		for k := 1; k < len(group) && c.rule != allMerge && !apart[key]; k++ {
			apart[key] = slices.ContainsFunc(group[:k], func(other string) bool { return !isSlip(group[k], other, initials) })
		}
		if apart[key] {
			shown, hinted := areCodes(group)
			if coded = coded || shown; hinted {
				hints++
			}
		}
	}
	return apart, coded || hints > 1
}

// checkClear refuses levels that may or may not be one value.
func (t *Table) checkClear(c *column, levels []level) error {
	alike := map[string][]string{}
	for _, l := range levels {
		if l.unclear {
			alike[l.key] = append(alike[l.key], l.name)
		}
	}
	for _, l := range slices.Backward(levels) {
		if names := alike[l.key]; len(names) > 1 {
			merge := fmt.Sprintf("data.MergeSpellings(%q)", c.name)
			if c == t.label {
				merge += " or data.MergeClasses"
			}
			return t.sheet.Errorf(l.spellings[0].First, c.index, "%s may be different values or spellings of one; keep them apart with data.ExactSpelling(%q), or merge them with %s", list(names), c.name, merge)
		}
	}
	return nil
}

// inOrder puts numbers first, by value, and then words.
func inOrder(a, b level) int {
	value := func(key string) float64 {
		if v, _, ok := cell.ParseNumber([]byte(key), '.'); ok {
			return v
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(value(a.key), value(b.key)), strings.Compare(a.key, b.key), strings.Compare(a.name, b.name))
}

func levelNames(levels []level) (names []string) {
	for _, l := range levels {
		names = append(names, l.name)
	}
	return names
}

// codes returns the position of each spelling's level.
func codes(levels []level) map[cell.Cell]int {
	code := map[cell.Cell]int{}
	for k, l := range levels {
		for _, s := range l.spellings {
			code[s.Code] = k
		}
	}
	return code
}

// readWords makes a column a category, unless its values are too varied for one. They
// are then IDs or, if guess allows it and they look so, free text.
func (t *Table) readWords(c *column, guess bool) error {
	spellings, complete := t.spellings(c, nil, c.asWritten())
	var levels []level
	if complete {
		levels = c.group(spellings)
	}
	n, filled := len(levels), 0
	for _, l := range levels {
		filled += l.count
	}
	const fewestAllDistinct, fewestMostlyDistinct = 5, 21 // values; a small table may have each category once
	unique := n == filled && n >= fewestAllDistinct || 2*n > filled && n >= fewestMostlyDistinct
	switch {
	case guess && (!complete || unique || n > maxEncoded || 3*n > 2*filled) && t.holdsText(c): // and not a few fixed answers
		t.readText(c)
	case !complete && c.wanted:
		return fmt.Errorf("column %q has more than the limit of %d distinct values for a category; group them in the file, or leave the column out", c.name, sheet.MaxLevels)
	case !complete:
		c.leaveOut(fmt.Sprintf("%s: over %d distinct values", whyVaried, sheet.MaxLevels))
	case n == 0:
		c.leaveOut(whyEmpty)
	case !c.wanted && unique:
		c.leaveOut(fmt.Sprintf("%s: %d distinct values in %d", whyVaried, n, filled))
	default:
		c.kind, c.levels = category, levels
		return t.checkClear(c, levels)
	}
	return nil
}
