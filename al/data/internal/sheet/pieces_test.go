package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/data/internal/cell"
)

func collect(r io.Reader, o Options, size int) (pieces []*Sheet, err error) {
	for s, err := range Pieces(r, o, size) {
		if err != nil {
			return pieces, err
		}
		pieces = append(pieces, s)
	}
	return pieces, nil
}

// placeOf returns an error with its place.
func placeOf(err error) string {
	if at, ok := errors.AsType[*Error](err); ok {
		return fmt.Sprintf("line %d, row %d, column %q: %v", at.Line, at.Row, at.Column, err)
	}
	return fmt.Sprint(err)
}

// placedRows returns the cells of each row, after the place that an error in it would name.
func placedRows(sheets ...*Sheet) (rows []string) {
	for _, s := range sheets {
		for i, row := range cellsOf(s) {
			rows = append(rows, placeOf(s.Errorf(i, 0, "%s", row)))
		}
	}
	return rows
}

// checkPieces compares the pieces of text, once all are read, with the whole.
func checkPieces(t rapid.TB, text string, o Options, size int) {
	t.Helper()
	whole, wholeErr := Parse([]byte(text), o)
	pieces, err := collect(iotest.OneByteReader(strings.NewReader(text)), o, size)
	switch {
	case wholeErr != nil && err != nil:
		return
	case wholeErr == nil && err != nil && strings.Contains(err.Error(), "data.Decimal"):
		if slices.ContainsFunc(pieces, readsBothWays) {
			return
		}
		t.Fatalf("no earlier number is ambiguous: %v", err)
	case wholeErr != nil || err != nil:
		t.Fatalf("the whole gives %s, and the pieces %s", placeOf(wholeErr), placeOf(err))
	}
	if diff := cmp.Diff(placedRows(whole), placedRows(pieces...)); diff != "" {
		t.Fatal(diff)
	}
	last := pieces[len(pieces)-1]
	for j, c := range whole.Columns {
		unclear := slices.ContainsFunc(pieces, func(s *Sheet) bool { return s.Columns[j].Unclear != nil })
		if got := last.Columns[j]; got.Name != c.Name || got.Orders != c.Orders || c.Unclear != nil && !unclear {
			t.Fatalf("column %d ends as %+v, want %+v", j, got, c)
		}
	}
	if last.Decimal != whole.Decimal || len(last.Columns) != len(whole.Columns) || slices.ContainsFunc(pieces, func(s *Sheet) bool { return s.Rows == 0 }) {
		t.Fatalf("the last layout is %+v, want %+v", last.Layout, whole.Layout)
	}
}

func readsBothWays(s *Sheet) bool {
	for i := range s.Rows {
		if slices.ContainsFunc(s.Record(i), func(text string) bool { return cell.Read([]byte(text), '.') != cell.Read([]byte(text), ',') }) {
			return true
		}
	}
	return false
}

// savedTable draws a table with what people put above, within and below one.
func savedTable(t *rapid.T) string {
	pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
	separator, end := pick("separator", ",", ";", "\t", "|"), pick("line end", "\n", "\r\n", "\r")
	extras := func(label string, most int, from ...string) []string {
		lines := rapid.SliceOfN(rapid.SampledFrom(from), 0, most).Draw(t, label)
		for i := range lines {
			lines[i] = strings.ReplaceAll(lines[i], "|", separator)
		}
		return lines
	}
	lines := slices.Concat(extras("titles", 2, "", "My parts", "# a remark", "sep=|"), extras("header", 1, "size|weight|note"), extras("units", 1, "cm|g|"))
	numbers := rapid.SliceOfN(rapid.SampledFrom([]string{"7", "", "1.5", "1,5", "1,234", "1.234", "13/02/2024", "01/02/2024"}), 1, 3).Draw(t, "numbers")
	if rapid.Bool().Draw(t, "long") {
		lines = append(lines, slices.Repeat([]string{strings.Join([]string{"1", "2", "a"}, separator)}, sampleRows-3)...)
	}
	for range rapid.IntRange(0, 25).Draw(t, "rows") {
		row := []string{pick("size", numbers...), pick("weight", numbers...), pick("note", awkwardCells...)}
		for j, text := range row {
			if strings.ContainsAny(text, separator+"\"\n") {
				row[j] = string(AppendQuoted(nil, text))
			}
		}
		lines = append(lines, strings.Join(row, separator))
		if rapid.IntRange(0, 5).Draw(t, "interrupted") == 5 {
			lines = append(lines, extras("within", 3, "", "||", "Total|3|", "Source: ours||")...)
		}
	}
	lines = append(lines, extras("footer", maxFooter+2, "", "Total|3|", "Source: ours||", "the end")...)
	return strings.Join(lines, end) + pick("last line end", end, "")
}

func TestPiecesMakeUpTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := Options{UsualDecimal: rapid.SampledFrom([]byte{0, '.', ','}).Draw(t, "usual"), Skip: rapid.IntRange(0, 1).Draw(t, "skip")}
		checkPieces(t, savedTable(t), o, rapid.IntRange(1, 400).Draw(t, "size"))
	})
}

