package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// How much of a large table a report shows.
const (
	shownRows    = 5
	shownCells   = 12
	shownNumbers = 32 // plain columns of numbers
	shownOthers  = 60 // all other columns
	shownClasses = 30
	shownLetters = 60
)

// String returns the report as plain text.
func (t *Table) String() string { return t.Report().String() }

// Report says how the file and each column were read, which columns were left
// out and why, and how many rows each class has, and shows the first rows.
func (t *Table) Report() report.Report {
	r := report.Report{Title: t.Name()}
	summary := count(t.Len(), "row") + " and " + count(len(t.features), "feature column")
	if width := t.Encoder().width(); width != len(t.features) {
		summary += ", encoded as " + count(width, "number")
	}
	switch {
	case t.label == nil:
		summary += ". No column is the label; data.Label names one, and data.Target one of numbers."
	case t.recipe.hidden:
		summary += ". The labels are hidden."
	case t.NumericTarget():
		summary += fmt.Sprintf(". Column %q is the target, with %s.", t.label.name, t.describeTargets())
	default:
		summary += fmt.Sprintf(". Column %q has %s.", t.label.name, count(len(t.classes), "class"))
	}
	sentences := append([]string{summary}, t.sheet.Notes...)
	if t.rows.chosen != nil {
		sentences = append(sentences, fmt.Sprintf("These are %d of the %d rows that were read.", t.Len(), t.sheet.Rows))
	}
	r.Say("%s", strings.Join(sentences, " "))
	r.Add(t.columnTable())
	if t.class != nil {
		r.Add(t.classTable())
	}
	r.Add(t.firstRows())
	return r
}

func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		noun += "e"
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// short fits text on one line of a table.
func short(text string) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
	if len(letters) > shownLetters {
		letters = append(letters[:shownLetters-1], '…')
	}
	return string(letters)
}

// survey is what the rows hold in one column.
type survey struct {
	*column
	in        *input // nil unless it is a feature
	missing   int
	low, high float64 // of the ordinary numbers or dates

	sentinels, clipped tally
}

// tally counts the values that the encoder changes in one way.
type tally struct {
	count int
	first float64
}

func (t *tally) add(v float64) {
	if t.count++; t.count == 1 {
		t.first = v
	}
}

func (t *Table) columnTable() report.Table {
	var surveys []survey
	inputs := make([]*input, len(t.columns))
	for k, c := range t.features {
		inputs[c.index] = &t.Encoder().Inputs[k]
	}
	numbers, others := 0, 0
	for j, in := range inputs {
		c := &t.columns[j]
		shown, limit := &others, shownOthers
		if c.kind == number && !in.HadWild {
			shown, limit = &numbers, shownNumbers
		}
		if *shown++; *shown <= limit || c == t.label || c.respelt() != "" {
			surveys = append(surveys, survey{column: c, in: in, low: math.Inf(1), high: math.Inf(-1)})
		}
	}
	for lo, size := 0, blockRows(len(surveys)); lo < t.Len(); lo += size {
		for k := range surveys {
			t.extend(&surveys[k], lo, min(lo+size, t.Len()))
		}
	}
	table := report.Table{Caption: "Columns", Header: []string{"column", "read as", "missing", "details"}}
	for _, s := range surveys {
		kind, details := t.describe(s)
		table.AddRow(short(s.name), kind, s.missing, details)
	}
	if omitted := len(t.columns) - len(surveys); omitted > 0 {
		table.AddRow(fmt.Sprintf("… and %d more", omitted), "", "", fmt.Sprintf("%d of them numbers", max(0, numbers-shownNumbers)))
	}
	return table
}

// extend adds rows lo to hi to a survey.
func (t *Table) extend(s *survey, lo, hi int) {
	cells, measured, hidden := s.cells, s.kind.isMeasured(), s.kind == label && t.recipe.hidden
	for i := lo; i < hi; i++ {
		v := cells.At(t.rows.at(i))
		switch x := s.value(v); {
		case measured && math.IsNaN(x), hidden, s.isMissing(v):
			s.missing++
		case x < s.low || x > s.high:
			s.offer(x)
		}
	}
}

// offer takes in a value outside the range so far.
func (s *survey) offer(x float64) {
	encoded := x
	if s.in != nil {
		encoded = s.in.Fence.Apply(x)
	}
	switch {
	case math.IsNaN(encoded):
		s.sentinels.add(x)
	case encoded != x:
		s.clipped.add(x)
	default:
		s.low, s.high = min(s.low, x), max(s.high, x)
	}
}

