package sheet

import (
	"bytes"
	"slices"
	"sync/atomic"
	"unsafe"
)

// rowsAtOnce is how many rows a pass over the text takes together.
const rowsAtOnce = 256

// Lender passes a part of a text to use, which must not keep it, or else says why it cannot.
type Lender func(from, to int, use func(text []byte)) error

// Borrow makes s take its text from a lender from now on. What that cannot give is blank; see [Sheet.Err].
func (s *Sheet) Borrow(lend Lender) { s.Text, s.loan = nil, &loan{lend: lend} }

type loan struct {
	lend    Lender
	failure atomic.Pointer[error]
}

// withText passes a part of the text to use, which must not keep it.
func (s *Sheet) withText(from, to int64, use func(text []byte)) {
	if s.loan == nil {
		use(s.Text[from:to])
	} else if err := s.loan.lend(int(from), int(to), use); err != nil {
		s.loan.failure.Store(new(err))
		use(bytes.Repeat([]byte{'\n'}, int(to-from)))
	}
}

// Err returns an error once some text that was asked for has gone from its file, and came out blank.
func (s *Sheet) Err() error {
	if s.loan != nil && s.loan.failure.Load() != nil {
		return *s.loan.failure.Load()
	}
	for _, other := range s.joined {
		if err := other.Err(); err != nil {
			return err
		}
	}
	return nil
}

// row returns the text of a row while s is being parsed.
func (s *Sheet) row(i int) []byte { return s.Text[s.Starts[i]:s.Starts[i+1]] }

// field returns the content of a field of the text.
func (s *Sheet) field(row, j int) (content string) {
	s.withText(s.Starts[row], s.Starts[row+1], func(text []byte) { content = string(s.Dialect.Content(text, j)) })
	return content
}

// EachLine passes the text of rows lo to hi−1 to use, which must not keep it. The text lacks its
// line end, and is nil unless it is all the row's cells with commas between, in quotes or not.
func (s *Sheet) EachLine(lo, hi int, use func(row int, line []byte)) {
	if s.record != nil || s.Starts == nil || s.Numbered || s.Dialect != (Dialect{Separator: ','}) ||
		slices.ContainsFunc(s.Columns, func(c Column) bool { return c.text != nil }) {
		for row := lo; row < hi; row++ {
			use(row, nil)
		}
		return
	}
	s.eachRow(lo, hi, func(row int, text []byte) { use(row, bytes.TrimRight(text, "\r\n")) })
}

// EachText passes the text of each cell in column j to use, which must not keep it.
// It is far quicker than asking for them one by one.
func (s *Sheet) EachText(j int, use func(row int, text []byte)) {
	if c := &s.Columns[j]; s.Starts == nil || c.text != nil || c.picked != nil {
		for i := range s.Rows {
			use(i, []byte(s.Cell(i, j)))
		}
		return
	}
	s.eachRow(0, s.Rows, func(i int, text []byte) { use(i, s.Dialect.Content(text, j)) })
}

// Strings returns the text of each cell in column j. They share the sheet's own Text, if it has one.
func (s *Sheet) Strings(j int) []string {
	texts := make([]string, s.Rows)
	s.EachText(j, func(row int, text []byte) {
		if s.Text != nil { // which is on the heap and never changes
			texts[row] = unsafe.String(unsafe.SliceData(text), len(text))
		} else {
			texts[row] = string(text)
		}
	})
	return texts
}

// eachRow passes the text of rows lo to hi−1 to use, which must not keep it.
func (s *Sheet) eachRow(lo, hi int, use func(row int, text []byte)) {
	const mostBorrowed = 1 << 18 // bytes, unless one row has more, since a lender may copy them
	for lo < hi {
		base := s.Starts[lo]
		more, _ := slices.BinarySearch(s.Starts[lo+2:hi+1], base+mostBorrowed)
		end := lo + 1 + more
		s.withText(base, s.Starts[end], func(text []byte) {
			for i := lo; i < end; i++ {
				use(i, text[s.Starts[i]-base:s.Starts[i+1]-base])
			}
		})
		lo = end
	}
}

// line returns the line on which a row begins.
func (s *Sheet) line(row int) int {
	line, from := s.linesBefore+1, int64(0)
	for i := row % rowsAtOnce; i <= row; i += rowsAtOnce {
		s.withText(from, s.Starts[i], func(text []byte) { line += countLines(text) })
		from = s.Starts[i]
	}
	return line
}

func lineAt(text []byte, offset int) int { return 1 + countLines(text[:offset]) }

// countLines returns the number of line ends in text.
func countLines(text []byte) int {
	count := func(end string) int { return bytes.Count(text, []byte(end)) }
	return count("\n") + count("\r") - count("\r\n")
}