func FuzzPieces(f *testing.F) {
	f.Add("title\r\nx,y\r\n1,\"a\r\n\"\"b\"\r\n\r\n2,c\r\nTotal,3\r\n", uint8(5))
	f.Add("x;y\n1,234;1\nTotal;2\n0,5;3\nthe end", uint8(0))
	f.Add("a  b\r1  \"c\rd\"\r2 \"", uint8(9))
	f.Fuzz(func(t *testing.T, text string, size uint8) { checkPieces(t, text, Options{}, 1+int(size)) })
}

func TestTheHeadingMayNeedMoreThanAPiece(t *testing.T) {
	long := strings.Repeat("x", sampleBytes/8)
	// Only the later rows of the sample show that the separator is no semicolon.
	checkPieces(t, strings.Repeat("1;2,"+long+"\n", 20)+strings.Repeat("3,"+long+"\n", 25), Options{}, 100)
	checkPieces(t, "a;b\n1;\""+strings.Repeat(long+",\n", 20)+"\"\n2;c\n", Options{}, 100)
	checkPieces(t, strings.Repeat(long+"\r\n", 40)+"a,b\n1,2\nTotal,2\n", Options{Skip: 40}, 100)
}

func TestAFaultIsPlacedInTheWholeStream(t *testing.T) {
	above := "title\r\nx,y\r\n" + strings.Repeat("1,\"a\r\nb\"\r\n\r\n", 300)
	for _, fault := range []string{"1\n2,a\n", "1,a,b\n", "1,\xff\n", "1,\"a\n2,b\n", "1,\"a\n2,\"b\"\n"} {
		_, want := Parse([]byte(above+fault), Options{})
		pieces, err := collect(strings.NewReader(above+fault), Options{}, 64)
		if want == nil || placeOf(err) != placeOf(want) || len(pieces) < 2 {
			t.Errorf("%q after %d pieces: %s, want %s", fault, len(pieces), placeOf(err), placeOf(want))
		}
	}
}

func TestDecimalMarksCarryOver(t *testing.T) {
	plain := strings.Repeat("1;2\n", 300)
	for _, c := range []struct {
		first, last string
		usual       byte
		value       float64 // the last row's first
		err         string
	}{
		{"0,5;1", "1,234;1", '.', 1.234, ""},
		{"1,234;1", "2,345;0,5", ',', 2.345, ""},
		{"1;1", "1,234;0,5", '.', 1.234, ""},
		{"1;1", "1,234;1", 0, 0, "line 303, row 301, column \"a\": unclear"},
		{"1,234;1", "1;0,5", '.', 0, "line 303, row 301, column \"a\": numbers such as"},
		{"1,234;1", "1;0,5", 0, 0, "read with the decimal mark '.'"},
		{"1.234;1", "0.5;1", ',', 0, "read with the decimal mark ','"},
	} {
		pieces, err := collect(strings.NewReader("a;b\n"+c.first+"\n"+plain+c.last), Options{UsualDecimal: c.usual}, 64)
		s := pieces[len(pieces)-1]
		if unclear := s.Columns[0].Unclear; unclear != nil {
			err = s.Errorf(unclear.First, 0, "unclear")
		}
		if c.err != "" && !strings.Contains(placeOf(err), c.err) {
			t.Errorf("%s and then %s: %s, want %s", c.first, c.last, placeOf(err), c.err)
		}
		if got := s.Cells(0).At(s.Rows - 1).Float(); c.err == "" && (err != nil || got != c.value) {
			t.Errorf("%s and then %s: %v and error %v, want %v", c.first, c.last, got, err, c.value)
		}
	}
}

// endless repeats a text, and counts the bytes that were read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestPiecesAreBounded(t *testing.T) {
	const size = 1 << 20
	for _, row := range []string{"1" + strings.Repeat(",", MaxColumns-1) + "\n", strings.Repeat("a", 999) + ",1\n"} {
		rows, taken := &endless{text: row}, 0
		for s, err := range Pieces(rows, Options{Header: Absent}, size) {
			if err != nil {
				t.Fatal(err)
			}
			if taken += len(s.Text); len(s.Text) > size+1 || len(s.Values) > size/8+maxFooter*len(s.Columns) || rows.read > taken+size+1 {
				t.Fatalf("a piece has %d bytes and %d cells, with %d bytes read ahead", len(s.Text), len(s.Values), rows.read-taken)
			}
			if taken > size {
				break
			}
		}
	}
}

func TestARowWithoutEndIsRefused(t *testing.T) {
	const size = 1 << 10
	above := strings.Repeat("1,2\n", sampleBytes)
	for _, c := range []struct{ start, repeated, want string }{
		{above + `3,"`, "a,b\n", fmt.Sprintf("line %d, row -1, column \"\": a quotation mark", sampleBytes+1)},
		{above + "3,", "a", fmt.Sprintf("line %d, row -1, column \"\": a line", sampleBytes+1)},
		{"", "a", "line 1, row -1, column \"\": a line"},
	} {
		rest := &endless{text: strings.Repeat(c.repeated, 1<<14)}
		if _, err := collect(io.MultiReader(strings.NewReader(c.start), rest), Options{}, size); !strings.HasPrefix(placeOf(err), c.want) || rest.read > MaxLine+size+1 {
			t.Errorf("%s after %d bytes, want %s", placeOf(err), rest.read, c.want)
		}
	}
}
