package xlsx

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/querist-al/querist/al/data/internal/format"
)

// workbook gives cells the texts that excelize does, on which row keys rest. It
// takes short cuts for the usual ones, and asks excelize about the rest.
type workbook struct {
	*excelize.File
	isDate  []bool // by style
	shared  []sharedString
	scratch []byte
}

// sharedString is XML until it is first used.
type sharedString struct {
	text    []byte
	decoded bool
}

func open(file *io.SectionReader) (*workbook, error) {
	limit := format.MaxExpanded(file.Size())
	// Equal limits keep excelize from unpacking the user's data into temporary files.
	book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, err
	}
	const sharedPart = "xl/sharedStrings.xml"
	b := &workbook{File: book}
	for items := (tags{text: b.partText(sharedPart)}); items.next(); {
		if items.opens("si") {
			b.shared = append(b.shared, sharedString{text: items.content()})
		}
	}
	b.Pkg.Delete(sharedPart) // or excelize would parse it too
	return b, b.showValues()
}

const isoDate = "yyyy-mm-dd hh:mm:ss"

// literals matches the parts of a number format that are not its codes.
var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// showValues replaces the workbook's number formats, in memory, so that dates
// come out in ISO form and other numbers are not rounded for display.
func (b *workbook) showValues() error {
	if b.Styles.CellXfs == nil { // styles are optional, but excelize cannot add the first
		return nil
	}
	iso, err := b.NewStyle(&excelize.Style{CustomNumFmt: new(isoDate)})
	if err != nil {
		return err
	}
	formats := b.Styles.CellXfs.Xf
	dateFormat, noFormat := formats[iso].NumFmtID, new(-1)
	for k := range formats {
		style, err := b.GetStyle(k)
		if err != nil {
			return err
		}
		id := style.NumFmt // ECMA-376 part 1, 18.8.30, lists the built-in ones
		isDate := 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
		if style.CustomNumFmt != nil {
			isDate = strings.ContainsAny(literals.ReplaceAllString(*style.CustomNumFmt, ""), "dDyY")
		}
		if formats[k].NumFmtID = noFormat; isDate {
			formats[k].NumFmtID = dateFormat
		}
		b.isDate = append(b.isDate, isDate && k > 0) // excelize never applies the first style
	}
	return nil
}

// rawCell is the attributes of a cell, and the XML in its elements v and is.
type rawCell struct{ kind, style, value, item []byte }

// value returns the text of a cell, which is valid until the next is read.
func (w *worksheet) value(c rawCell) []byte {
	switch kind := string(c.kind); {
	case len(c.value)+len(c.item) == 0:
		return nil
	case kind == "" || kind == "n":
		if text, ok := w.number(c); ok {
			return text
		}
	case kind == "s":
		k, _ := strconv.Atoi(string(bytes.TrimSpace(c.value)))
		if k < 0 || k >= len(w.shared) {
			return nil
		}
		if s := &w.shared[k]; !s.decoded {
			s.text, s.decoded = w.value(rawCell{kind: []byte("inlineStr"), item: s.text}), true
		}
		return w.shared[k].text
	case kind == "inlineStr":
		if item := (tags{text: c.item}); item.next() && item.opens("t") {
			if text := item.content(); isVerbatim(text) && !item.next() {
				return text
			}
		}
	case kind == "b" && string(c.value) == "0":
		return []byte("FALSE")
	case kind == "b" && string(c.value) == "1":
		return []byte("TRUE")
	case (kind == "str" || kind == "e" && bytes.HasPrefix(c.value, []byte{'#'})) && isVerbatim(c.value):
		return c.value
	}
	return w.ask(c)
}

// isVerbatim reports whether some XML is its own text.
func isVerbatim(text []byte) bool {
	return !bytes.ContainsAny(text, "<&\r") && !bytes.Contains(text, []byte("_x")) && utf8.Valid(text)
}

// number returns the text of a number to Excel's 15 digits, or of the date that it stands for.
func (b *workbook) number(c rawCell) (text []byte, ok bool) {
	style := 0
	if c.style != nil {
		style, _ = strconv.Atoi(string(c.style))
	}
	isDate := uint(style) < uint(len(b.isDate)) && b.isDate[style]
	if text = c.value; !isShortest(text) {
		v, err := strconv.ParseFloat(string(text), 64)
		if err != nil || !(-1e15 < v && v < 1e15) || bytes.IndexByte(text, '_') >= 0 {
			return nil, false
		}
		if b.scratch = strconv.AppendFloat(b.scratch[:0], v, 'f', -1, 64); len(b.scratch) > 15+bytes.Count(b.scratch, []byte{'.'}) && bytes.ContainsAny(text, ".Ee") {
			b.scratch = strconv.AppendFloat(b.scratch[:0], v, 'G', 15, 64)
		}
		text = b.scratch
	}
	if !isDate {
		return text, true
	}
	const first, end = 62, 2_900_000 // Excel's calendar is odd before March 1900, and ends with 9999
	days, _ := strconv.ParseFloat(string(text), 64)
	date, err := excelize.ExcelDateToTime(days, b.WorkBook.WorkbookPr != nil && b.WorkBook.WorkbookPr.Date1904)
	b.scratch = date.AppendFormat(b.scratch[:0], time.DateTime)
	return b.scratch, err == nil && first <= days && days < end
}

// isShortest reports whether text is a number of at most 15 characters, with none to spare.
func isShortest(text []byte) bool {
	digits, point := bytes.TrimPrefix(text, []byte{'-'}), -1
	for i, c := range digits {
		if c == '.' && point < 0 {
			point = i
		} else if c-'0' > 9 {
			return false
		}
	}
	n := len(digits)
	return n > 0 && len(text) <= 15 && point != 0 && (digits[0] != '0' || n == 1 || point == 1) && (point < 0 || digits[n-1] > '0')
}

// ask has excelize read a worksheet that holds this one cell.
func (w *worksheet) ask(c rawCell) []byte {
	var declaration []byte // which names the encoding
	if end := bytes.Index(w.text[:min(len(w.text), 200)], []byte("?>")); end >= 0 {
		declaration = w.text[:end+2]
	}
	var item string
	if c.item != nil {
		item = "<is>" + string(c.item) + "</is>"
	}
	w.Pkg.Store(w.part, fmt.Appendf(nil, `%s<sheetData><row><c t="%s" s="%s"><v>%s</v>%s</c></row></sheetData>`, declaration, c.kind, cmp.Or(string(c.style), "0"), c.value, item))
	rows, err := w.Rows(w.title)
	if err != nil || !rows.Next() {
		return nil
	}
	cells, _ := rows.Columns() // it reads a faulty cell as blank
	return []byte(strings.Join(cells, ""))
}
