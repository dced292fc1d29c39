package sheet

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data/internal/cell"
)

var errRecordEncoding = errors.New("the text is not UTF-8; decode it first, with a package below golang.org/x/text/encoding")

// FromRecords returns the sheet of a table in memory, which it copies. Cells are
// read as in a file, but every row is a row of data, even if it is blank. Of the
// options, only those on the decimal mark apply.
func FromRecords(columns []string, rows [][]string, o Options) (*Sheet, error) {
	switch {
	case len(columns) == 0:
		return nil, errors.New("there are no columns; give a name for each cell of a row")
	case len(rows) == 0:
		return nil, errors.New("there are no rows; give at least one")
	}
	if err := CheckSize(len(rows), len(columns)); err != nil {
		return nil, err
	}
	names := make([]string, len(columns))
	for j, name := range columns {
		if !utf8.ValidString(name) {
			return nil, &Error{Row: -1, Column: name, Err: errRecordEncoding}
		}
		names[j] = string(cell.Trim([]byte(name)))
	}
	// Tabs, unlike commas and semicolons, are no hint of either decimal mark.
	s := &Sheet{Layout: Layout{Rows: len(rows), Columns: Name(names), Dialect: Dialect{Separator: '\t'}}, noLines: true}
	if err := s.writeRows(rows); err != nil {
		return nil, err
	}
	return s, s.readCells(newVote(s, o), keep)
}

// writeRows checks the rows and makes them the text of s, with each cell in quotes.
func (s *Sheet) writeRows(rows [][]string) error {
	size := 0
	for i, row := range rows {
		if len(row) != len(s.Columns) {
			return &Error{Row: i, Err: fmt.Errorf(`the row has %s and the table has %s; give one for each, with "" for a missing value`, counted(len(row), "cell"), counted(len(s.Columns), "column"))}
		}
		for j, text := range row {
			if !utf8.ValidString(text) {
				return s.Errorf(i, j, "%w", errRecordEncoding)
			}
			size += len(text) + len(`"",`)
		}
	}
	s.Text, s.Starts = make([]byte, 0, size), make([]int64, len(rows)+1)
	for i, row := range rows {
		for _, text := range row {
			s.Text = append(AppendQuoted(s.Text, text), s.Dialect.Separator)
		}
		s.Text[len(s.Text)-1], s.Starts[i+1] = '\n', int64(len(s.Text))
	}
	return nil
}

// AppendField appends text as one comma-separated field.
func AppendField[Text string | []byte](dst []byte, text Text) []byte {
	for i := range len(text) {
		if c := text[i]; c <= ',' && (c == ',' || c == '"' || c == '\r' || c == '\n') {
			return AppendQuoted(dst, string(text))
		}
	}
	return append(dst, text...)
}

// AppendQuoted appends text as one field in quotes.
func AppendQuoted(dst []byte, text string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
