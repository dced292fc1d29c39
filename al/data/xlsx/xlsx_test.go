package xlsx_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/xlsx"
	"github.com/querist-al/querist/al/internal/testenv"
)

func load(t *testing.T, src data.Source) *data.Table {
	t.Helper()
	table, err := src.Load()
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestARealWorkbookEqualsItsExport(t *testing.T) {
	book := load(t, xlsx.File(testenv.Shared(t, "files", "Raisin_Dataset.xlsx"), data.Label("Class")))
	export := load(t, data.File(testenv.Shared(t, "files", "Raisin_Dataset.csv")))
	if book.Len() != 900 || len(book.Columns()) != 7 || !mat.Equal(book.Matrix(), export.Matrix()) || !slices.Equal(book.Keys(), export.Keys()) {
		t.Errorf("the workbook differs from its export:\n%v", book)
	}
	for _, class := range []string{"Besni", "Kecimen"} {
		if n := load(t, data.With(book, data.SelectClasses(class))).Len(); n != 450 {
			t.Errorf("%s has %d rows", class, n)
		}
	}
}

// openpyxl wrote the sample. It has a sheet of notes, a hidden table, a title, and formats that round for display.
func TestValuesAreReadAndNotTheirDisplay(t *testing.T) {
	table := load(t, xlsx.File("testdata/orders.xlsx", data.Label("returned")))
	for i, want := range []string{
		"1234.5678|0.075|2024-02-01|TRUE|yes",
		"0.000012||2024-03-04 15:30:00|FALSE|no",
		"20|0.5|2024-05-06|TRUE|",
	} {
		if got := strings.Join(table.Record(i), "|"); got != want {
			t.Errorf("row %d is %s, want %s", i, got, want)
		}
	}
}

func TestAWorkbooksNumbersShowNoDecimalMark(t *testing.T) {
	if s, err := format.Read("testdata/orders.xlsx", format.Options{}); err != nil {
		t.Fatal(err)
	} else if s.Decimal != 0 {
		t.Errorf("the mark is %q", s.Decimal)
	}
}

func TestSeveralTablesNeedAChoice(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "two.xlsx")
	for _, name := range []string{"Sheet1", "Later"} {
		_, _ = book.NewSheet(name)
		for i, row := range [][]any{{"x", name}, {1.5, "a"}, {2.5, "b"}} {
			_ = book.SetSheetRow(name, fmt.Sprint("A", i+1), &row)
		}
	}
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	for _, choice := range []data.Option{data.Worksheet("later"), data.Label("Later")} {
		if got := load(t, xlsx.File(path, choice)).Header()[1]; got != "Later" {
			t.Errorf("read %s", got)
		}
	}
	refused := func(phrase string, opts ...data.Option) {
		if _, err := xlsx.File(path, opts...).Load(); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error lacks %s: %v", phrase, err)
		}
	}
	refused(`data.Worksheet("Sheet1")`)
	refused(`the worksheets are ["Sheet1" "Later"]`, data.Worksheet("Sooner"))
	whole, _ := os.ReadFile(path)
	_ = os.WriteFile(path, whole[:len(whole)-40], 0o600)
	refused("cannot be opened")
}

func ExampleFile() {
	table, err := xlsx.File("testdata/orders.xlsx", data.Label("returned")).Load()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Features(), table.Classes())
	// Output: [price discount ordered gift=TRUE] [no yes]
}

// The sample has a merged title, ranges down and across, and a formula without a value in its total.
func TestEachCellOfAMergedRangeHasItsValue(t *testing.T) {
	table := load(t, xlsx.File("testdata/merged.xlsx", data.Label("y")))
	for i, want := range []string{"north|1.5|2|a [0 1.5 2] 0", "north|2.5|2.5|b [0 2.5 2.5] 1", "south|0.25|7|a [1 0.25 7] 0", "south|4|8|a [1 4 8] 0"} {
		class, _ := table.Class(i)
		if got := fmt.Sprint(strings.Join(table.Record(i), "|"), " ", table.Matrix().RawRowView(i), class); got != want {
			t.Errorf("row %d is %s, want %s", i, got, want)
		}
	}
	const inJournals = "[4c3bb9258c5da7a1 75d427489d9bcd7b 882c364014d6d437 6b706ab647f307db]"
	if got := fmt.Sprintf("%x", table.Keys()); got != inJournals {
		t.Errorf("the keys are %s", got)
	}
}

func TestAWorkbookReadsTheSameFromItsFirstRows(t *testing.T) {
	const rows = 9000
	for name, change := range map[string]func(book *excelize.File) error{
		"plain":               func(*excelize.File) error { return nil },
		"a late merged range": func(book *excelize.File) error { return book.MergeCell("Sheet1", "A8000", "A8002") },
		"a late column":       func(book *excelize.File) error { return book.SetCellValue("Sheet1", "E8000", 1.5) },
		"a late spelling":     func(book *excelize.File) error { return book.SetCellValue("Sheet1", "A9001", "1.50") },
	} {
		cache, path, book := t.TempDir(), filepath.Join(t.TempDir(), "table.xlsx"), excelize.NewFile()
		t.Setenv("QUERIST_CACHE", cache)
		_ = book.SetSheetRow("Sheet1", "A1", &[]any{"x", "y", "pet", "z"})
		for i := range rows {
			_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{1 + float64(i)/7, 1 + float64(i%977)/13, []string{"cat", "a, dog"}[i%2], 0.5})
		}
		if err := errors.Join(change(book), book.SaveAs(path)); err != nil {
			t.Fatal(err)
		}
		shown := func(table *data.Table) string {
			return fmt.Sprint(table, table.Keys(), table.Record(rows-1), table.Record(7999))
		}
		want, second := shown(load(t, xlsx.File(path))), load(t, xlsx.File(path))
		_ = os.RemoveAll(filepath.Join(cache, "tables")) // a whole conversion makes it again, for its scratch file
		if shown(second) != want {
			t.Errorf("%s: the table differs from the cache", name)
		}
		if made, _ := os.ReadDir(cache); len(made) > 0 != (name == "a late spelling") {
			t.Errorf("%s: showing a row made %v", name, made)
		}
	}
}

func TestAFormulaNeedsASavedValue(t *testing.T) {
	for _, writer := range []string{"openpyxl", "xlsxwriter"} {
		if _, err := xlsx.File("testdata/formulas-" + writer + ".xlsx").Load(); err == nil || !strings.Contains(err.Error(), `column "twice": cell B2 has a formula with no saved value`) {
			t.Errorf("%s: %v", writer, err)
		}
	}
	if got := load(t, xlsx.File("testdata/formulas-calculated.xlsx")).Record(1); fmt.Sprint(got) != "[2.5 5 b]" {
		t.Errorf("once LibreOffice has saved it, the row is %q", got)
	}
}
