package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// area is a range of cells, counted from 0 and with both ends included.
type area struct{ left, top, right, bottom int }

// marks is what a worksheet says of its cells besides their values. excelize
// tells it only after building the whole grid, which one stray cell makes huge.
type marks struct {
	merged  []area
	unsaved []area // formulas that have no value
}

// hasMarks spares most worksheets a second pass. An element's name may have a prefix.
func hasMarks(text []byte) bool {
	return slices.ContainsFunc([]string{"mergeCell", "f>", "<f ", ":f "}, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}

func readMarks(book *excelize.File, name string) (m marks, err error) {
	text, err := worksheetXML(book, name)
	if err != nil || !hasMarks(text) {
		return m, err
	}
	var (
		at             = area{top: -1}
		zeros          []area
		formulas       int
		kind, value    string
		formula, saved bool
		inValue        bool
	)
	for decoder := xml.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return m, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch token.Name.Local {
			case "row":
				at = areaOf("A"+attribute(token, "r"), area{top: at.top + 1})
				at.left = -1
			case "c":
				at = areaOf(attribute(token, "r"), area{left: at.left + 1, top: at.top})
				kind, value, formula, saved = attribute(token, "t"), "", false, false
			case "f":
				formula = true
			case "v", "is":
				inValue, saved = true, kind == "str" || kind == "inlineStr" // only text may be empty
			case "mergeCell":
				m.merged = append(m.merged, areaOf(attribute(token, "ref"), area{}))
			}
		case xml.CharData:
			if inValue && formula {
				value, saved = string(token), true
			}
		case xml.EndElement:
			if inValue = false; token.Name.Local != "c" || !formula {
				continue
			}
			if formulas++; !saved {
				m.unsaved = append(m.unsaved, at)
			} else if value == "0" {
				zeros = append(zeros, at)
			}
		}
	}
	// XlsxWriter, which pandas and polars use, saves 0 for each formula and asks for a calculation.
	if calc := book.WorkBook.CalcPr; calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad && len(zeros) == formulas {
		m.unsaved = zeros
	}
	return m, nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// areaOf returns the area of a reference such as B2 or B2:C5, or otherwise if it is none.
func areaOf(reference string, otherwise area) area {
	first, last, _ := strings.Cut(reference, ":")
	left, top, err := excelize.CellNameToCoordinates(first)
	right, bottom, lastErr := excelize.CellNameToCoordinates(cmp.Or(last, first))
	if err != nil || lastErr != nil {
		return otherwise
	}
	return area{left - 1, top - 1, right - 1, bottom - 1}
}

// worksheetXML returns the part of the workbook that holds a worksheet.
func worksheetXML(book *excelize.File, name string) ([]byte, error) {
	part := func(name string) []byte {
		content, _ := book.Pkg.Load(name)
		text, _ := content.([]byte)
		return text
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	if err := xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, s := range book.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if s.Name == name && s.ID == link.ID {
				if target, absolute := strings.CutPrefix(link.Target, "/"); absolute {
					return part(target), nil
				}
				return part(path.Join("xl", link.Target)), nil
			}
		}
	}
	return nil, nil
}

func unsavedError(a area) error {
	name, _ := excelize.CoordinatesToCellName(a.left+1, a.top+1) // it came from one
	return fmt.Errorf("cell %s has a formula with no saved value, because the program that wrote the workbook does not calculate; "+
		"open it in Excel, or in LibreOffice and press Ctrl+Shift+F9, and save it", name)
}
