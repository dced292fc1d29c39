// Package cell turns the text of one cell into eight bytes.
//
// A number is its own float64. Missing values, words and dates live in the payload of a
// NaN, so one flat array holds a table of any mix of types, and a table of
// numbers is already the matrix that learners want.
package cell

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// Cell is the bits of a float64.
type Cell uint64

// Kind is what a cell holds.
type Kind int

// The kinds of cell.
const (
	Number Kind = iota
	Missing
	Word
	Date
)

const (
	sign    Cell = 1 << 63
	wordTag Cell = 0x7FF8 << 48
	dateTag      = sign | wordTag

	// Blank is the one cell of kind Missing.
	Blank = wordTag | 1
)

// Of returns the cell that v stores.
func Of(v float64) Cell { return Cell(math.Float64bits(v)) }

// Code returns a word that stands for the k-th of some values.
func Code(k int) Cell { return wordTag | Cell(k)<<2 | 2 }

// Place is the inverse of [Code].
func (c Cell) Place() int { return int(c &^ wordTag >> 2) }

// Float returns the number in c, or a NaN that stores c.
func (c Cell) Float() float64 { return math.Float64frombits(uint64(c)) }

// Kind returns what c holds.
func (c Cell) Kind() Kind {
	switch {
	case c&wordTag != wordTag:
		return Number
	case c == Blank:
		return Missing
	case c&sign == 0:
		return Word
	}
	return Date
}

// Read returns the cell for text, which is UTF-8. mark is the decimal mark, '.'
// or ',', and matters only for numbers such as 1,234 that fit both.
func Read(text []byte, mark byte) Cell {
	text = Trim(text)
	switch string(text) {
	case "", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", `\N`:
		return Blank
	case "TRUE", "True": // spreadsheets, R and pandas rewrite each other's booleans
		text = []byte("true")
	case "FALSE", "False":
		text = []byte("false")
	}
	if v, _, ok := ParseNumber(text, mark); ok {
		return Of(v)
	}
	if c, ok := parseDate(text); ok {
		return c
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if norm.NFC.QuickSpan(text) < len(text) {
		text = norm.NFC.Bytes(text)
	}
	return word(text)
}

// word returns the cell of a word in its normal form. The 2 sets it apart from Blank.
func word(text []byte) Cell { return wordTag | Cell(xxh3.Hash(text)>>13) | 2 }

// Trim removes white space and invisible characters from both ends of text.
func Trim(text []byte) []byte {
	if n := len(text); n == 0 || text[0]-'!' <= '~'-'!' && text[n-1]-'!' <= '~'-'!' {
		return text
	}
	return bytes.TrimFunc(text, invisible)
}

func invisible(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff' }

// Canonical returns c without the detail that saving a file again may change:
// how a date was written, and what [Round] removes from a number.
func (c Cell) Canonical(dayFirst bool) Cell {
	if c >= dateTag {
		return dateTag | Cell(c.millis(dayFirst))
	}
	return Round(c.Float())
}

// Round returns v with 36 significant bits if it is below 2³⁶, and otherwise as
// it is, so whole numbers stay exact. Zero loses its sign.
func Round(v float64) Cell {
	const limit, dropped = (1023 + 36) << 53, 53 - 36
	c := Of(v)
	if c<<1 < limit {
		c = (c + 1<<(dropped-1)) &^ (1<<dropped - 1)
	}
	if c == sign {
		return 0
	}
	return c
}

// MeansMissing reports whether a word means "missing" among numbers. Among words it may be a category.
func MeansMissing(word string) bool {
	return len(word) < 12 && slices.Contains([]string{"na", "n/a", "n.a", "nan", "null", "none", "nil", "missing", "-", "--", "–", "—", "."}, Fold(word))
}

// Fold returns the form in which two spellings of one value are equal.
func Fold(text string) string {
	text = strings.ToLower(strings.Join(strings.FieldsFunc(norm.NFKC.String(text), invisible), " "))
	if v, _, ok := ParseNumber([]byte(text), '.'); ok {
		return Format(v)
	}
	if rest := strings.TrimRight(text, ". "); rest != "" {
		return rest
	}
	return text
}

// FoldName returns the form in which two spellings of a column's name are equal.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if invisible(r) || strings.ContainsRune("_-.", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// Format returns the shortest text that reads back as v. That of a NaN is empty.
func Format(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case size == 0:
		return "0"
	case size < 1e-5 || size >= 1<<53:
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
