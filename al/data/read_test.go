package data_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/querist-al/querist/al/data"
)

const clean = `size,weight,colour,kind
1.5,1200,red,né
2.25,30,blue,b
-3,4500.5,red,b
0.125,7,green,né
`

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func savedAgain() map[string]string {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t", "\n", "\r\n"))
	indexed := func(name string, index ...string) string {
		rows := strings.Split(clean, "\n")
		return name + rows[0] + "\n" + lines(4, func(i int) string { return index[i] + "," + rows[i+1] })
	}
	return map[string]string{
		"semicolons":            swap(",", ";"),
		"decimal commas":        swap(",", ";", ".", ","),
		"quoted decimal commas": `"` + strings.TrimSuffix(swap(",", `","`, ".", ",", "\n", "\"\n\""), `"`),
		"thousands":             swap("1200", `"1,200"`, "4500.5", `"$4,500.50"`),
		"European thousands":    swap("1200", "1.200", "4500.5", "4\u00a0500,5 €", ",", ";", ".", ","),
		"other spellings":       swap("1.5", "15e-1", "30", "+30.0", "-3", "−3", "0.125", "12.5%", "7", "７"),
		"tabs":                  swap(",", "\t"),
		"runs of tabs":          swap(",b\n", "\t\t\tb\n", ",", "\t"),
		"runs of spaces":        "  " + swap(",r", " r", ",", "   ", "\n", " \n "),
		"bars":                  swap(",", "|"),
		"padding":               swap(",", " , "),
		"sep line":              "sep=:\r\n" + swap(",", ":"),
		"byte-order mark":       "\ufeff" + clean,
		"UTF-16":                utf16,
		"gzip":                  gzipped("\ufeff" + clean),
		"CR":                    swap("\n", "\r"),
		"no last line end":      strings.TrimSpace(clean),
		"empty rows":            "\n" + swap("\n", "\n\n,,,\n \n"),
		"trailing separators":   swap("\n", ",,\n"),
		"title":                 "Parts, by kind\nExported:,2024-01-05,,\nRows:,4\n\n" + clean,
		"comments":              strings.Repeat("# a remark\n", 9) + "# " + clean,
		"groups and units":      "Shape,,Look,\n" + swap("kind\n", "kind\ncm,g,,\n"),
		"dashes for units":      swap("kind\n", "kind\n-,-,,\n"),
		"footer":                clean + "Total,0.875,,\nSource: our own\n",
		"words below a fence":   "```csv\n" + clean + "```\nWell, that is all.\n",
		"code fence":            "```csv\n" + clean + "```\n",
		"names restyled":        swap("size", "SIZE ", "kind", " Kind"),
		"accents apart":         strings.Replace(clean, "é", "e\u0301", 1),
		"pandas index":          indexed(",", "3", "0", "17", "2"),
		"pandas index, again":   indexed("Unnamed: 0,", "0", "1", "2", "3"),
		"R row names":           indexed("", `"1"`, `"2"`, `"3"`, `"4"`),
		"ARFF": "% Parts\n@RELATION parts\n@attribute size REAL\n@attribute 'weight' numeric\n@attribute colour {red, blue, green}\n@attribute kind {b,'né'}\n@data\n" +
			"1.5, 1200, red, 'né' % first\n{0 2.25, 1 30, 2 blue}\n\n-3,4500.5,\"red\",b, {2}\n0.125,7,green,né\n",
	}
}

func TestAFileSavedAnotherWayReadsTheSame(t *testing.T) {
	want := read(t, clean, data.Label("kind"))
	same(t, "matrix", rowsOf(want), [][]float64{{1.5, 1200, 0, 0, 1}, {2.25, 30, 1, 0, 0}, {-3, 4500.5, 0, 0, 1}, {0.125, 7, 0, 1, 0}})
	same(t, "features", want.Features(), []string{"size", "weight", "colour=blue", "colour=green", "colour=red"})
	for name, text := range savedAgain() {
		t.Run(name, func(t *testing.T) {
			got := read(t, text, data.Label("kind"))
			same(t, "matrix", rowsOf(got), rowsOf(want))
			same(t, "labels", labelsOf(got), []string{"né", "b", "b", "né"})
			same(t, "keys", got.Keys(), want.Keys())
			same(t, "rows without the label's name as a hint", read(t, text).Len(), 4)
		})
	}
}

