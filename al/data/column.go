package data

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// kind is the part that a column plays. Model files store the values.
type kind int

const (
	undecided kind = iota
	number
	date
	category
	label
	dropped
	freeText
)

func (k kind) isFeature() bool { return k == number || k == date || k == category || k == freeText }

// isMeasured reports whether a column's cells are numbers, or can be read as such.
func (k kind) isMeasured() bool { return k == number || k == date }

// column is how one column of the sheet is read.
type column struct {
	name  string
	index int
	kind  kind
	why   string // it is left out

	declared sheet.Declared
	rule     strictness
	clock    clock

	wanted    bool // an option asks for it
	lenient   bool // words in it are missing
	strict    bool // of numbers or dates, and no word in it is missing unless Gaps says so
	merged    bool // from other columns
	matched   bool // to a feature of another table
	unchecked bool // it need not fit that feature

	cells    sheet.Cells // the sheet's, unless the column reads them in its own way
	order    cell.Order  // of day and month, if something settles it
	markers  []cell.Cell // that stand for a missing value, besides cell.Blank
	levels   []level     // of a category or the label
	unlisted int         // rows of a matched category whose values are too many to have levels

	documents []string // of free text, by row of the sheet; empty where it is missing
}

func (c column) isFeature() bool { return c.kind.isFeature() }

func (c *column) isMissing(v cell.Cell) bool { return v == cell.Blank || slices.Contains(c.markers, v) }

func (c *column) leaveOut(why string) { c.kind, c.why = dropped, why }

const (
	whyCounter = "it counts the rows"
	whyIndex   = "it is a row index"
	whyID      = "it identifies the rows"
	whyDropped = "dropped on request"
	whyVaried  = "IDs or names"
)

// infer decides what a column is, as far as no option has.
func (t *Table) infer(c *column) error {
	s, j := t.sheet, c.index
	declared := c.declared
	switch {
	case c.kind == label || c.kind == dropped:
		return nil
	case isAdded(c.name) && !c.wanted:
		c.leaveOut("an export added it")
		return nil
	case c.kind.isMeasured():
		return t.readAsTold(c)
	case c.kind == freeText:
		t.readText(c)
		return nil
	case c.kind == category || (declared == sheet.Nominal || declared == sheet.Literal) && !s.Columns[j].Many:
		c.wanted = true
		return t.readWords(c, false)
	case declared == sheet.Index && !c.wanted:
		c.leaveOut(whyIndex)
		return nil
	case declared == sheet.Target && !c.wanted:
		c.leaveOut(`the format has the label here; data.Label("` + c.name + `") uses it`)
		return nil
	}

	c.markers = t.markerCells(c, true)
	numbers, dates, words, distinctWords := s.Count(j, cell.Number), s.Count(j, cell.Date), s.Count(j, cell.Word), 0
	for _, l := range s.Columns[j].Levels {
		if slices.Contains(c.markers, l.Cell) {
			words -= l.Count
		} else {
			distinctWords++
		}
	}
	c.kind = number
	if dates > numbers {
		c.kind = date
	}
	if declared == sheet.Numeric {
		return t.checkStrays(c)
	}
	literal := declared == sheet.FreeText || c.rule == noneMerge
	if !literal && t.findClock(c, max(1, words-max(1, words/20))) {
		return t.checkStrays(c)
	}
	if why := t.identifies(c); why != "" && !c.wanted {
		c.leaveOut(why)
		return nil
	}
	fitting, strays := max(numbers, dates), min(numbers, dates)+words
	switch {
	case fitting == 0 || literal || declared == sheet.Text && t.holdsCodes(c):
	case strays == 0:
		return nil
	case fitting > strays && (strays <= max(1, fitting/20) || c.kind == date || !t.allWhole(j)),
		!s.Columns[j].Many && distinctWords <= 5 && t.varies(j, 20):
		return t.checkStrays(c)
	}
	return t.readWords(c, true)
}

// readAsTold reads a column that an option has made one of numbers or of dates.
func (t *Table) readAsTold(c *column) error {
	c.markers, c.lenient = t.markerCells(c, false), !c.strict
	numbers := t.sheet.Count(c.index, cell.Number)
	if c.kind == number && !t.findClock(c, numbers+1) && c.lenient && numbers == 0 && t.sheet.Count(c.index, cell.Date) > 0 {
		c.kind = date
	}
	if c.lenient {
		return nil
	}
	return t.checkStrays(c)
}

// holdsCodes reports whether some number in a column of strings starts with a
// zero, as 071 does, or is written in two ways, as 1.1 and 1.10 are.
func (t *Table) holdsCodes(c *column) bool {
	found, _, _ := t.sheet.Spellings(c.index, nil)
	names := map[cell.Cell]string{}
	for _, s := range found {
		if s.Cell.Kind() == cell.Number {
			name := numberName(s.Cell.Float(), s.Text)
			if other, seen := names[s.Cell]; seen && other != name || leadingZero(name) {
				return true
			}
			names[s.Cell] = name
		}
	}
	return false
}

// varies reports whether column j has more than n distinct numbers and dates.
func (t *Table) varies(j, n int) bool {
	seen := map[cell.Cell]bool{}
	return t.firstRow(j, func(c cell.Cell) bool {
		if k := c.Kind(); k == cell.Number || k == cell.Date {
			seen[c] = true
		}
		return len(seen) > n
	}) >= 0
}

