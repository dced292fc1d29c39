package sheet

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// Whatever the standard library writes must come back, as text and as cells.
func FuzzRoundTrip(f *testing.F) {
	f.Add("a", "1.5", "say \"hi\",\nthen go")
	f.Add("\"", " 12 ", "1,234")
	f.Add("", "\"\"", "-7e-3")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if !utf8.ValidString(a + "," + b + "," + c) {
			return
		}
		rows := [][]string{{"1", a, b, c}, {"2", c, a, b}, {"3", b, c, a}, {"4", strings.Repeat("x", 70), "", ""}}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(rows[:2]); err != nil {
			t.Fatal(err)
		}
		for _, row := range rows[2:] { // with every field quoted
			text.WriteString(`"` + strings.ReplaceAll(strings.ReplaceAll(strings.Join(row, "\xff"), `"`, `""`), "\xff", `","`) + "\"\n")
		}
		s, err := Parse([]byte(text.String()), Options{Separator: ',', Decimal: '.', Header: Absent, Exact: true})
		if err != nil || s.Rows != len(rows) {
			t.Fatalf("%q: %v", text.String(), err)
		}
		for i, row := range rows {
			if got := s.Record(i); !slices.Equal(got, row) {
				t.Errorf("row %d is %q, want %q", i, got, row)
			}
			for j, field := range row {
				if got, want := s.Cells(j).At(i), cell.Read([]byte(field), '.'); got != want {
					t.Errorf("%q is the cell %x, want %x", field, got, want)
				}
			}
		}
	})
}

func TestRowsAreFoundFarFromTheLastQuoteOrCarriageReturn(t *testing.T) {
	plain := strings.Repeat("1,2\n", 40_000)
	s, err := Parse([]byte(plain+"3,\"a\nb\"\n"+plain+"4,5\r6,7\n"), Options{})
	if err != nil || s.Rows != 80_003 {
		t.Fatalf("%d rows, error %v", s.Rows, err)
	}
}

func TestSkippingFieldsAgreesWithReadingThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cells := []string{"", "1", "-0.123456", "0.1234567890123", "é€", "5\"", "a b", ` "q,;"`, "\"a\r\n,\"\"b\""}
	for range 20_000 {
		d, kinds := Dialect{Separator: ",;\t|"[random.IntN(4)]}, 4+random.IntN(len(cells)-3)
		var row []byte
		var starts []int
		for range 1 + random.IntN(30) {
			starts = append(starts, len(row))
			row = append(append(row, cells[random.IntN(kinds)]...), d.Separator)
		}
		row[len(row)-1] = '\n'
		from := random.IntN(len(starts))
		n := random.IntN(len(starts) - from)
		if got, more := d.leap(row, starts[from], n, random.IntN(len(row)-starts[from])); got != starts[from+n] || !more {
			t.Fatalf("%q: %d fields after field %d is at %d, not %d", row, n, from, starts[from+n], got)
		}
	}
}