func TestTheHeaderIsFound(t *testing.T) {
	for _, c := range []struct {
		text, header string
		rows         int
	}{
		{"1,2,a\n3,5,b\n", "c1 c2 c3", 2},
		{"0,1,2\n1,2,3\n2,3,4\n", "c1 c2 c3", 3},
		{"My data\n1,2,a\n3,5,b\n4,4,b\n", "c1 c2 c3", 3},
		{"?,?,a\n3,5,b\n1,1,a\n", "c1 c2 c3", 3},
		{"x,s,a\nx,t,b\ny,s,a\n", "c1 c2 c3", 3},
		{"cap,stem,kind\nx,t,b\ny,t,a\n", "cap stem kind", 2},
		{",cap,kind\n0,t,b\n1,t,a\n", "c1 cap kind", 2},
		{",0,1,y\n0,0.5,0.25,a\n1,0.7,0.1,b\n", "c1 0 1 y", 2},
		{"name,400,410,420,430,440,450\np,1,5,2,8,3,3\nq,2,2,7,1,9,4\n", "name 400 410 420 430 440 450", 2},
		{"a,a,a_2,\n1,2,3,4\n", "a a_3 a_2 c4", 1},
		{"x,y,z\n-,none,a\n1,2,a\n3,4,b\n", "x y z", 3},
		{"the value\n1.5\n2.5\n", "the value", 2},
		{"x,y\n1,\n2,\n", "x y", 2},
		{"# x y\n1.5 2\n3 4\n", "x y", 2},
		{"# made in 2024 by a script\n1.5 2\n3 4\n", "c1 c2", 2},
		{"# one, two\nx,y\n1.5,2\n3,4\n", "x y", 2},
		{"1,2024-01-05 12:30\n2,2024-01-06 12:45\n", "c1 c2", 2},
		{"#,x\n1,2.5\n2,4\n", "# x", 2},
	} {
		header, rows, err := data.Cells(write(t, c.text))
		if err != nil || strings.Join(header, " ") != c.header || len(rows) != c.rows {
			t.Errorf("%q: header %q, %d rows, error %v", c.text, header, len(rows), err)
		}
	}
	same(t, "numbers as names", read(t, "3,7,y\n1,2,0\n2,1,1\n", data.Label("y")).Columns(), []string{"3", "7"})
	same(t, "a positional label", read(t, "0,1,2\n5,3,1\n", data.Label("c3")).Len(), 2)
	same(t, "options", read(t, "junk\n7~8\n1~2\n", data.SkipLines(1), data.Separator('~'), data.Header(true)).Columns(), []string{"7", "8"})
	same(t, "no header", read(t, "p,q\nr,s\n", data.Header(false), data.ColumnNames("a", "b")).Record(0), []string{"p", "q"})
}

func TestRecordsAreAsInTheFile(t *testing.T) {
	table := read(t, "x,note\n1.50,\"say \"\"hi\"\",\r\nthen go\"\n2,a 5\" disk\n3, \"padded\" \n4,\"half\" quoted\n")
	for i, want := range [][]string{{"1.50", "say \"hi\",\r\nthen go"}, {"2", `a 5" disk`}, {"3", "padded"}, {"4", `"half" quoted`}} {
		same(t, "record", table.Record(i), want)
	}
}

func TestCellsGivesNoColumnAMeaning(t *testing.T) {
	header, rows, err := data.Cells(write(t, "row;key;label;x;when\n7;12e45;;1,234;01/02/2024\n9;k9;spam;oops;\n11;k3;;2,345;\n"))
	if err != nil {
		t.Fatal(err)
	}
	same(t, "header", header, []string{"row", "key", "label", "x", "when"})
	same(t, "rows", rows[:2], [][]string{{"7", "12e45", "", "1,234", "01/02/2024"}, {"9", "k9", "spam", "oops", ""}})
}

func TestAmbiguityIsRefusedAndAnOptionSettlesIt(t *testing.T) {
	legacy, _ := charmap.Windows1252.NewEncoder().String(clean)
	refused(t, data.File(write(t, legacy)), "line 2", `column "kind"`, "not UTF-8", "data.Encoding")
	same(t, "classes", read(t, legacy, data.Encoding(charmap.Windows1252), data.Label("kind")).Classes(), []string{"b", "né"})

	const marks = "a;b\n12;1\n1,234;2\n"
	refused(t, data.File(write(t, marks)), "line 3 (row 1)", "1,234", "data.Decimal")
	same(t, "comma", read(t, marks, data.Decimal(',')).Matrix().At(1, 0), 1.234)
	same(t, "point", read(t, marks, data.Decimal('.')).Matrix().At(1, 0), 1234)
	same(t, "settled far down", read(t, marks+strings.Repeat("1;2\n", 500)+"3;0,5\n").Matrix().At(1, 0), 1.234)

	const dates = "x,when\n1,02/01/1970\n5,03/01/1970\n"
	refused(t, data.File(write(t, dates)), "02/01/1970", "data.DayFirst")
	same(t, "day first", read(t, dates, data.DayFirst(true)).Matrix().At(0, 1), 1)
	same(t, "month first", read(t, dates, data.DayFirst(false)).Matrix().At(0, 1), 31)
	same(t, "settled by a later date", read(t, dates+"2,25/01/1970\n").Matrix().At(0, 1), 1)
}

