package format

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// libsvmStart matches comments and rows without features, and then a label with index:value pairs.
var libsvmStart = regexp.MustCompile(`^(\s*(#[^\r\n]*|[-+\d.]+[ \t]*)[\r\n])*\s*([-+]?[\d.]+([eE][-+]?\d+)?|\d+(,\d+)+)([ \t]+qid:\d+)?([ \t]+\d+:[-+\d.eE]+)+[ \t]*([#\r\n]|$|[ \t]\d+:?$)`)

func isLIBSVM(head []byte) bool { return libsvmStart.Match(head) }

// convertLIBSVM writes the label and then the features, with the zeros filled in.
func convertLIBSVM(dst io.Writer, text string, o Options) (Plan, error) {
	rows, highest, used := 0, 0, make([]bool, sheet.MaxColumns)
	var row libsvmRow
	err := eachLine(text, func(line string, _ int) error {
		err := row.read(line)
		if row.label != "" {
			rows++
		}
		for _, f := range row.features {
			highest, used[min(f.index, len(used)-1)] = max(highest, f.index), true
		}
		return cmp.Or(err, sheet.CheckSize(1, highest+1))
	})
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Options: Written, Note: "The file is in LIBSVM format, with the label first.", Binary: true, Origin: sheet.FromOne}
	plan.Header, plan.Names, plan.Declared = sheet.Absent, []string{sheet.DefaultName(0)}, []sheet.Declared{sheet.Target}
	plan.Pickers = []sheet.Picker{libsvmKey(nil)}
	lowest := 1
	if used[0] {
		plan.Origin, lowest = sheet.FromZero, 0
	}
	reduce, place := WorthReducing(rows, highest+1, o.FileSize), make([]int, highest+1)
	for index := lowest; index <= highest; index++ {
		if name := sheet.DefaultName(index - lowest + 1); reduce && !used[index] {
			plan.Omitted = append(plan.Omitted, sheet.Constant{Name: name, Text: "0"})
		} else {
			place[index], plan.Names, plan.Declared = len(plan.Names), append(plan.Names, name), append(plan.Declared, sheet.Numeric)
			plan.Pickers = append(plan.Pickers, libsvmKey(fmt.Appendf(nil, " %d:", index)))
		}
	}
	if err := sheet.ForCells.Check(rows, len(plan.Names), o.FileSize); err != nil {
		return Plan{}, err
	}
	return plan, writeLIBSVM(dst, text, place, len(plan.Names))
}

// writeLIBSVM writes a line for each line of text, with the value of each index in its place among so many columns.
func writeLIBSVM(dst io.Writer, text string, place []int, width int) error {
	out, zeros := bufio.NewWriterSize(dst, bufferSize), strings.Repeat(",0", width)
	var row libsvmRow
	err := eachLine(text, func(line string, _ int) error {
		record := out.AvailableBuffer()
		if _ = row.read(line); row.label != "" { // the first pass found no error
			filled := 1
			record = append(record, row.label...)
			for _, f := range row.features {
				record = append(append(record, zeros[:2*(place[f.index]-filled)+1]...), f.value...)
				filled = place[f.index] + 1
			}
			record = append(record, zeros[:2*(width-filled)]...)
		}
		_, err := out.Write(append(record, '\n'))
		return err
	})
	return cmp.Or(err, out.Flush())
}

// libsvmKey picks the value that follows it, such as " 3:". The empty one picks the label.
type libsvmKey []byte

func (key libsvmKey) Pick(line []byte) []byte {
	_, rest, found := bytes.Cut(line, key)
	if !found {
		return []byte("0")
	}
	value, _, _ := bytes.Cut(rest, []byte(" "))
	return value
}

// libsvmRow is one line. It has no label if it is no row.
type libsvmRow struct {
	label    string
	features []libsvmFeature
}

type libsvmFeature struct {
	index int
	value string
}

func (r *libsvmRow) read(line string) error {
	line, _, _ = strings.Cut(line, "#")
	if strings.IndexByte(line, '\t') >= 0 {
		line = strings.ReplaceAll(line, "\t", " ")
	}
	r.label, r.features = "", r.features[:0]
	previous, stray := -1, strings.IndexByte(line, ',') >= 0 || strings.IndexByte(line, '"') >= 0
	for field := range strings.SplitSeq(strings.TrimSpace(line), " ") {
		index, digits := 0, 0
		for ; digits < len(field) && field[digits]-'0' <= 9 && index <= math.MaxInt32/10; digits++ {
			index = 10*index + int(field[digits]-'0')
		}
		switch {
		case stray && strings.ContainsAny(field, `,"`) || r.label == "" && strings.Contains(field, ":"):
			return fmt.Errorf("%.40q is not one label or one index:value pair; each row needs exactly one label, first", field)
		case r.label == "":
			r.label = field
		case digits == 0 && (field == "" || strings.HasPrefix(field, "qid:")):
		case digits == 0 || digits+1 >= len(field) || field[digits] != ':':
			return fmt.Errorf("%.40q is not an index:value pair such as 3:0.5; correct or remove it", field)
		case index <= previous:
			return fmt.Errorf("index %d follows index %d; LIBSVM needs them in rising order", index, previous)
		default:
			previous, r.features = index, append(r.features, libsvmFeature{index, field[digits+1:]})
		}
	}
	return nil
}