// checkStrays reports the first cell that does not belong in a column of numbers or of dates.
func (t *Table) checkStrays(c *column) error {
	s, want, what := t.sheet, cell.Number, "number"
	if c.kind == date {
		want, what = cell.Date, "date"
	}
	if c.clock != noClock {
		what = "time"
	} else if s.Count(c.index, want)+s.Count(c.index, cell.Missing) == s.Rows {
		return nil
	}
	row := t.firstIn(c.cells, func(v cell.Cell) bool {
		return v.Kind() != want && !c.isMissing(v)
	})
	if row < 0 {
		return nil
	}
	text := strings.TrimSpace(s.Cell(row, c.index))
	if cell.FoldName(text) == cell.FoldName(c.name) {
		return s.Errorf(row, c.index, "the header comes again here; remove the line")
	}
	if c.matched || c.strict {
		return s.Errorf(row, c.index, "%.60q is not a finite %s, which the column must hold; correct it, or read it as missing with data.Gaps(%.60[1]q)", text, what)
	}
	advice := ""
	if row == 0 {
		advice = "; if this line is the header, add data.Header(true)"
	}
	return s.Errorf(row, c.index, "%.60q is not a finite %s, as the column's other values are; correct it, or read it as missing with data.Gaps(%.60[1]q), or use data.Categorical(%[3]q) or data.Drop(%[3]q)%s",
		text, what, c.name, advice)
}

// markerCells returns the cells that stand for a missing value in a column, besides cell.Blank.
func (t *Table) markerCells(c *column, amongNumbers bool) []cell.Cell {
	var cells []cell.Cell
	var keys []string
	for _, text := range t.recipe.allMissing() {
		cells, keys = append(cells, cell.Read([]byte(text), '.')), append(keys, cell.Fold(text))
	}
	for _, l := range t.sheet.Columns[c.index].Levels {
		if amongNumbers && cell.MeansMissing(l.Text) || len(keys) > 0 && slices.Contains(keys, cell.Fold(l.Text)) {
			cells = append(cells, l.Cell)
		}
	}
	return cells
}

var (
	// What pandas, R and readr call an index that had no name.
	indexName = regexp.MustCompile(`^(unnamed:\d+|indexlevel\d+|level0|index)$|^\.\.\.\d+$`)
	idName    = regexp.MustCompile(`(^|[^\pL])(?i:id|uuid|guid)([^\pL]*$|[^\pL]+(?i:no|nr|num|number|code)\.?$)|\p{Ll}(Id|ID|UUID|Uuid)$|^(?i:id)[_ ]|^(?i:row|user|customer|patient|sample|record|subject|item|order)id$`)
	// Names that suggest an ID if the values hardly repeat.
	serialName = regexp.MustCompile(`(^|[^\pL])(?i:no|nr|num|number|code|key|serial|row|rownames|index|idx)\.?$|\p{Ll}(No|Nr|Number|Code|Key|Index)$|^#$`)
)

// isIndex reports whether column j is a row index, which programs write anew
// whenever they save a table. If it comes first, its name alone decides, so
// that no change to the rows can change the answer.
func (t *Table) isIndex(j int) bool {
	c := t.sheet.Columns[j]
	if !c.Unnamed && !indexName.MatchString(cell.FoldName(c.Name)) && !indexName.MatchString(c.Name) {
		return false
	}
	return j == 0 || t.sheet.Count(j, cell.Number) > 0 && t.allWhole(j) && t.hardlyRepeats(j)
}

// identifies returns why a column names rows and does not describe them, or "".
func (t *Table) identifies(c *column) string {
	s, j := t.sheet, c.index
	switch {
	case s.Count(j, cell.Missing) == s.Rows:
		return "it is empty"
	case s.Count(j, cell.Date) > 0 || !t.allWhole(j):
		return ""
	case t.isIndex(j) && s.Count(j, cell.Word) == 0:
		return whyIndex
	case idName.MatchString(c.name):
		return "its name says that it is an ID"
	case t.countsRows(j):
		return whyCounter
	case serialName.MatchString(c.name) && s.Rows >= 10 && t.hardlyRepeats(j):
		return "its name and its distinct values suggest an ID"
	}
	return ""
}

// allWhole reports whether every number in column j is a whole one, as far as a spread of rows shows.
func (t *Table) allWhole(j int) bool {
	return !slices.ContainsFunc(t.spread(j), func(c cell.Cell) bool { return c.Kind() == cell.Number && !whole(c.Float()) })
}

func whole(v float64) bool { return v == math.Trunc(v) }

// hardlyRepeats reports whether over nine tenths of a spread of column j are distinct.
func (t *Table) hardlyRepeats(j int) bool {
	cells := t.spread(j)
	slices.Sort(cells)
	return 10*len(slices.Compact(cells)) > 9*len(cells)
}

// spread returns up to a thousand cells of column j, evenly spaced.
func (t *Table) spread(j int) []cell.Cell {
	column, step := t.sheet.Cells(j), (t.sheet.Rows+999)/1000
	cells := make([]cell.Cell, 0, t.sheet.Rows/step+1)
	for i := 0; i < t.sheet.Rows; i += step {
		cells = append(cells, column.At(i))
	}
	return cells
}

// countsRows reports whether column j holds distinct whole numbers that are too
// dense for chance: all of a range, or, from 50 rows on, half of it, as after
// filtering. Their order does not matter, since a file may have been sorted.
func (t *Table) countsRows(j int) bool {
	n := t.sheet.Rows
	if n < 10 || t.sheet.Count(j, cell.Number) < n {
		return false
	}
	span := n
	if n >= 50 {
		span = 2 * n
	}
	first := t.sheet.Cells(j).At(0).Float()
	low, high := first, first
	seen := make([]uint64, span/32+1)
	return t.firstRow(j, func(c cell.Cell) bool {
		v := c.Float()
		if low, high = min(low, v), max(high, v); !whole(v) || high-low >= float64(span) {
			return true
		}
		k := int(v-first) + span
		again := seen[k/64]>>(k%64)&1 == 1
		seen[k/64] |= 1 << (k % 64)
		return again
	}) < 0
}
