package xlsx

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/querist-al/querist/al/internal/output"
)

func init() { output.Workbook = writeForm }

// The worksheets of a form. The list is hidden, so the form is the one that is read back.
const formSheet, listSheet = "Sheet1", "Classes"

// writeForm writes rows to label, with a drop-down of the classes in the first column.
// No cell is a formula.
func writeForm(w io.Writer, form output.Form, lines [][]string) error {
	book := excelize.NewFile()
	defer book.Close()
	var errs []error
	for i, line := range append([][]string{form.Header}, lines...) {
		values := make([]any, len(line))
		for j, text := range line {
			values[j] = valueOf(text)
		}
		errs = append(errs, book.SetSheetRow(formSheet, fmt.Sprint("A", i+1), &values))
	}
	errs = append(errs, layOut(book, form, lines))
	if len(form.Classes) > 0 && len(lines) > 0 {
		errs = append(errs, addDropDown(book, form, len(lines)))
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("the rows do not fit in a workbook (%w); end the name in .csv", err)
	}
	return book.Write(w)
}

// valueOf returns a cell as a number if Excel keeps all its digits, and otherwise as a
// sheet in CSV has it, so that both read back alike.
func valueOf(text string) any {
	if v, err := strconv.ParseFloat(text, 64); err == nil && v-v == 0 && strconv.FormatFloat(v, 'g', 11, 64) == text {
		return v
	}
	return output.Text(text)
}

// layOut wraps long text, and keeps the header and the answers in view.
func layOut(book *excelize.File, form output.Form, lines [][]string) error {
	const narrowest, widest, textFormat = 12, 70, 49
	alignment := &excelize.Alignment{Vertical: "top", WrapText: true}
	answers := excelize.Style{Alignment: alignment, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFF8DC"}}}
	if len(form.Classes) > 0 {
		answers.NumFmt = textFormat // or a class such as 1.10 or 3-4 would become a number or a date
	}
	wrapped, wrappedErr := book.NewStyle(&excelize.Style{Alignment: alignment})
	marked, markedErr := book.NewStyle(&answers)
	errs := []error{wrappedErr, markedErr, book.SetPanes(formSheet, &excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"})}
	for j, name := range form.Header {
		texts, style := []string{name}, wrapped
		for _, line := range lines {
			texts = append(texts, line[j])
		}
		if j == 0 {
			texts, style = append(texts, form.Classes...), marked
		}
		width := narrowest
		for _, text := range texts {
			width = max(width, min(widest, utf8.RuneCountInString(text)+3))
		}
		column, err := excelize.ColumnNumberToName(j + 1)
		errs = append(errs, err, book.SetColWidth(formSheet, column, column, float64(width)),
			book.SetCellStyle(formSheet, column+"1", fmt.Sprint(column, len(lines)+1), style))
	}
	return errors.Join(errs...)
}

func addDropDown(book *excelize.File, form output.Form, rows int) error {
	list := excelize.NewDataValidation(true)
	list.Sqref = fmt.Sprint("A2:A", rows+1)
	list.SetSqrefDropList(fmt.Sprint(listSheet, "!$A$1:$A$", len(form.Classes)))
	if form.Fixed {
		list.SetError(excelize.DataValidationErrorStyleStop, "Not a class", "Choose a class from the list, or leave the cell blank.")
	} else {
		list.SetError(excelize.DataValidationErrorStyleWarning, "A new class", "This is not in the list. Keep it as a new class?")
	}
	names := make([]string, len(form.Classes))
	for k, class := range form.Classes {
		names[k] = output.Text(class)
	}
	_, err := book.NewSheet(listSheet)
	return errors.Join(err, book.SetSheetCol(listSheet, "A1", &names), book.SetSheetVisible(listSheet, false), book.AddDataValidation(formSheet, list))
}
