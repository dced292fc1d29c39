package data

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/internal/index"
)

// The mean words in a cell from which a column of varied values is free text.
const (
	letterWords = 20  // even if it looks like addresses
	proseWords  = 6   // unless it looks like addresses
	phraseWords = 2.5 // unless its name or its capitals suggest names
	namedWords  = 1.5 // if its name suggests text
)

var (
	// A word of textName must end, so that a reviewer is no review.
	textName = regexp.MustCompile(`(?i:text[eo]?|title|headline|descr\pL*|subject|body|comment|remark|feedback|message|tweet|note|review|summary|query|question|answer|reason|product|item|merchant)(?i:s)?(\P{Ll}|$)`)
	nameName = regexp.MustCompile(`(?i)name|author|owner|customer|contact|address|street`)
	// The word must end the name, so that address_notes are no addresses.
	addressName = regexp.MustCompile(`(?i)(addr|add?ress?e?s?|street|direcci[oó]n|endere[cç]o|indirizzo|адрес|地址|住所|주소)[ _.-]*(line)?[ _.-]*\d*$`)
	// Scripts without spaces, emoji among them, and about how many of their letters make a word.
	spaceless        = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.So}
	spacelessLetters = 2.5
)

// holdsText reports whether a column's distinct values are made of words, and are not the
// names or addresses of people or places, which a saved model's vocabulary would give away.
func (t *Table) holdsText(c *column) bool {
	const sampledRows, enoughValues, namesShare = 1 << 13, 300, 0.8
	const bareShare = 0.9 // without small letters, a name shows only in that hardly any value is long or has a number
	var filled, words, names, bare, addresses float64
	seen := map[string]bool{} // stock answers such as "none" must not outweigh the rest
	for _, row := range index.Sample(t.sheet.Rows, sampledRows) {
		if c.cells.At(row).Kind() != cell.Word {
			continue
		}
		value := t.sheet.Cell(row, c.index)
		if seen[value] {
			continue
		}
		seen[value] = true
		fields := strings.Fields(value)
		for _, field := range fields {
			words += wordsIn(field)
		}
		if !slices.ContainsFunc(fields, func(field string) bool { return !isCapitalised(field) }) {
			names++
		}
		if isBareName(fields) {
			bare++
		}
		if isAddress(value) {
			addresses++
		}
		if filled++; filled == enoughValues {
			break
		}
	}
	switch mean := words / filled; {
	case mean >= letterWords:
		return true
	case addressName.MatchString(c.name):
		return false
	case textName.MatchString(c.name):
		return mean >= namedWords
	case addresses >= namesShare*filled:
		return false
	case mean >= proseWords:
		return true
	default:
		return mean >= phraseWords && names < namesShare*filled && bare < bareShare*filled && !nameName.MatchString(c.name)
	}
}

// wordsIn returns how many words some characters between spaces are: none for a
// number, a code or an address.
func wordsIn(field string) float64 {
	var letters, unspaced float64
	for _, r := range field {
		if r > unicode.MaxLatin1 && unicode.In(r, spaceless...) {
			unspaced++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	switch {
	case unspaced > 0:
		return unspaced / spacelessLetters
	case letters == 0 || strings.ContainsAny(field, "0123456789@/\\_"):
		return 0
	}
	return 1
}

// isCapitalised reports whether a field is written as a name or an initial is.
func isCapitalised(field string) bool {
	letters := []rune(strings.Trim(field, `"(),.`))
	return len(letters) == 0 || unicode.IsUpper(letters[0]) && (len(letters) == 1 || slices.ContainsFunc(letters, unicode.IsLower))
}

// isBareName reports whether a value is a few words that each begin with a capital, as JOHN A. SMITH is.
func isBareName(fields []string) bool {
	const mostWords = 6
	return len(fields) <= mostWords && !slices.ContainsFunc(fields, func(field string) bool {
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(field, `"(`))
		return !unicode.IsUpper(first) || wordsIn(field) == 0
	})
}

// isAddress reports whether a value is written as a postal address is: with a number, a
// comma or a line break, and a capital on most words.
func isAddress(value string) bool {
	const capitalsShare = 2.0 / 3 // which leaves room for "rue de"
	var words, capitals float64
	for field := range strings.FieldsSeq(value) {
		words += wordsIn(field)
		if first, _ := utf8.DecodeRuneInString(field); unicode.IsUpper(first) {
			capitals += wordsIn(field)
		}
	}
	return capitals >= capitalsShare*words && strings.ContainsAny(value, ",\n") && strings.ContainsFunc(value, unicode.IsDigit)
}

// readText makes a column free text, and takes its documents from the file.
func (t *Table) readText(c *column) {
	c.kind, c.cells, c.markers = freeText, t.sheet.Cells(c.index), t.markerCells(c, false)
	c.documents = t.sheet.Strings(c.index)
	for row := range c.documents {
		if c.isMissing(c.cells.At(row)) {
			c.documents[row] = ""
		}
	}
}

// documentsOf returns a text column's cells in some rows, which may be shared.
func (c *column) documentsOf(rows selection) []string {
	if rows.chosen == nil {
		return c.documents
	}
	documents := make([]string, rows.len())
	for i := range documents {
		documents[i] = c.documents[rows.at(i)]
	}
	return documents
}

func (t *Table) textFeatures() []*column {
	return slices.DeleteFunc(slices.Clone(t.features), func(c *column) bool { return c.kind != freeText })
}

// TextColumns returns those of [Table.Columns] that are free text.
func (t *Table) TextColumns() (names []string) {
	for _, c := range t.textFeatures() {
		names = append(names, c.name)
	}
	return names
}
