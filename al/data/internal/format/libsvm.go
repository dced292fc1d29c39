package format

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// libsvmStart matches comments and rows without features, and then a label with index:value pairs.
var libsvmStart = regexp.MustCompile(`^(\s*(#[^\r\n]*|[-+\d.]+[ \t]*)[\r\n])*\s*([-+]?[\d.]+([eE][-+]?\d+)?|\d+(,\d+)+)([ \t]+qid:\d+)?([ \t]+\d+:[-+\d.eE]+)+[ \t]*([#\r\n]|$|[ \t]\d+:?$)`)

func isLIBSVM(head []byte) bool { return libsvmStart.Match(head) }

// convertLIBSVM writes the label and then the features, with the zeros filled in.
func convertLIBSVM(dst io.Writer, src io.Reader, o Options) (Plan, error) {
	text, err := io.ReadAll(src)
	if err != nil {
		return Plan{}, err
	}
	rows, highest, used := 0, 0, make([]bool, sheet.MaxColumns)
	err = eachLine(bytes.NewReader(text), func(line []byte, _ int) error {
		label, err := libsvmRow(line, func(index int, _ []byte) { highest, used[min(index, len(used)-1)] = max(highest, index), true })
		if label != nil {
			rows++
		}
		return cmp.Or(err, sheet.CheckSize(1, highest+1))
	})
	if err != nil {
		return Plan{}, err
	}
	origin, lowest := sheet.FromOne, 1
	if used[0] {
		origin, lowest = sheet.FromZero, 0
	}
	reduce := WorthReducing(rows, highest+1, o.FileSize)
	var omitted []sheet.Constant
	names, place := []string{sheet.DefaultName(0)}, make([]int, highest+1)
	for index := lowest; index <= highest; index++ {
		name := sheet.DefaultName(index - lowest + 1)
		if reduce && !used[index] {
			omitted = append(omitted, sheet.Constant{Name: name, Text: "0"})
		} else {
			place[index], names = len(names)-1, append(names, name)
		}
	}
	if err := sheet.ForCells.Check(rows, len(names), o.FileSize); err != nil {
		return Plan{}, err
	}
	plan := Plan{Options: Written, Note: "The file is in LIBSVM format, with the label first."}
	plan.Options.Header = sheet.Absent
	plan.Declared = append([]sheet.Declared{sheet.Target}, slices.Repeat([]sheet.Declared{sheet.Numeric}, len(names)-1)...)
	plan.Finish = func(s *sheet.Sheet) (*sheet.Sheet, error) {
		s = s.Renamed(names)
		s.Omitted, s.Series, s.Origin = omitted, []string{"c"}, origin
		for j := range s.Columns {
			s.Columns[j].Indexed = j > 0
		}
		s.Notes = append(s.Notes, NoteOmitted(len(omitted))...)
		return s, nil
	}
	return plan, writeLIBSVM(dst, text, place, len(names)-1)
}

// writeLIBSVM writes a line for each line of text, with the value of each index at its place after the label.
func writeLIBSVM(dst io.Writer, text []byte, place []int, width int) error {
	out, values := bufio.NewWriterSize(dst, bufferSize), make([][]byte, width)
	err := eachLine(bytes.NewReader(text), func(line []byte, _ int) error {
		record := out.AvailableBuffer()
		if label, _ := libsvmRow(line, func(index int, value []byte) { values[place[index]] = value }); label != nil {
			record = append(record, label...)
			for _, value := range values {
				if record = append(append(record, ','), value...); value == nil {
					record = append(record, '0')
				}
			}
			clear(values)
		}
		_, err := out.Write(append(record, '\n'))
		return err
	})
	return cmp.Or(err, out.Flush())
}

// libsvmRow visits the features of a line and returns its label, or nil if it is no row.
func libsvmRow(line []byte, visit func(index int, value []byte)) (label []byte, err error) {
	line, _, _ = bytes.Cut(line, []byte("#"))
	previous, stray := -1, bytes.IndexByte(line, ',') >= 0 || bytes.IndexByte(line, '"') >= 0
	for field := range bytes.FieldsSeq(line) {
		name, value, paired := bytes.Cut(field, []byte(":"))
		index, err := strconv.ParseUint(string(name), 10, 31)
		switch {
		case stray && bytes.ContainsAny(field, `,"`) || label == nil && paired:
			return nil, fmt.Errorf("%.40q is not one label or one index:value pair; each row needs exactly one label, first", field)
		case label == nil:
			label = field
		case string(name) == "qid":
		case err != nil || len(value) == 0:
			return nil, fmt.Errorf("%.40q is not an index:value pair such as 3:0.5; correct or remove it", field)
		case int(index) <= previous:
			return nil, fmt.Errorf("index %d follows index %d; LIBSVM needs them in rising order", index, previous)
		default:
			previous = int(index)
			visit(previous, value)
		}
	}
	return label, nil
}
