package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/codec"
	"github.com/querist-al/querist/al/internal/outlier"
	"github.com/querist-al/querist/al/internal/text"
)

// Encoder turns tables into numbers in the way that it learnt from the rows of
// one, which it does not keep. Get one from [Table.Encoder]. It never changes,
// and is safe for concurrent use.
//
// A number is itself, and a date is days since 1970. Where either is missing, it
// takes the mean of the column's ordinary values. If five or more were missing, or
// two in a column that is otherwise constant, a second feature is 1 for a missing value.
//
// A column of ten or more values has an ordinary range, from which an outlier is
// cut off by an empty stretch at least five times as wide. An outlier takes the
// nearer end of the range, and so does any date outside it. A sentinel such as −999,
// or an absurd value, is missing.
//
// A category has one 0/1 feature for each of its 64 commonest values, all 0 for a
// missing or any other value. With just two values and none missing, it has one feature.
//
// Free text has a feature for each of up to 128 topics: the leading principal components of
// its TF-IDF vectors, scaled to length 1. All are 0 for a text with no known word.
type Encoder struct{ schema }

// schema is all that an encoder knows. Its fields are part of the model file's format.
type schema struct {
	Table      string
	Inputs     []input
	Vocabulary *text.Vocabulary // of all free text; nil if there is none
	Merges     []merge
	Missing    []string     // the values that [Gaps] added
	Decimal    byte         // the table's decimal mark, or 0 if nothing showed it
	Origin     sheet.Origin // of a LIBSVM file's indices

	Label     string
	Numeric   bool // the labels are numbers
	LabelRule strictness
	Spelt     []string // the classes as the table had them, before Renames
	Classes   []string
	Renames   []relabel
}

// input is the encoding of one column.
type input struct {
	Name    string
	Kind    kind
	Rule    strictness
	Clock   clock
	Strict  bool       // words such as "none" are not missing values
	ZeroOne bool       // it had no other numbers, so true and false may stand for them
	Lenient bool       // words among numbers are missing values
	Order   cell.Order // of day and month, if the table showed it
	Fill    float64    // stands for a missing value, unless there are several categories

	Fence     outlier.Fence // of a number or a date
	HadWild   bool          // the fence changed some of the values that it was learnt from
	Indicator bool          // a second feature marks missing values

	// The chances that a row has no value, and that a value is not among the categories.
	Blank, Novel float64

	Categories []string
	Binary     bool // two categories share one feature

	Topics, Bytes int // the features and the size of free text
}

// width returns the number of features.
func (in *input) width() int {
	switch {
	case in.Binary:
		return 1
	case in.Indicator:
		return 2
	}
	return max(1, len(in.Categories), in.Topics)
}

func (s *schema) width() (width int) {
	for k := range s.Inputs {
		width += s.Inputs[k].width()
	}
	return width
}

// Columns returns the names of the columns that it reads.
func (e *Encoder) Columns() []string {
	names := make([]string, len(e.Inputs))
	for k, in := range e.Inputs {
		names[k] = in.Name
	}
	return names
}

// Times returns those of [Encoder.Columns] that hold dates or Unix times.
func (e *Encoder) Times() (names []string) {
	for _, in := range e.Inputs {
		if in.isTime() {
			names = append(names, in.Name)
		}
	}
	return names
}

// Features returns the names of the features that it makes. A category's look
// like "colour=red", the mark of a missing number like "age is missing", and free
// text's like "review: topic 1".
func (e *Encoder) Features() []string {
	var names []string
	for _, in := range e.Inputs {
		for k := range in.Topics {
			names = append(names, fmt.Sprintf("%s: topic %d", in.Name, k+1))
		}
		if len(in.Categories) == 0 && in.Kind != freeText {
			names = append(names, []string{in.Name, in.Name + " is missing"}[:in.width()]...)
		}
		for _, c := range in.Categories[max(0, len(in.Categories)-in.width()):] {
			names = append(names, in.Name+"="+c)
		}
	}
	return names
}

