package sheet

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// vote finds the decimal mark of each column: the one that most of its own
// numbers show, or else most of the table's. It counts a sample of rows, and
// further ones until some number shows a mark.
type vote struct {
	given, usual, separator byte

	start   int // of the first row, in the whole text
	table   evidence
	columns []evidence

	// Of the sheet that was counted last:
	unclear []*Level // in each column, the first number that needs evidence
	lastRow int
}

// evidence counts numbers by cell.Evidence.
type evidence [bare + 1]int

// bare counts the whole numbers from 10 to 999, which suggest that a 1.200 beside them is 1200.
const bare = cell.EitherComma + 1

// majority returns the mark that most numbers show, or 0.
func (e evidence) majority() byte {
	switch {
	case e[cell.Point] > e[cell.Comma]:
		return '.'
	case e[cell.Comma] > e[cell.Point]:
		return ','
	}
	return 0
}

// ambiguous returns how many numbers fit both marks.
func (e evidence) ambiguous() int { return e[cell.EitherPoint] + e[cell.EitherComma] }

func newVote(s *Sheet, o Options) *vote {
	return &vote{given: o.Decimal, usual: o.UsualDecimal, separator: s.Dialect.Separator, start: s.offset + int(s.Starts[0]), columns: make([]evidence, len(s.Columns))}
}

// count adds the evidence in s, which is a table or its next piece. It fails if
// that overturns, or ties, the mark that a number in an earlier piece needed.
func (v *vote) count(s *Sheet) error {
	earlier := *v
	earlier.columns = slices.Clone(v.columns)
	v.countRows(s, s.Rows)
	for j, e := range earlier.columns {
		if used := earlier.mark(j); e.ambiguous() > 0 && v.shown(j) != earlier.shown(j) && v.shown(j) != used {
			return s.Errorf(v.lastRow, j, "numbers such as 1,234 or 1.234 in earlier rows were read with the decimal mark %q, which the rows up to here contradict; "+
				"discard the results so far, and start again with data.Decimal(',') or data.Decimal('.')", used)
		}
	}
	return nil
}

func (v *vote) countRows(s *Sheet, rows int) {
	v.unclear = make([]*Level, len(v.columns))
	for i := 0; i < rows && v.given == 0; i++ {
		row := s.row(i)
		if enough(s.FirstRow+i, s.offset+int(s.Starts[i])-v.start) {
			if v.settled() {
				break
			}
			if v.table[cell.EitherPoint] == 0 && bytes.IndexByte(row, '.') < 0 && bytes.IndexByte(row, ',') < 0 {
				continue
			}
		}
		j := 0
		v.lastRow = i
		_, _ = s.Dialect.fields(row, 0, func(from, to int, _ bool) bool { // the row was checked when it was found
			text := cell.Trim(row[from:to])
			value, shown, _ := cell.ParseNumber(text, '.')
			if shown == cell.NoMark && 10 <= math.Abs(value) && math.Abs(value) < 1000 {
				shown = bare
			}
			v.columns[j][shown]++
			v.table[shown]++
			if v.unclear[j] == nil && (v.needsEvidence(shown) || shown == cell.EitherPoint && v.separator != ',') {
				v.unclear[j] = &Level{Text: string(text), First: i}
			}
			j++
			return j < len(v.columns)
		})
	}
}

// settled reports whether the rows after the sample need not be counted.
func (v *vote) settled() bool {
	return v.table[cell.Point]+v.table[cell.Comma] > 0 || v.separator == ',' && v.usual != ',' && v.table[cell.EitherComma] == 0
}

// needsEvidence reports whether a number that fits both marks is unclear unless
// others show one. Its separator may suggest decimal points. The usual mark
// decides where there is no such hint, and makes the mark ambiguous where it contradicts one.
func (v *vote) needsEvidence(e cell.Evidence) bool {
	switch {
	case e == cell.EitherPoint && v.separator == ',': // as nearly every program writes a number
		return false
	case e == cell.EitherPoint && v.separator != ';', e == cell.EitherComma && v.separator == ',':
		return v.usual == ','
	}
	return (e == cell.EitherPoint || e == cell.EitherComma) && v.usual == 0
}

// ambiguous reports whether a column with this evidence is unclear unless some number shows a mark.
func (v *vote) ambiguous(e evidence) bool {
	return e[cell.EitherPoint] > 0 && (v.needsEvidence(cell.EitherPoint) || e[bare] > 0 && v.usual == 0) ||
		e[cell.EitherComma] > 0 && v.needsEvidence(cell.EitherComma)
}

// shown returns the mark that an option or the numbers give column j, or 0.
func (v *vote) shown(j int) byte { return cmp.Or(v.given, v.columns[j].majority(), v.table.majority()) }

// mark returns the mark to read column j with.
func (v *vote) mark(j int) byte {
	if v.separator == ',' {
		return cmp.Or(v.shown(j), '.')
	}
	return cmp.Or(v.shown(j), v.usual, '.')
}

// declare records the outcome in s, which was counted last, and returns the marks.
func (v *vote) declare(s *Sheet) []byte {
	var majorities []byte
	marks := make([]byte, len(v.columns))
	for j, e := range v.columns {
		if marks[j] = v.mark(j); v.shown(j) == 0 && v.ambiguous(e) {
			s.Columns[j].Unclear = v.unclear[j]
		}
		if mark := e.majority(); mark != 0 && bytes.IndexByte(majorities, mark) < 0 {
			majorities = append(majorities, mark)
		}
	}
	if v.table[cell.Point]+v.table[cell.Comma]+v.table.ambiguous() > 0 {
		s.voters = v.lastRow + 1
	}
	if s.Decimal = v.given; len(majorities) == 1 {
		s.Decimal = majorities[0]
	}
	if bytes.IndexByte(marks, ',') >= 0 && v.table[cell.Comma]+v.table.ambiguous() > 0 {
		s.Notes = append(s.Notes, "Numbers have decimal commas.")
	}
	return marks
}
