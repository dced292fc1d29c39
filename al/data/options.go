package data

import (
	"fmt"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Option changes how a table is read. Give options to [File] or to [With].
// Where two contradict each other, the later one holds.
type Option func(*recipe)

// recipe is a Source with its options applied. Copies share its slices, so options extend them with more.
type recipe struct {
	origin, name string
	read         func(format.Options) (*sheet.Sheet, error)
	reading      format.Options
	partSchema   bool  // the schema is that of the first table of a join
	mistake      error // in an option
	join         *join // that has yet to set read

	label    string
	numeric  bool // the labels are numbers
	id       string
	names    []string
	merges   []merge
	choices  []choice
	selected []string
	trusted  []string
	missing  []string
	rules    []ruling
	schema   map[string]Role
	dayFirst *bool

	relabels []relabel
	hidden   bool
	filters  []func(Row) bool

	rows      []int32  // of the sheet, once they are chosen; nil for all
	learnFrom []int32  // the rows of the sheet that the encoder learns from; nil for all
	alsoText  *Table   // whose free text the encoder learns from too
	like      *Encoder // says how to read the table, and encodes it unless learnFrom is set
	unchecked bool     // whether its columns fit those of like is not asked, or not yet
}

// allMissing returns the values that options have made missing, here or in the table that this one matches.
func (r recipe) allMissing() []string {
	if r.like != nil {
		return slices.Concat(r.missing, r.like.Missing)
	}
	return r.missing
}

// allMerges is like allMissing, for merged columns.
func (r recipe) allMerges() []merge {
	if r.like != nil {
		return slices.Concat(r.merges, r.like.Merges)
	}
	return r.merges
}

// choice is a kind that the user gave a column.
type choice struct {
	column string
	kind   kind
}

// ruling is a strictness that the user gave a column.
type ruling struct {
	column string
	rule   strictness
}

// merge is a column to make from others.
type merge struct {
	Into  string
	Parts []string
}

func more[T any](s []T, items ...T) []T { return append(slices.Clip(s), items...) }

// Name sets the name that reports and charts show. A file's is its base name.
func Name(name string) Option { return func(r *recipe) { r.name = name } }

// Label names the column that holds the classes. It is never guessed. A missing
// value in it, such as a blank cell, NA or ?, is an unlabelled row. For numbers, see [Target].
func Label(column string) Option { return func(r *recipe) { r.label, r.numeric = column, false } }

// ID names the column that identifies the rows. It is never a feature.
func ID(column string) Option { return func(r *recipe) { r.id = column } }

// Select makes the named columns the only features.
func Select(columns ...string) Option {
	return func(r *recipe) { r.selected = append([]string{}, columns...) }
}

// Drop leaves columns out of the features: an ID that nothing in the file
// reveals, say. They are still shown and exported, and still identify the row.
func Drop(columns ...string) Option { return choose(dropped, columns) }

// Numeric makes columns features with their numbers as they are, even if they
// look like IDs. Times such as 6:15 are hours. Any other word in them is missing.
func Numeric(columns ...string) Option { return choose(number, columns) }

// Dates makes columns features with their dates. Anything else in them is missing.
func Dates(columns ...string) Option { return choose(date, columns) }

// Categorical makes columns features with one category for each distinct value.
// On the label column, it accepts numbers that look like a regression target.
func Categorical(columns ...string) Option { return choose(category, columns) }

// Text makes columns free text, even if they look like categories, names or IDs.
// [Drop] leaves free text out.
func Text(columns ...string) Option { return choose(freeText, columns) }

func choose(k kind, columns []string) Option {
	return func(r *recipe) {
		for _, column := range columns {
			r.choices = more(r.choices, choice{column, k})
		}
	}
}

// MergeColumns replaces columns by one called into, whose value is theirs
// joined by " / ", with missing ones left out. It may be the [Label].
func MergeColumns(into string, columns ...string) Option {
	return func(r *recipe) { r.merges = more(r.merges, merge{into, columns}) }
}

// Gaps adds values that mean "missing" in any column, such as "-999" or "unknown".
func Gaps(values ...string) Option { return func(r *recipe) { r.missing = more(r.missing, values...) } }

// ExactSpelling makes each distinct text in the named columns a class or category
// of its own: "Spam" and "spam", "1" and "1.0", and also "NA". Only a blank is
// missing, and only the spaces around a value are ignored. With no columns, it
// applies to the label.
func ExactSpelling(columns ...string) Option { return spell(noneMerge, columns) }

// MergeSpellings makes one class or category of all the values in the named columns
// that have one [ClassKey], even "a" and "A", or "071" and "71".
func MergeSpellings(columns ...string) Option { return spell(allMerge, columns) }

func spell(rule strictness, columns []string) Option {
	if len(columns) == 0 {
		columns = []string{""}
	}
	return func(r *recipe) {
		for _, column := range columns {
			r.rules = more(r.rules, ruling{column, rule})
		}
	}
}

// DayFirst says whether 01/02/2024 is the first of February. It is needed only
// if no date in the table shows the order.
func DayFirst(first bool) Option { return func(r *recipe) { r.dayFirst = &first } }

// ColumnNames replaces the names of all columns, in order. Other options use the new names.
func ColumnNames(names ...string) Option { return func(r *recipe) { r.names = names } }

// Header says whether the first line, after any [SkipLines], names the columns.
func Header(present bool) Option {
	return func(r *recipe) {
		if r.reading.Header = sheet.Absent; present {
			r.reading.Header = sheet.Present
		}
	}
}

// SkipLines passes over the first n lines of a text file, or rows of a worksheet.
func SkipLines(n int) Option { return func(r *recipe) { r.reading.Skip = n } }

// Separator sets the ASCII character between cells. A space stands for any run of spaces and tabs.
func Separator(c rune) Option {
	return func(r *recipe) {
		if r.reading.Separator = byte(c); c != '\t' && (c < ' ' || c > '~' || c == '"' || c == '.' || c == '-' || '0' <= c && c <= '9' || c|0x20 == 'e') {
			r.mistake = fmt.Errorf(`%q cannot separate cells; give data.Separator a character such as ';' or '\t'`, c)
		}
	}
}

// Decimal sets the decimal mark, '.' or ','. It is needed only if all numbers
// with a mark look like 1,234, which could be either.
func Decimal(mark rune) Option {
	return func(r *recipe) {
		if r.reading.Decimal = byte(mark); mark != '.' && mark != ',' {
			r.mistake = fmt.Errorf("%q is not a decimal mark; give data.Decimal '.' or ','", mark)
		}
	}
}

// Encoding sets the encoding of a file that is not UTF-8 and has no byte-order
// mark. The packages below golang.org/x/text/encoding have them all, such as
// charmap.Windows1252 and japanese.ShiftJIS.
func Encoding(e encoding.Encoding) Option { return func(r *recipe) { r.reading.Encoding = e } }

// Worksheet names the sheet of an Excel workbook to read.
func Worksheet(name string) Option { return func(r *recipe) { r.reading.Worksheet = name } }

// relabel changes the named classes, or else all the others.
type relabel struct {
	Classes []string
	Others  bool
	Into    string // empty to remove their rows
}

func relabelling(change relabel) Option {
	change.Into = plainName(cell.Blank, change.Into)
	return func(r *recipe) { r.relabels = more(r.relabels, change) }
}

// MergeClasses calls each of the named classes into. With one class, it renames it.
func MergeClasses(into string, classes ...string) Option {
	return relabelling(relabel{Classes: classes, Into: into})
}

// OneVsRest keeps one class and calls all the others "rest".
func OneVsRest(class string) Option {
	return relabelling(relabel{Classes: []string{class}, Others: true, Into: "rest"})
}

// SelectClasses removes the rows of all other classes. Unlabelled rows stay.
func SelectClasses(classes ...string) Option {
	return relabelling(relabel{Classes: classes, Others: true})
}

// DropClasses removes the rows of the named classes.
func DropClasses(classes ...string) Option { return relabelling(relabel{Classes: classes}) }

// HideLabels makes every row unlabelled, and blanks the label column in
// [Table.Record]. The rows keep their order and their keys.
func HideLabels() Option { return func(r *recipe) { r.hidden = true } }

// Where keeps the rows for which keep is true, and numbers them again from 0.
// They are encoded as in the whole table, and the classes stay the same, so two
// parts of one table can be compared.
func Where(keep func(Row) bool) Option {
	return func(r *recipe) {
		if keep != nil {
			r.filters = more(r.filters, keep)
		}
	}
}
