package sheet

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// heading finds where a table begins among a file's first rows. It goes by the
// quantities, the columns that mostly hold numbers or dates further down: a
// row of data has numbers there, and a header has words.
type heading struct {
	sample
	quantity []bool
	span     int // columns that hold anything
	named    int // cells of the header, blank or not
}

func newHeading(s sample) heading {
	h := heading{sample: s, quantity: make([]bool, s.width)}
	body := s.rows[(s.remarks+len(s.rows))/2:]
	for j := range h.quantity {
		var counts [4]int
		for _, r := range body {
			if r.width == s.width {
				counts[r.kinds[j]]++
			}
		}
		h.quantity[j] = counts[cell.Number]+counts[cell.Date] > counts[cell.Word]
		if counts[cell.Number]+counts[cell.Date]+counts[cell.Word] > 0 {
			h.span++
		}
	}
	return h
}

var (
	fence     = regexp.MustCompile("^```\\w*$")
	shortName = regexp.MustCompile(`^\pL[\pL\d_.-]*( \pL+)?$`)
)

// mostTitles is the number of rows among which a fence may open, or a single column begin.
const mostTitles = 5

func (r sampleRow) isFence() bool { return r.used() == 1 && fence.MatchString(r.texts[0]) }

// top returns the rows that may lie above a table.
func (s sample) top() []sampleRow { return s.rows[:min(mostTitles, len(s.rows)-1)] }

// titles returns the number of rows above a single column. They are as wide as it is, so only a
// Markdown fence sets them apart, or a blank line above a short name where no other line is blank.
// That is not sure if values further down would pass for names too.
func (h heading) titles() (rows int, sure bool) {
	top := h.top()
	if at := slices.IndexFunc(top, sampleRow.isFence); at >= 0 {
		return at + 1, true
	}
	if len(h.gaps) != 1 || h.gaps[0] >= len(top) {
		return 0, true
	}
	// A missing value is a blank line too, so the rows above it must not pass for a name and its values.
	name, isName := h.gaps[0], func(r sampleRow) bool { return r.kinds[0] == cell.Word && shortName.MatchString(r.texts[0]) }
	if !strings.Contains(top[0].texts[0], " ") || !isName(top[name]) || h.ordinary(name) || name > 1 && !h.quantity[0] && isName(top[0]) ||
		slices.ContainsFunc(top[:name], func(r sampleRow) bool { return r.kinds[0] != cell.Word }) {
		return 0, true
	}
	return name, h.quantity[0] || !slices.ContainsFunc(h.rows[name+1:], isName)
}

// count returns how many of r's cells in the quantities are numbers or dates, and how many are words.
func (h heading) count(r sampleRow) (numbers, words int) {
	shift := 0
	if r.width == h.width-1 {
		shift = 1 // as in a header without a name for the row names
	}
	for j, kind := range r.kinds {
		if j+shift < h.width && h.quantity[j+shift] && kind != cell.Missing {
			if kind == cell.Word {
				words++
			} else {
				numbers++
			}
		}
	}
	return numbers, words
}

// wide reports whether r fills most of the table's columns, which a title does not.
func (h heading) wide(r sampleRow) bool {
	filled, _ := r.filled()
	return 2*filled > h.span || filled > 0 && r.texts[0] == "" && 2*filled == h.span
}

func (h heading) isData(r sampleRow) bool {
	numbers, words := h.count(r)
	return h.wide(r) && numbers > 0 && numbers >= words && r.width >= h.width
}

// names reports whether row i has the given column name.
func (h heading) names(i int, name string) bool {
	key, numbered := cell.FoldName(name), countsFromZero(h.rows[i]) && i == h.remarks
	for j, text := range h.rows[i].texts {
		if key != "" && cell.FoldName(text) == key && (h.rows[i].kinds[j] == cell.Number && numbered || h.rows[i].kinds[j] != cell.Number && !h.recurs(i, j)) {
			return true
		}
	}
	return false
}

// evenSteps returns the numbers in r if they rise in equal steps, and otherwise nil.
func evenSteps(r sampleRow) (numbers []float64) {
	for _, text := range r.texts {
		if v, err := strconv.ParseFloat(text, 64); err == nil {
			if n := len(numbers); n > 0 && v <= numbers[n-1] || n > 1 && v-numbers[n-1] != numbers[1]-numbers[0] {
				return nil
			}
			numbers = append(numbers, v)
		}
	}
	return numbers
}

// countsFromZero reports whether the numbers in r are 0, 1, …, as pandas names columns.
func countsFromZero(r sampleRow) bool {
	series := evenSteps(r)
	return len(series) > 1 && series[0] == 0 && series[1] == 1 && slices.Contains(r.texts, "0")
}

