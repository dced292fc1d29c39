package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// area is a range of cells, counted from 0 and with both ends included.
type area struct{ left, top, right, bottom int }

// marks is what a worksheet says of its cells besides their values.
type marks struct {
	merged  []area
	unsaved []area // formulas that have no value
}

// worksheet is a worksheet that is being read.
type worksheet struct {
	*workbook
	title, part string
	tags

	marks
	formulas int
	zeros    []area // formulas that have the value 0
}

// eachCell calls visit with each cell of a worksheet that holds anything, in order, until it
// fails. It must not keep the text.
func (b *workbook) eachCell(name string, visit func(line, column int, text []byte) error) (marks, error) {
	w := &worksheet{workbook: b, title: name, part: b.partOf(name)}
	w.text = b.partText(w.part)
	defer b.Pkg.Store(w.part, w.text)
	line, column, free, inRows := -1, -1, 0, false // a cell that is out of order goes to the next free column
	for w.next() {
		switch {
		case w.opens("c") && inRows:
			at, valid := position(w.reference, area{left: column + 1})
			if column, at.top = at.left, max(line, 0); !valid || max(column, free) >= excelize.MaxColumns {
				return w.marks, damaged(fmt.Errorf("row %d has a cell outside the worksheet", line+1))
			}
			if text := w.cell(at); len(text) > 0 {
				free = max(free, column) + 1
				if err := visit(at.top, free-1, text); err != nil {
					return w.marks, err
				}
			}
		case w.opens("row") && inRows:
			number, _ := strconv.Atoi(string(w.reference))
			if number = cmp.Or(number, line+2); number > excelize.TotalRows {
				return w.marks, damaged(excelize.ErrMaxRows)
			} else if number > line+1 {
				line, column, free = number-1, -1, 0
			}
		case w.opens("mergeCell"):
			first, last, _ := bytes.Cut(w.reference, []byte(":"))
			a, _ := position(first, area{})
			end, _ := position(last, a)
			w.merged = append(w.merged, area{a.left, a.top, end.left, end.top})
		case string(w.name) == "sheetData":
			inRows = !w.closing && !w.empty
		}
	}
	if inRows {
		return w.marks, damaged(errors.New("a worksheet is cut short"))
	}
	// XlsxWriter, which pandas and polars use, saves 0 for each formula and asks for a calculation.
	if calc := b.WorkBook.CalcPr; calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad && len(w.zeros) == w.formulas {
		w.unsaved = w.zeros
	}
	return w.marks, nil
}

// position returns the top left of a reference such as B2, or otherwise if it is empty or not valid.
func position(reference []byte, otherwise area) (a area, valid bool) {
	for _, c := range reference {
		switch letter := c | 0x20; {
		case a.left > excelize.MaxColumns || a.top > excelize.TotalRows:
			return otherwise, false
		case '0' <= c && c <= '9':
			a.top = 10*a.top + int(c-'0')
		case 'a' <= letter && letter <= 'z' && a.top == 0:
			a.left = 26*a.left + int(letter-'a') + 1
		case c != '$':
			return otherwise, false
		}
	}
	if a.left == 0 || a.top == 0 {
		return otherwise, len(reference) == 0
	}
	return area{left: a.left - 1, top: a.top - 1}, true
}

// cell reads the cell that the tag opens, and returns its text.
func (w *worksheet) cell(at area) []byte {
	c, formula := rawCell{kind: w.kind, style: w.style}, false
	for open := !w.empty; open && w.next() && !w.closing; {
		name := w.name
		switch content := w.content(); string(name) {
		case "v":
			c.value = content
		case "is":
			c.item = content
		case "f":
			formula = true
		}
	}
	if formula {
		isText := string(c.kind) == "str" || string(c.kind) == "inlineStr" // only text may be empty
		if w.formulas++; len(c.value)+len(c.item) == 0 && (!isText || c.value == nil && c.item == nil) {
			w.unsaved = append(w.unsaved, at)
		} else if string(c.value) == "0" {
			w.zeros = append(w.zeros, at)
		}
	}
	return w.value(c)
}

func (b *workbook) partText(part string) []byte {
	content, _ := b.Pkg.Load(part)
	text, _ := content.([]byte)
	return text
}

// partOf returns the part of the workbook that holds a worksheet.
func (b *workbook) partOf(name string) string {
	main := b.linked("", func(_, kind string) bool { return strings.HasSuffix(kind, "/officeDocument") })
	for _, s := range b.WorkBook.Sheets.Sheet {
		if s.Name == name {
			return b.linked(main, func(id, _ string) bool { return id == s.ID })
		}
	}
	return ""
}

// linked returns the first part that another has a chosen relationship to, or "".
func (b *workbook) linked(from string, chosen func(id, kind string) bool) string {
	var links struct {
		Relationship []struct {
			ID           string `xml:"Id,attr"`
			Type, Target string `xml:",attr"`
		}
	}
	folder, file := path.Split(from)
	decoder := xml.NewDecoder(bytes.NewReader(b.partText(folder + "_rels/" + file + ".rels")))
	decoder.CharsetReader = b.CharsetReader
	_ = decoder.Decode(&links) // excelize has read them
	for _, link := range links.Relationship {
		if target := strings.ReplaceAll(link.Target, `\`, "/"); chosen(link.ID, link.Type) {
			if path.IsAbs(target) {
				folder = ""
			}
			return path.Join("/", folder, target)[1:]
		}
	}
	return ""
}

func unsavedError(a area) error {
	name, _ := excelize.CoordinatesToCellName(a.left+1, a.top+1) // it came from one
	return fmt.Errorf("cell %s has a formula with no saved value, because the program that wrote the workbook does not calculate; "+
		"open it in Excel, or in LibreOffice and press Ctrl+Shift+F9, and save it", name)
}