func (t *Table) describe(s survey) (kind, details string) {
	c := s.column
	kind, show := "number", func(v float64) string { return fmt.Sprintf("%.6g", v) }
	switch c.kind {
	case dropped:
		return "left out", c.why
	case label:
		if t.recipe.hidden || c != t.label {
			return "label", cmp.Or(c.why, "hidden")
		}
		if t.NumericTarget() {
			return "target", t.describeTargets()
		}
		return "label", count(len(t.classes), "class") + c.respelt()
	case freeText:
		return "text", fmt.Sprintf("a vocabulary of %s, and %s", count(len(t.Encoder().Vocabulary.Words)-1, "word"), count(s.in.Topics, "topic"))
	case category:
		return describeCategory(c, s.in)
	case number:
		if c.clock != noClock {
			kind = map[clock]string{hoursFirst: "time, in hours", minutesFirst: "time, in hours; 2:30 is 2½ minutes"}[c.clock]
		}
	case date:
		kind, show = "date", func(days float64) string {
			return time.Unix(int64(math.Round(days*86400)), 0).UTC().Format(time.DateOnly)
		}
	}
	return kind, s.describeValues(show)
}

// describeValues gives the range of a number or a date, and what the encoder does to the rest.
func (s survey) describeValues(show func(float64) string) string {
	var parts []string
	switch {
	case s.low < s.high:
		parts = []string{show(s.low) + " to " + show(s.high)}
	case s.low == s.high && (s.in.Indicator || s.clipped.count > 0):
		parts = []string{"only " + show(s.low)}
	case s.low == s.high:
		parts = []string{"constant at " + show(s.low) + ", so it tells a model nothing"}
	case s.missing > 0 && s.sentinels.count+s.clipped.count == 0:
		return "no values"
	}
	if s.clipped.count > 0 {
		parts = append(parts, fmt.Sprintf("%s, such as %s, clipped to the range from %s to %s",
			count(s.clipped.count, "outlying value"), show(s.clipped.first), show(s.in.Fence.Low), show(s.in.Fence.High)))
	}
	if s.sentinels.count > 0 {
		parts = append(parts, fmt.Sprintf("%s, such as %s, read as missing", count(s.sentinels.count, "implausible value"), show(s.sentinels.first)))
	}
	switch {
	case s.missing+s.sentinels.count == 0:
	case s.in.Indicator:
		parts = append(parts, "missing values take the mean, and a second feature marks them")
	case s.low < s.high:
		parts = append(parts, "missing values take the mean")
	}
	return strings.Join(parts, "; ")
}

func describeCategory(c *column, in *input) (kind, details string) {
	rare := len(slices.DeleteFunc(levelNames(c.levels), func(name string) bool { return slices.Contains(in.Categories, name) }))
	kind, details = "category", count(len(in.Categories), "value")+": "+short(strings.Join(in.Categories, ", "))
	if _, ok := newVocabulary(in.Categories).truths(); ok && len(in.Categories) == 2 && in.Categories[0] != "0" {
		kind = "boolean"
	}
	if rare > 0 && c.matched {
		details += fmt.Sprintf("; %s not among them, read as missing", count(rare, "other value"))
	} else if rare > 0 {
		details += fmt.Sprintf("; %s read as missing", count(rare, "rarer value"))
	}
	return kind, details + c.respelt()
}

// respelt lists each spelling that was taken for another.
func (c *column) respelt() string {
	var details strings.Builder
	for _, l := range c.levels {
		for _, s := range l.spellings {
			if s.Text != l.name && (len(l.spellings) > 1 || c.nameOf(s.Cell, s.Text) != l.name) {
				fmt.Fprintf(&details, "; %q is read as %q", short(s.Text), short(l.name))
			}
		}
	}
	return details.String()
}

func (t *Table) classTable() report.Table {
	counts := make([]int, len(t.classes)+1) // the unlabelled come first
	for i := range t.Len() {
		class, _ := t.Class(i)
		counts[class+1]++
	}
	table := report.Table{Caption: "Classes", Header: []string{"class", "rows", "share"}}
	add := func(class string, rows int) {
		table.AddRow(class, rows, name.FinePercent(float64(rows)/float64(t.Len())))
	}
	rest := t.Len() - counts[0]
	for k, name := range t.classes[:min(len(t.classes), shownClasses)] {
		add(short(name), counts[k+1])
		rest -= counts[k+1]
	}
	if len(t.classes) > shownClasses {
		add(fmt.Sprintf("… and %d more", len(t.classes)-shownClasses), rest)
	}
	if counts[0] > 0 {
		add("(unlabelled)", counts[0])
	}
	return table
}

func (t *Table) firstRows() report.Table {
	shorten := func(first string, cells []string) []string {
		shown := []string{first}
		for j, text := range cells {
			if j < shownCells || len(cells) <= shownCells+2 || t.label == &t.columns[j] {
				shown = append(shown, short(text))
			} else if j == shownCells {
				shown = append(shown, "…")
			}
		}
		return shown
	}
	table := report.Table{Caption: "First rows", Header: shorten("row", t.Header())}
	for i := range min(t.Len(), shownRows) {
		table.Rows = append(table.Rows, shorten(fmt.Sprint(i), t.Record(i)))
	}
	return table
}
