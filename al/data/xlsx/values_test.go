package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

var items = []string{
	`<t>plain</t>`, `<t xml:space="preserve"> é, "x" </t>`, `<t/>`, ``, `<t>a &amp; b&#10;&lt;</t>`, "<t>a\r\nb</t>", `<t>a_x000D_b</t>`, `<t>45000</t>`,
	`<r><rPr><b/></rPr><t>rich</t></r><r><t> text</t></r>`, `<t>名</t><rPh sb="0" eb="1"><t>ナ</t></rPh>`, `<t><![CDATA[</t> <c>]]></t>`, ` <x:t>a<!-- </is> -->b</x:t> `,
}

func randomCell(rng *rand.Rand) (attributes, content string) {
	pick := func(texts ...string) string { return texts[rng.IntN(len(texts))] }
	value := func(text string) string {
		return pick("", "", `<f t="shared" si="0"/>`, "<f>1&gt;2</f>") + "<v>" + text + "</v>"
	}
	switch rng.IntN(10) {
	case 0:
		return ` t="s"`, value(strconv.Itoa(rng.IntN(len(items))))
	case 1:
		return ` t = 'inlineStr'`, "<is>" + pick(items...) + "</is>"
	case 2:
		return ` t="` + pick("b", "e", "str", "d", "n") + `"`, value(pick("0", "1", "#N/A", "2024-02-01T10:00:00Z", "a&amp;b", "a_x0041_", "", "45000.5"))
	case 3:
		return "", value(pick("-0", "007", "1.", ".5", "1.50", "+1", "1e3", "1_0", "NaN", " 1", "59", "60", "61", "62", "0.999999", "2958465.9999999", "12345678901234500000", "1234567890123456", "-123456789012345", "100"))
	case 4:
		return "", value(strconv.FormatFloat(45000+float64(rng.IntN(864000))/864000, 'f', -1, 64))
	}
	return "", value(strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(26)-8), "fffEg"[rng.IntN(5)], rng.IntN(19)-1, 64))
}

// bookOf returns a workbook with these rows, the items as shared strings, and a date as style 1.
func bookOf(t *testing.T, rows string, date1904 bool) []byte {
	t.Helper()
	book := excelize.NewFile()
	_, _ = book.NewStyle(&excelize.Style{NumFmt: 14})
	_, _ = book.NewStyle(&excelize.Style{NumFmt: 2})
	_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904})
	empty, _ := book.WriteToBuffer()
	from, _ := zip.NewReader(bytes.NewReader(empty.Bytes()), int64(empty.Len()))
	var file bytes.Buffer
	to := zip.NewWriter(&file)
	parts := map[string]string{
		"xl/worksheets/sheet1.xml": `<?xml version="1.0"?><worksheet><sheetData>` + rows,
		"xl/sharedStrings.xml":     `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si>` + strings.Join(items, "</si><si>") + `</si></sst>`,
	}
	for _, part := range from.File {
		if parts[part.Name] == "" {
			_ = to.Copy(part)
		}
	}
	for name, text := range parts {
		w, _ := to.Create(name)
		_, _ = io.WriteString(w, text)
	}
	if err := to.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func cellsOf(file []byte) (cells []string, err error) {
	book, err := open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err == nil {
		_, err = book.eachCell("Sheet1", func(line, column int, text []byte) error {
			cells = append(cells, fmt.Sprintf("%d %d %q", line, column, text))
			return nil
		})
	}
	return cells, err
}

func TestCellsAreThoseOfExcelize(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, date1904 := range []bool{false, true} {
		var rows strings.Builder
		for line := 1; line < 2000; line++ {
			if rng.IntN(2) == 0 {
				line += rng.IntN(3)
				fmt.Fprintf(&rows, "\n<row spans='1:>' r='%d'>", line)
			} else {
				rows.WriteString("<row>")
			}
			for column := 0; column < 12; column++ {
				attributes, content := randomCell(rng)
				if rng.IntN(2) == 0 {
					column += rng.IntN(3)
					attributes += fmt.Sprintf(` r="%c%d"`, 'A'+column, line)
				}
				if attributes += []string{"", ` s="0"`, ` s="1"`, ` s="2"`}[rng.IntN(4)]; rng.IntN(20) == 0 {
					fmt.Fprintf(&rows, "<c%s/>", attributes)
				} else {
					fmt.Fprintf(&rows, "<x:c%s>%s</x:c>", attributes, content)
				}
			}
			rows.WriteString("</row>")
		}
		file := bookOf(t, rows.String()+"</sheetData></worksheet>", date1904)
		book, _ := excelize.OpenReader(bytes.NewReader(file))
		_ = (&workbook{File: book}).showValues()
		lines, _ := book.GetRows("Sheet1")
		var want []string
		for line, texts := range lines {
			for column, text := range texts {
				if text != "" {
					want = append(want, fmt.Sprintf("%d %d %q", line, column, text))
				}
			}
		}
		got, err := cellsOf(file)
		if err != nil || len(want) < 5000 {
			t.Fatalf("excelize has %d cells, and the error is %v", len(want), err)
		}
		for k := range want {
			if k >= len(got) || got[k] != want[k] || len(got) != len(want) && k == len(want)-1 {
				t.Fatalf("got %s, want %s", slices.Concat(got, []string{"nothing"})[k], want[k])
			}
		}
	}
}

func TestAWorkbookNeedsNoStyles(t *testing.T) {
	styled := bookOf(t, `<row><c t="inlineStr"><is><t>a &amp; b</t></is></c><c><v>1.5</v></c></row></sheetData></worksheet>`, false)
	from, _ := zip.NewReader(bytes.NewReader(styled), int64(len(styled)))
	var file bytes.Buffer
	to := zip.NewWriter(&file)
	for _, part := range from.File {
		if part.Name != "xl/styles.xml" {
			_ = to.Copy(part)
		}
	}
	_ = to.Close()
	if cells, err := cellsOf(file.Bytes()); err != nil || strings.Join(cells, ", ") != `0 0 "a & b", 0 1 "1.5"` {
		t.Errorf("the cells are %v, and the error is %v", cells, err)
	}
}

func TestAWorksheetThatIsCutShortIsRefused(t *testing.T) {
	const rows = `<row r="1"><c r="A1" t="inlineStr"><is><t>a</t></is></c><!-- b --><c><v>1</v></c></row></sheetData`
	for size := range len(rows) + 1 {
		if _, err := cellsOf(bookOf(t, rows[:size], false)); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s: %v", rows[:size], err)
		}
	}
}
