package output

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// ClassesColumn ends a sheet in CSV, and lists the classes in its first row.
const ClassesColumn = Prefix + "classes"

// Form is the layout of a sheet for a person, who answers in its first column.
type Form struct {
	Header  []string
	Classes []string
	Fixed   bool // no other class will be taken
}

// Workbook writes a sheet as an Excel workbook. Package xlsx sets it, being too heavy to link into every program.
var Workbook func(w io.Writer, form Form, lines [][]string) error

// Sheet returns the content of a sheet, which is a workbook if path ends in .xlsx and
// otherwise as [CSV] has it. It calls lines once the content is being written.
func Sheet(path string, form Form, lines func() ([][]string, error)) (Content, error) {
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		if Workbook == nil {
			return nil, fmt.Errorf(`%s would be an Excel workbook; add import _ "github.com/querist-al/querist/al/data/xlsx", or end the name in .csv`, path)
		}
		return func(w *bufio.Writer) error {
			cells, err := lines()
			if err != nil {
				return err
			}
			return Workbook(w, form, cells)
		}, nil
	}
	header, list := form.Header, []string(nil)
	if len(form.Classes) > 0 {
		header, list = append(slices.Clip(header), ClassesColumn), []string{strings.Join(form.Classes, " / ")}
	}
	return CSV(path, header, 1, func(_, _ int, write func(cells []string)) error {
		cells, err := lines()
		for _, line := range cells {
			write(append(line, list...))
			clear(list)
		}
		return err
	})
}
