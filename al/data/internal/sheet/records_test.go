package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/data/internal/cell"
)

var awkwardCells = []string{"", " ", "7", "-1.5", "1,5", "1,234", "1.234", "1.234,5", " 12 ", "$3", "7%", "NA", "-", "TRUE", "né", "a b", "Total",
	"2024-01-05", "01/02/2024", "13/02/2024", `"`, `5" disk`, "a\tb", "a;b", "two\nlines", "two\r\nlines", strings.Repeat("long ", 20)}

// cellsOf returns the text and the value of each cell, by row.
func cellsOf(s *Sheet) (rows []string) {
	for i := range s.Rows {
		row := fmt.Appendf(nil, "%q", s.Record(i))
		for j := range s.Columns {
			row = fmt.Appendf(row, " %x", s.Cells(j).At(i))
		}
		rows = append(rows, string(row))
	}
	return rows
}

func TestRecordsReadAsTheirFileDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := []string{"x", " padded ", "x", "", "last"}
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(awkwardCells), 4, 4), 1, 8).Draw(t, "rows")
		for i := range rows {
			rows[i] = append(rows[i], "z") // a file has no blank rows
		}
		var text strings.Builder
		file := csv.NewWriter(&text)
		file.Comma = '|'
		if err := file.WriteAll(append([][]string{columns}, rows...)); err != nil {
			t.Fatal(err)
		}
		mark := rapid.SampledFrom([]byte{0, '.', ','})
		o := Options{Separator: '|', Header: Present, Exact: true, Decimal: mark.Draw(t, "given"), UsualDecimal: mark.Draw(t, "usual")}
		want, fileErr := Parse([]byte(text.String()), o)
		got, err := FromRecords(columns, rows, o)
		if err != nil || fileErr != nil {
			t.Fatal(err, fileErr)
		}
		if diff := cmp.Diff(cellsOf(want), cellsOf(got)) + cmp.Diff(want.Layout, got.Layout, cmpopts.IgnoreTypes(Dialect{}), cmpopts.IgnoreUnexported(Column{}), cmpopts.IgnoreFields(Column{}, "Watched", "Digest")); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestEveryRecordKeepsItsPlace(t *testing.T) {
	for _, rows := range [][][]string{
		{{"", ""}, {"x", "y"}, {" ", ""}, {"# remark", ""}, {"1", "2"}, {"Total", "2"}, {"", ""}},
		{{""}, {"1"}, {""}},
	} {
		s, err := FromRecords([]string{"x", "y"}[:len(rows[0])], rows, Options{})
		if err != nil || s.Rows != len(rows) {
			t.Fatalf("%q: error %v", rows, err)
		}
		for i, row := range rows {
			want := slices.Clone(row)
			clear(row)
			if got := s.Record(i); !slices.Equal(got, want) || s.Cells(0).At(i) != cell.Read([]byte(want[0]), '.') {
				t.Errorf("row %d is %q, want %q", i, got, want)
			}
		}
		if place := new(Error); !errors.As(s.Errorf(1, 0, "wrong"), &place) || place.Line != 0 || place.Row != 1 {
			t.Errorf("an error is placed at %+v", *place)
		}
	}
}

func TestFaultyRecordsAreRefused(t *testing.T) {
	xy := []string{"x", "y"}
	for _, c := range []struct {
		columns       []string
		rows          [][]string
		row           int
		column, cause string
	}{
		{nil, [][]string{{}}, -1, "", "no columns"},
		{xy, nil, -1, "", "no rows"},
		{make([]string, MaxColumns+1), [][]string{{}}, -1, "", "limit of 20000"},
		{[]string{"\xff"}, [][]string{{"1"}}, -1, "\xff", "not UTF-8"},
		{xy, [][]string{{"1", "2"}, {"1"}}, 1, "", "one cell"},
		{xy, [][]string{{"1", "2", ""}}, 0, "", "3 cells"},
		{xy, [][]string{{"1", "2"}, {"1", "n\xe9"}}, 1, "y", "not UTF-8"},
	} {
		_, err := FromRecords(c.columns, c.rows, Options{})
		place := &Error{Row: -1}
		if errors.As(err, &place); err == nil || !strings.Contains(err.Error(), c.cause) || place.Line != 0 || place.Row != c.row || place.Column != c.column {
			t.Errorf("%q: error %v at %+v", c.rows, err, *place)
		}
	}
}

func BenchmarkOneRecord(b *testing.B) {
	var columns, row []string
	for j := range 30 {
		columns, row = append(columns, fmt.Sprint("column ", j)), append(row, []string{"12.75", "3", "red", "-0.001", "2024-01-05", ""}[j%6])
	}
	for b.Loop() {
		if _, err := FromRecords(columns, [][]string{row}, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
