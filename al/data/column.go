package data

import (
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
	whySerial  = "its name and its distinct values suggest an ID"
	whyEmpty   = "it is empty"
	whyDropped = "dropped on request"
	whyVaried  = "IDs or names"
)

// A column is one of numbers or dates, in which other cells are faults, if at most one
// cell in strayRate is another, or if it has few words beside many distinct numbers.
const (
	strayRate   = 20
	fewWords    = 5
	manyNumbers = 20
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
	case c.kind == category || declared == sheet.Literal && !s.Columns[j].Many:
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
	if !literal && t.findClock(c, max(1, words-max(1, words/strayRate))) {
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
	case fitting > strays && (strays <= max(1, fitting/strayRate) || c.kind == date || !t.allWhole(j)),
		!s.Columns[j].Many && distinctWords <= fewWords && t.varies(j, manyNumbers):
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
	if t.sheet.Count(c.index, cell.Number) == 0 {
		return false
	}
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

// firstRow returns the first row of the sheet whose cell in column j passes a test, or -1.
func (t *Table) firstRow(j int, test func(cell.Cell) bool) int {
	return t.firstIn(t.sheet.Cells(j), test)
}

func (t *Table) firstIn(cells sheet.Cells, test func(cell.Cell) bool) int {
	for i := range t.sheet.Rows {
		if test(cells.At(i)) {
			return i
		}
	}
	return -1
}