func faultyFiles() map[string][]string {
	numbers := "x,y\n" + lines(30, func(i int) string { return fmt.Sprintf("%d.5,%d", i, i%3) })
	const arff = "@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n"
	return map[string][]string{
		"":                          {"no rows"},
		"x\n1.5\nlow\n2\nhigh\n3\n": {"line 3", `"low" is not`},
		"a,b,c,d,e,f\n" + strings.Repeat("1,2\n", 9): {"line 2", "2 cells", "6 columns"},
		"x,y\n":                          {"no rows"},
		numbers + "oops,1\n":             {`line 32 (row 30), column "x"`, `data.Gaps("oops")`},
		numbers + "1,inf\n":              {`column "y"`, `"inf" is not a finite number`},
		numbers + numbers:                {"line 32", "header comes again"},
		numbers + "1\n2,1\n":             {"line 32", "one cell", "2 columns"},
		numbers + "1,2,3\n":              {"line 32", "3 cells", "quotes"},
		numbers + "1,\"2\n3,\"a\"\n":     {"line 32", "quotation mark"},
		"x,\"y\n1,2\n":                   {"line 1", "quotation mark"},
		"name\nal\nbo\ncy\ndi\ned\n":     {"no column is left", "IDs or names"},
		gzipped(numbers)[:60]:            {"gzip", "cut short"},
		"x\x00,\x00y\x00\n\x00":          {"UTF-16"},
		`[[1, 2]]`:                       {"JSON"},
		"<!DOCTYPE html>":                {"web page"},
		"\xd0\xcf\x11\xe0":               {"old or password-protected"},
		"PK\x03\x04xl/worksheets/":       {"al/data/xlsx", "xlsx.File"},
		"PAR1\x15\x04":                   {"al/data/parquet", "parquet.File"},
		arff + "1,x\n2\n":                {"line 6", "1 values for 2 attributes"},
		arff + "1,'x\n":                  {"line 5", "never closed"},
		arff + "{5 x}\n":                 {"line 5", "from 0 to 1"},
		"@relation r\n":                  {"no @data"},
		"1 1:2\n0 3:1 2:1\n":             {"line 2", "rising order"},
		"1 1:2\n0 1:x\n":                 {"line 2", `"x" is not a finite number`},
		"1,2 1:2\n":                      {"exactly one label"},
		"1 1:2\n0 999999999:1\n":         {"line 2", "limit of 20000"},
		strings.Repeat("1,", 20000):      {"20001 columns", "limit of 20000"},
		npy("<f8", "(2, 2)", "short"):    {"cut short"},
		npy("|O", "(2,)", ""):            {"plain numbers"},
		npy("<f4", "(2, 2, 2)", ""):      {"one or two dimensions"},
		npy("<f4", "(99999999,)", ""):    {"limit of 50000000"},
		npy("<f4", "(999999, 9999)", ""): {"limit of 1000000000 cells"},
	}
}

func TestAFaultyFileIsRefusedWithItsPlaceAndCause(t *testing.T) {
	for text, phrases := range faultyFiles() {
		t.Run(phrases[len(phrases)-1], func(t *testing.T) { refused(t, data.File(write(t, text)), append(phrases, "table.csv")...) })
	}
	refused(t, data.File(t.TempDir()), "folder")
	refused(t, data.File(write(t, clean), data.Separator('é')), "cannot separate")
	refused(t, data.With(nil), "no table")
	if _, err := data.File("no such file.csv").Load(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	var place *data.Error
	if _, err := data.File(write(t, "x,y\r\n1,2\r\n\r\n3,4\r\n5,six\r\n")).Load(); !errors.As(err, &place) || place.Line != 5 || place.Row != 2 || place.Column != "y" {
		t.Errorf("the place is %+v", place)
	}
}

func TestAnEndlessGzipFileIsRefused(t *testing.T) {
	refused(t, data.File(write(t, strings.Repeat(gzipped(strings.Repeat("1,2\n", 1<<20)), 70))), "expands")
}

func TestLIBSVM(t *testing.T) {
	const text = "# two classes\n+1 1:0.5 3:2 # a remark\n-1\n-1 qid:4 2:1e1\n"
	table := read(t, text, data.Label("c1"))
	same(t, "matrix", rowsOf(table), [][]float64{{0.5, 0, 2}, {0, 0, 0}, {0, 10, 0}})
	same(t, "labels", labelsOf(table), []string{"1", "-1", "-1"})
	same(t, "the label is no feature even when it is not named", read(t, text).Columns(), []string{"c2", "c3", "c4"})
	same(t, "old line ends", rowsOf(read(t, strings.ReplaceAll(text, "\n", "\r"))), rowsOf(table))
	same(t, "indices from 0", rowsOf(read(t, "1 0:7 1:8\n")), [][]float64{{7, 8}})
	same(t, "a narrower file", rowsOf(match(t, table, "1 1:9\n")), [][]float64{{9, 0, 0}})
}

// npy returns a file in NumPy's format, version 1.
func npy(kind, shape, content string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", kind, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + content
}

// NumPy wrote the samples, from the array [[1, -2, 3], [4, 5, 100]] or its absolute values.
func TestNumPy(t *testing.T) {
	for _, name := range []string{"f2", "f4", "f8-fortran", "i2-big-endian", "i8-version2", "u1"} {
		want := [][]float64{{1, -2, 3}, {4, 5, 100}}
		if name == "u1" {
			want[0][1] = 2
		}
		same(t, name, rowsOf(load(t, data.File("testdata/"+name+".npy"))), want)
	}
}
