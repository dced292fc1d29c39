package sheet

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// A sample has up to sampleRows rows. It stops at sampleBytes once it has fewestRows.
const (
	sampleRows  = 200
	fewestRows  = 40
	sampleBytes = 1 << 17
)

// maxRemarks is the most comment lines that are expected above a table.
const maxRemarks = 1000

var remark = regexp.MustCompile(`^#([ #]|$)`)

// sampleRow is one row, split into fields.
type sampleRow struct {
	start, end int
	width      int      // may exceed len(texts), which stops just past MaxColumns
	texts      []string // trimmed
	kinds      []cell.Kind
}

func (d Dialect) sampleRow(text []byte, start, end int) sampleRow {
	r := sampleRow{start: start, end: end, width: d.width(text[start:end])}
	r.texts = make([]string, min(r.width, MaxColumns+1))
	d.split(r.texts, text[start:end])
	r.kinds = make([]cell.Kind, len(r.texts))
	var buffer []byte
	for j, t := range r.texts {
		buffer = append(buffer[:0], t...)
		trimmed := cell.Trim(buffer)
		if r.kinds[j] = cell.Read(trimmed, '.').Kind(); len(trimmed) < len(t) {
			r.texts[j] = string(trimmed)
		}
		if r.kinds[j] == cell.Word && cell.MeansMissing(r.texts[j]) {
			r.kinds[j] = cell.Missing
		}
	}
	return r
}

// used returns the number of fields up to the last that is not empty.
func (r sampleRow) used() int {
	n := len(r.texts)
	for n > 0 && r.texts[n-1] == "" {
		n--
	}
	return n
}

// filled returns the number of fields that are not empty, and of distinct ones among them.
func (r sampleRow) filled() (n, distinct int) {
	seen := map[string]bool{}
	for _, t := range r.texts {
		if t != "" {
			n, seen[t] = n+1, true
		}
	}
	return n, len(seen)
}

// enough reports whether rows that take so many bytes make a sample.
func enough(rows, size int) bool {
	return rows >= sampleRows || rows >= fewestRows && size >= sampleBytes
}

// sample is the first rows of a text in one dialect.
type sample struct {
	Dialect
	start   int
	short   bool // more text might have changed the sample
	guessed bool // no option or line states the separator
	rows    []sampleRow
	gaps    []int // the rows that follow a blank line
	remarks int   // rows at the start that are comments
	width   int   // the commonest
	agree   int   // rows of that width
}

func (d Dialect) sample(text []byte, p int) sample {
	s := sample{Dialect: d, start: p}
	widths := map[int]int{}
	for finder := d.rows(text, p); !enough(len(s.rows)-s.remarks, finder.p-p); {
		start, end, err := finder.next()
		if err != nil || start == end { // the full pass reports the error
			s.short = err == nil || errors.Is(err, errOpenQuote)
			break
		}
		row := d.sampleRow(text, start, end)
		if n := len(s.rows); n > 0 && countLines(text[s.rows[n-1].end:start]) > 1 {
			s.gaps = append(s.gaps, n)
		}
		s.rows = append(s.rows, row)
		if s.remarks == len(s.rows)-1 && s.remarks < maxRemarks && remark.Match(text[start:min(end, start+2)]) {
			s.remarks++
			continue
		}
		if widths[row.width]++; widths[row.width] > s.agree || widths[row.width] == s.agree && row.width > s.width {
			s.width, s.agree = row.width, widths[row.width]
		}
		if row.width > MaxColumns {
			break
		}
	}
	if d == (Dialect{Separator: '\t'}) && s.width > 1 {
		d.Tabs = s.width - 1
		return d.sample(text, p)
	}
	return s
}

// score is high if the rows have equally many fields and few of those are words.
func (s sample) score() float64 {
	if s.width < 2 {
		return 0
	}
	var cells, words float64
	for _, r := range s.rows[s.remarks:] {
		for _, kind := range r.kinds {
			if cells++; kind == cell.Word {
				words++
			}
		}
	}
	agreement := float64(s.agree) / float64(len(s.rows)-s.remarks)
	if s.Separator == ' ' { // spaces occur inside cells more than any other separator does
		// Words are one column of text, unless they line up under as many names.
		if agreement < 0.5 || 2*words > cells && (agreement < 0.95 || s.nameless()) {
			return 0
		}
		agreement *= 0.85
	}
	return agreement * agreement * (2 - words/cells)
}

// nameless reports whether the rows of the commonest width lie under a shorter line, with no names of their own.
func (s sample) nameless() bool {
	first := s.remarks + slices.IndexFunc(s.rows[s.remarks:], func(r sampleRow) bool { return r.width == s.width })
	return first > s.remarks && (s.rows[first-1].width == 1 || s.ordinary(first))
}

// recurs reports whether cell j of row i appears again further down its column.
func (s sample) recurs(i, j int) bool {
	return slices.ContainsFunc(s.rows[i+1:], func(r sampleRow) bool { return j < len(r.texts) && r.texts[j] == s.rows[i].texts[j] })
}

// ordinary reports whether any cell of row i appears again further down its column.
func (s sample) ordinary(i int) bool {
	for j, text := range s.rows[i].texts {
		if text != "" && s.recurs(i, j) {
			return true
		}
	}
	return false
}

// sniff returns the sample in the dialect that fits the text best. The order
// of the candidates breaks ties: in 1,5;2,5 the commas are decimal marks.
func sniff(text []byte, p int, separator byte) sample {
	candidates := []Dialect{{Separator: ';'}, {Separator: '\t'}, {Separator: '|'}, {Separator: ','}, {Separator: '\t', Runs: true}, {Separator: ' ', Runs: true}}
	if separator != 0 {
		return Dialect{Separator: separator, Runs: separator == ' '}.sample(text, p)
	}
	head := text[p:min(len(text), p+sampleBytes)]
	var best sample
	var highest float64
	short := len(head) < sampleBytes
	for _, d := range candidates {
		if bytes.IndexByte(head, d.Separator) >= 0 {
			s := d.sample(text, p)
			short = short || s.short
			if score := s.score(); score > highest {
				best, highest = s, score
			}
		}
	}
	if highest == 0 {
		best = Dialect{Separator: ','}.sample(text, p)
	}
	best.short, best.guessed = best.short || short, true
	return best
}
