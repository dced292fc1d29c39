package sheet

import (
	"strings"
	"testing"
)

func TestDecimalMarks(t *testing.T) {
	const unclear, records = -1, 0
	late := strings.Repeat("1|2\n", 2*sampleRows)
	for _, c := range []struct {
		separator    byte
		text         string // with bars between cells
		given, usual byte
		last         float64 // in the first column
		decimal      byte
	}{
		{';', "12|1", 0, 0, 12, 0},
		{';', "12|1", 0, ',', 12, 0},
		{';', "12|1", ',', 0, 12, ','},
		{';', "1,234|1", 0, 0, unclear, 0},
		{';', "1,234|1", 0, ',', 1.234, 0},
		{';', "1,234|1", 0, '.', 1234, 0},
		{';', "1,234|1", '.', ',', 1234, '.'},
		{';', "1,234|0.5", 0, ',', 1234, '.'},
		{';', "1,234|0,5", 0, '.', 1.234, ','},
		{';', "0,5|0.5\n1,234|0.5", 0, '.', 1.234, 0},
		{';', "1.234|1", 0, 0, unclear, 0},
		{';', "1.234|1", 0, ',', 1234, 0},
		{';', "1.234|1", 0, '.', 1.234, 0},
		{';', late + "1,234|1", 0, ',', 1.234, 0},
		{',', "1.234|1", 0, 0, 1.234, 0},
		{',', "1.234|1", 0, ',', 1.234, 0},
		{',', `"1,234"|1`, 0, 0, 1234, 0},
		{',', `"1,234"|1`, 0, ',', unclear, 0},
		{',', late + `"1,234"|"0,5"`, 0, ',', 1.234, ','},
		{'\t', "1.234|1", 0, 0, 1.234, 0},
		{'\t', "1.234|1", 0, ',', unclear, 0},
		{records, "1,234|1", 0, 0, unclear, 0},
		{records, "1,234|1", 0, ',', 1.234, 0},
		{records, "1,234|1", 0, '.', 1234, 0},
		{records, "1,234|1", ',', '.', 1.234, ','},
		{records, "1,234|0.5", 0, ',', 1234, '.'},
		{records, "1.234|1", 0, 0, 1.234, 0},
		{records, "1.234|1", 0, '.', 1.234, 0},
		{records, "1.234|1", 0, ',', unclear, 0},
		{records, "1.234|0,5", 0, '.', 1234, ','},
	} {
		o := Options{Separator: c.separator, Decimal: c.given, UsualDecimal: c.usual, Header: Absent}
		var rows [][]string
		for line := range strings.SplitSeq(c.text, "\n") {
			rows = append(rows, strings.Split(line, "|"))
		}
		s, err := FromRecords([]string{"a", "b"}, rows, o)
		if c.separator != records {
			s, err = Parse([]byte(strings.ReplaceAll(c.text, "|", string(c.separator))), o)
		}
		if err != nil {
			t.Fatal(err)
		}
		last := s.Cells(0).At(s.Rows - 1).Float()
		if s.Columns[0].Unclear != nil {
			last = unclear
		}
		if last != c.last || s.Decimal != c.decimal {
			t.Errorf("%q with separator %q, given %q, usual %q: %v and mark %q, want %v and %q",
				strings.TrimPrefix(c.text, late), c.separator, c.given, c.usual, last, s.Decimal, c.last, c.decimal)
		}
	}
}