// Widths returns how many of the [Encoder.Features] each of the [Encoder.Columns] makes.
func (e *Encoder) Widths() []int {
	widths := make([]int, len(e.Inputs))
	for k := range e.Inputs {
		widths[k] = e.Inputs[k].width()
	}
	return widths
}

var errNothingLearnt = errors.New("the encoder has learnt nothing; take one from a table's Encoder method")

// Encode reads a table and gives it the encoder's features and class numbers.
// Columns are matched by name, and others are ignored. The label column may be
// absent, and classes that are new follow the known ones. Where the table does
// not show its decimal mark or the order of day and month, those of the
// encoder's own table hold.
//
// Categories and classes match as by [FindClass], and TRUE and FALSE, 1 and 0, yes
// and no, Y and N, and T and F stand for each other. A column that is blank, has hardly a
// known category, or has a new value in place of one of just two, is an error if it has
// too many rows for that to be chance.
func (e *Encoder) Encode(src Source) (*Table, error) {
	if e == nil || len(e.Inputs) == 0 {
		return nil, errNothingLearnt
	}
	r, err := resolve(src)
	if err != nil {
		return nil, err
	}
	if t, ok := src.(*Table); ok && r.like == e && r.learnFrom == nil {
		return t, nil
	}
	r.like, r.learnFrom = e, nil
	return r.Load()
}

// MarshalBinary returns the encoder as bytes. They hold the names of its columns,
// categories and classes and each column's mean, ordinary range and sentinels,
// the vocabulary of its free text, and no row.
func (e *Encoder) MarshalBinary() ([]byte, error) { return codec.Marshal(e.schema) }

// UnmarshalBinary is the inverse of [Encoder.MarshalBinary].
func (e *Encoder) UnmarshalBinary(data []byte) error {
	*e = Encoder{}
	return codec.Unmarshal(data, &e.schema)
}

// Valid implements codec.Decoded.
func (s *schema) Valid() bool {
	return len(s.Inputs) > 0 && s.width() <= sheet.MaxColumns && max(len(s.Classes), len(s.Spelt)) <= 2*sheet.MaxLevels &&
		slices.Contains([]byte{0, '.', ','}, s.Decimal) && (s.Vocabulary == nil || s.Vocabulary.Valid()) &&
		!slices.ContainsFunc(s.Inputs, func(in input) bool { return !in.valid(s.Vocabulary) })
}

// valid reports whether a decoded input has only the parts that its kind may have.
func (in *input) valid(vocabulary *text.Vocabulary) bool {
	switch {
	case !in.Kind.isFeature(),
		in.Kind != category && len(in.Categories) > 0,
		in.Binary && len(in.Categories) != 2,
		in.Indicator && !in.Kind.isMeasured():
		return false
	case in.Kind == freeText:
		return vocabulary != nil && in.Topics == vocabulary.Width() && in.Bytes >= 0
	}
	return in.Topics == 0
}

// input returns the encoding of the column that a name stands for, or nil.
func (s *schema) input(name string) *input {
	folded := cell.FoldName(name)
	for k := range s.Inputs {
		if cell.FoldName(s.Inputs[k].Name) == folded {
			return &s.Inputs[k]
		}
	}
	return nil
}

// encoderWith returns the encoder that has these inputs, and reads other tables as t was read.
func (t *Table) encoderWith(inputs []input, vocabulary *text.Vocabulary) *Encoder {
	r := t.recipe
	s := schema{Table: t.Name(), Inputs: inputs, Vocabulary: vocabulary, Merges: r.allMerges(), Missing: r.allMissing(), Decimal: t.sheet.Decimal, Origin: t.sheet.Origin, Classes: t.classes, Spelt: t.spelt}
	if r.like != nil {
		s.Decimal, s.Renames = cmp.Or(s.Decimal, r.like.Decimal), slices.Clip(r.like.Renames)
	}
	for _, change := range t.renames {
		if change.Into != "" { // another table keeps all its rows
			s.Renames = append(s.Renames, change)
		}
	}
	if s.Numeric = t.NumericTarget(); t.label != nil {
		s.Label, s.LabelRule = t.label.name, t.label.rule
	}
	return &Encoder{s}
}
