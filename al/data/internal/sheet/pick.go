package sheet

import (
	"bufio"
	"bytes"
	"io"
	"slices"
)

// Picker finds a column's cell in one line of a file that is not delimited text, far more
// quickly than converting the line would. It may be wrong, so [Memo.AddHead] checks it on
// every row. Its printed form must say all that it depends on.
type Picker interface {
	// Pick returns the cell's text, which may be part of line.
	Pick(line []byte) []byte
}

// mostPicked is the number of columns from which converting whole lines may be quicker.
const mostPicked = 8

// Source is the file that a text was converted from. It has the columns that a [Memo] with a [Head] lacks.
type Source struct {
	Pickers []Picker // by column
	Text    []byte   // for Reparse alone
	Lend    Lender
}

// findLines returns where the rows of s begin in the file that it was converted from,
// or nil unless they are consecutive lines in which the pickers find some columns.
func (s *Sheet) findLines(file io.Reader, pickers []Picker, columns []int) (starts []int64) {
	if len(pickers) != len(s.Columns) || len(columns) > mostPicked {
		return nil
	}
	lines, end := bufio.NewScanner(file), int64(0)
	lines.Buffer(make([]byte, 1<<18), MaxLine)
	lines.Split(func(text []byte, last bool) (int, []byte, error) {
		size, line, err := bufio.ScanLines(text, last)
		end += int64(size)
		return size, line, err
	})
	for range s.lineOf(0) - 1 {
		lines.Scan()
	}
	starts, right := append(make([]int64, 0, s.Rows+1), end), true
	for lo := 0; lo < s.Rows && right; lo += rowsAtOnce {
		s.eachRow(lo, min(lo+rowsAtOnce, s.Rows), func(_ int, row []byte) {
			right = right && lines.Scan() && !slices.ContainsFunc(columns, func(j int) bool {
				return !bytes.Equal(pickers[j].Pick(lines.Bytes()), s.Dialect.Content(row, j))
			})
			starts = append(starts, end)
		})
	}
	if !right {
		return nil
	}
	return starts
}

// linesIn returns s with the lines of the memo's source for its text. The two share their columns.
func (s *Sheet) linesIn(m *Memo) *Sheet {
	lines := *s
	lines.Text, lines.Starts, lines.pickers = m.Source.Text, m.Lines, m.Source.Pickers
	return &lines
}

// pickRow is like [scanner.row], for a sheet that has pickers.
func (w *scanner) pickRow(i int, out []float64) error {
	line := withoutEnd(w.Sheet.row(i))
	for k, f := range w.fields {
		v, _ := w.tallies[k].read(w.pickers[f.column].Pick(line), f.mark, i) // the first read found it valid
		out[k] = v.Float()
	}
	return nil
}

// pick returns the text of a cell in a sheet that has pickers.
func (s *Sheet) pick(row, j int) (text string) {
	s.withText(s.Starts[row], s.Starts[row+1], func(line []byte) {
		if s.Err() == nil {
			text = string(s.pickers[j].Pick(withoutEnd(line)))
		}
	})
	return text
}

// withoutEnd returns a line as [bufio.ScanLines] does.
func withoutEnd(line []byte) []byte {
	for _, end := range []byte("\n\r") {
		if n := len(line); n > 0 && line[n-1] == end {
			line = line[:n-1]
		}
	}
	return line
}