// numbersColumns reports whether row i is a series that names columns: pandas'
// 0, 1, 2, or a longer one such as years or wavelengths.
func (h heading) numbersColumns(i int) bool {
	r, body := h.rows[i], h.rows[i+1:]
	series, alike, novel := evenSteps(r), 0, 0
	for _, other := range body {
		if len(evenSteps(other)) >= len(series) {
			alike++
		}
	}
	for j := range r.texts {
		if !h.recurs(i, j) {
			novel++
		}
	}
	switch {
	case len(body) == 0:
		return false
	case !countsFromZero(r):
		return len(series) >= 6 && alike == 0
	case len(series) > 2 || r.texts[0] == "":
		return alike == 0 || novel > 0 && 2*alike < len(body)
	}
	// Two small numbers are a likely row, unless no other row writes a number so.
	return len(r.texts) == 2 && !slices.ContainsFunc(body, func(other sampleRow) bool { return slices.ContainsFunc(other.texts, isInteger) })
}

func isInteger(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

var positional = regexp.MustCompile(`^c\d+$`)

// header returns the row of column names, or -1. label is a name that it may hold.
func (h heading) header(label string) int {
	headless := positional.MatchString(label) // the user expects no header, which settles the close cases
	best, most := -1, 0
	for i, r := range h.rows {
		if i < h.remarks-1 || i < h.remarks && !strings.HasPrefix(r.texts[0], "#") { // only the last comment may be the header, as NumPy writes it
			continue
		}
		if h.wide(r) && r.width >= h.width-1 && h.names(i, label) && (best < 0 || len(label) > 1) { // a lone y may be a value
			return i
		}
		if i < h.remarks && r.width != h.width && (r.texts[0] != "#" || r.width != h.width+1) {
			continue
		}
		if i >= h.remarks && h.isData(r) {
			if best < 0 && !headless && h.numbersColumns(i) {
				return i
			}
			break
		}
		numbers, words := h.count(r)
		if _, distinct := r.filled(); h.wide(r) && words > numbers {
			if r.width == h.width { // a wordy title may have more fields than the table
				distinct += MaxColumns
			}
			if distinct > most || distinct == most && best < h.remarks {
				best, most = i, distinct
			}
		}
	}
	// Where all is words, names differ from values in that they do not recur.
	if first := h.remarks + slices.IndexFunc(h.rows[h.remarks:], h.wide); best < 0 && first >= h.remarks && !headless {
		if numbers, _ := h.count(h.rows[first]); numbers == 0 && !h.ordinary(first) {
			return first
		}
	}
	return best
}

// isTitle reports whether r, above a table without a header, is no part of it.
func (h heading) isTitle(r sampleRow) bool {
	numbers, words := h.count(r)
	return !h.wide(r) && r.kinds[0] == cell.Word && (words > 0 || numbers == 0 && r.width != h.width)
}

// isFooter reports whether r, at the end of the file, is a remark or a total.
func (h heading) isFooter(r sampleRow) bool {
	first := r.texts[0]
	if r.isFence() {
		return true
	}
	if r.used() == 1 && h.span > 1 && r.kinds[0] == cell.Word {
		return strings.ContainsAny(first, " #") && (r.width == 1 || h.quantity[0])
	}
	return slices.Contains([]string{"total", "totals", "grand total"}, strings.TrimSuffix(cell.Fold(first), ":")) &&
		!slices.ContainsFunc(h.rows, func(other sampleRow) bool { return other.start != r.start && other.texts[0] == first })
}

// mayBeOneColumn reports whether the rows could as well be whole phrases under one name, as
// cells under a title: they have only words, a space follows each separator, and no names begin them.
func (h heading) mayBeOneColumn(text []byte, label string) bool {
	rows := h.rows[h.remarks:]
	if !h.guessed || h.width == 1 || h.Runs || len(rows) < 2 || rows[0].width > 1 || h.names(h.remarks+1, label) {
		return false
	}
	return slices.ContainsFunc(rows[1].texts, func(name string) bool { return strings.Contains(name, " ") }) &&
		!slices.ContainsFunc(rows[1:], func(r sampleRow) bool {
			return r.width == 1 || bytes.Count(text[r.start:r.end], []byte{h.Separator, ' '}) < r.width-1 ||
				slices.ContainsFunc(r.kinds, func(k cell.Kind) bool { return k != cell.Word })
		})
}

// begin names the columns of s, and returns the first row of data, which may be len(h.rows).
func (h *heading) begin(s *Sheet, o Options) (int, error) {
	header, top := -1, -1
	switch o.Header {
	case Present:
		header = 0
	case Detect:
		if h.width == 1 {
			titles, sure := h.titles()
			if line := lineAt(s.Text, h.rows[titles].start); !sure {
				return 0, LineErrorf(line, "this line may be the name of one column below a title, or a value below a missing one; "+
					"for the name, add data.SkipLines(%d), and otherwise data.Header(true)", line-1)
			}
			h.remarks = max(h.remarks, titles)
		}
		if h.mayBeOneColumn(s.Text, o.Label) {
			line := lineAt(s.Text, h.rows[h.remarks].start)
			return 0, LineErrorf(line, "this line may be the name of one column of text, or a title above cells that are separated by %v; "+
				"for one column, give data.Separator a character that the text lacks, as in data.Separator('\\t'), and otherwise add data.SkipLines(%d)", h.Dialect, line)
		}
		header = h.header(o.Label)
		if top = h.twoLines(); header < 0 {
			header = top
		}
	}
	if header < 0 {
		first := 0
		for o.Header == Detect && first < len(h.rows)-1 && (first < h.remarks || h.isTitle(h.rows[first])) {
			first++
		}
		s.noteSkipped(h.rows[:first], "above the table")
		s.Notes = append(s.Notes, "There is no header, so the columns are c1, c2, ….")
		for j := range h.width {
			s.Columns = append(s.Columns, Column{Name: DefaultName(j)})
		}
		return first, nil
	}
	above, first := header, header+1
	twoLines := top >= 0 && (header == top || header == top+1)
	if twoLines {
		above, first = top, top+2
	}
	s.noteSkipped(h.rows[:above], "above the header")
	if o.Header == Detect && h.isData(h.rows[header]) {
		s.Notes = append(s.Notes, "The first line was taken for the header although it holds numbers; data.Header(false) says otherwise.")
	}
	below := first
	for o.Header == Detect && first < min(len(h.rows), header+3) && h.describes(first, first == header+1) {
		first++
	}
	s.noteSkipped(h.rows[below:first], "below the header")
	names := h.rows[header].texts
	if !o.Numbered {
		names = h.columnNames(h.rows[header], h.rows[first:])
	}
	if h.named = h.rows[header].width; twoLines {
		s.FullNames, s.Notes = fullNames(h.rows[top].texts, h.rows[top+1].texts), append(s.Notes, "The header has two lines.")
	}
	if !utf8.ValidString(strings.Join(slices.Concat(names, s.FullNames), "")) {
		return 0, LineErrorf(lineAt(s.Text, h.rows[header].start), "%w", errEncoding)
	}
	s.Columns = Name(names)
	return first, nil
}

// columnNames lines the header up with the body, leaving out unnamed empty columns at the end.
func (h heading) columnNames(header sampleRow, body []sampleRow) []string {
	names := slices.Clone(header.texts[:header.used()])
	if len(names) > 1 && names[0] == "#" && header.width == h.width+1 { // NumPy writes its header as a comment
		names = names[1:]
	} else if len(names) > 0 {
		names[0] = strings.TrimPrefix(names[0], "# ")
	}
	used, rowNames := 0, map[string]bool{}
	for _, r := range body {
		if r.width == h.width {
			used, rowNames[r.texts[0]] = max(used, r.used()), true
		}
	}
	if header.width == used-1 && len(rowNames) == h.agree && len(body) > 1 { // R names no column of row names
		names = slices.Insert(names, 0, "")
	}
	for len(names) < min(used, header.width) {
		names = append(names, "")
	}
	return names
}

// Name returns columns with the given names, made distinct.
func Name(names []string) []Column {
	columns := make([]Column, len(names))
	uses, copies := map[string]int{}, map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	for j, given := range names {
		name := given
		if given == "" {
			name = DefaultName(j)
		}
		for base := name; name == given && copies[given] > 0 || name != given && uses[name] > 0; {
			copies[base]++
			name = base + "_" + strconv.Itoa(copies[base])
		}
		columns[j] = Column{Name: name, Unnamed: given == "", Repeated: given != "" && uses[given] > 1}
		if name == given {
			copies[given] = 1
		} else {
			uses[name]++
		}
	}
	return columns
}

func (s *Sheet) noteSkipped(rows []sampleRow, where string) {
	if len(rows) == 0 {
		return
	}
	text := strings.ToValidUTF8(strings.Join(rows[0].texts[:rows[0].used()], " "), "?")
	if len(rows) == 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("Skipped one line %s: %.60q.", where, text))
	} else {
		s.Notes = append(s.Notes, fmt.Sprintf("Skipped %d lines %s, from %.60q on.", len(rows), where, text))
	}
}
