package xlsx_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
)

// fillIn is a LibreOffice macro. It enters each class of the first row's drop-down in a
// row of its own, as typing would, and saves the workbook.
const fillIn = `<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">
Sub FillIn(path)
	On Error GoTo Finish
	Dim options(0) As New com.sun.star.beans.PropertyValue
	options(0).Name = "Hidden" : options(0).Value = True
	book = StarDesktop.loadComponentFromURL(ConvertToURL(path), "_blank", 0, options())
	form = book.Sheets(0)
	list = book.Sheets.getCellRangesByName(form.getCellByPosition(0, 1).Validation.Formula1)(0)
	For i = 0 To list.Rows.Count - 1
		form.getCellByPosition(0, i + 1).FormulaLocal = list.getCellByPosition(0, i).String
	Next
	book.store()
	book.close(True)
Finish:
End Sub
</script:module>`

func TestAWorkbookIsFilledInByLibreOffice(t *testing.T) {
	office, folder := testenv.Program(t, "soffice"), t.TempDir()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	classes, sheet := []string{"1.10", "071", "3-4", "=A1", "größer, \"so\""}, filepath.Join(folder, "sheet.xlsx")
	table := data.Records([]string{"size", "code", "note"}, [][]string{
		{"1.5", "007", "=1+1"}, {"2.50", "008", "two\nlines"}, {"-3", "007", "@x"}, {"1e-3", "008", ""}, {"0.12345678901234567", "007", "@x"}, {"6", "008", "@x"},
	})
	job := al.NewCampaign(filepath.Join(folder, "labels"), table, al.Classes(classes...))
	batch, err := job.ExportBatch(sheet, 6)
	must(nil, err)
	again, err := job.ExportBatch(sheet, 6)
	if must(nil, err); !slices.Equal(again.Rows, batch.Rows) {
		t.Errorf("written again, it has rows %v, want %v", again.Rows, batch.Rows)
	}

	run := func(args ...string) {
		must(exec.CommandContext(t.Context(), office, append([]string{"-env:UserInstallation=file://" + folder + "/profile", "--headless"}, args...)...).Output())
	}
	run("--terminate_after_init") // which makes a profile with an empty module
	must(nil, os.WriteFile(filepath.Join(folder, "profile/user/basic/Standard/Module1.xba"), []byte(fillIn), 0o600))
	run(`macro:///Standard.Module1.FillIn("` + sheet + `")`)

	must(job.ImportBatch(sheet))
	want := map[int]string{}
	for i, class := range classes {
		want[batch.Rows[i]] = class
	}
	if got, err := job.Labels(); err != nil || !maps.Equal(got, want) {
		t.Errorf("labels %v and error %v, want %v", got, err, want)
	}
	book, err := excelize.OpenFile(sheet)
	must(nil, err)
	defer book.Close()
	for i := range 6 {
		cell, _ := excelize.CoordinatesToCellName(6, i+2)
		if formula, err := book.GetCellFormula(book.GetSheetName(0), cell); err != nil || formula != "" {
			t.Errorf("%s has the formula %q, %v", cell, formula, err)
		}
	}
	must(job.ExportBatch(sheet, 1)) // nothing in it counts as someone's correction
}
