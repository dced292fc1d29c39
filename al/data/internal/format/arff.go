package format

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

var arffStart = regexp.MustCompile(`^(\s*%[^\r\n]*[\r\n])*\s*(?i:@relation|@attribute)\s`)

func isARFF(head []byte) bool { return arffStart.Match(head) }

// attribute is one column of an ARFF file.
type attribute struct {
	name     string
	declared sheet.Declared
	zero     string          // what a sparse row means by leaving the value out
	values   map[string]bool // of a nominal attribute
	dates    *dateColumn     // if it has a pattern
	used     bool            // some sparse row mentions it
}

// arff is one of Weka's files.
type arff struct {
	text       string
	attributes []attribute
	dataLine   int // the number of the @data line
	rows       int
	dense      bool // some row mentions every attribute
}

// convertARFF writes one line for each line of text, so that errors name the right one.
func convertARFF(dst io.Writer, text string, o Options) (Plan, error) {
	a := arff{text: text}
	err := eachLine(text, a.survey)
	if err == nil && a.dataLine == 0 {
		err = errors.New("the ARFF file has no @data line; check that it was saved in full")
	}
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Options: Written, Note: "The file is in Weka's ARFF format.", Binary: true}
	var kept []int
	reduce := !a.dense && WorthReducing(a.rows, len(a.attributes), o.FileSize)
	for j, at := range a.attributes {
		if reduce && !at.used && at.zero != "" && cell.FoldName(at.name) != cell.FoldName(o.Label) {
			plan.Omitted = append(plan.Omitted, sheet.Constant{Name: at.name, Text: at.zero})
		} else {
			kept, plan.Declared, plan.Pickers = append(kept, j), append(plan.Declared, at.declared), append(plan.Pickers, arffPlace(j))
		}
	}
	if len(kept) == 0 {
		return Plan{}, sheet.ErrEmpty
	}
	if err := sheet.ForCells.Check(a.rows, len(kept), o.FileSize); err != nil {
		return Plan{}, err
	}
	if slices.ContainsFunc(kept, func(j int) bool { return a.attributes[j].dates != nil }) {
		plan.Finish = func(s *sheet.Sheet) (*sheet.Sheet, error) {
			for k, j := range kept {
				if dates := a.attributes[j].dates; dates != nil {
					dates.keepKeys(s, k)
				}
			}
			return s, nil
		}
	}
	return plan, a.write(dst, kept)
}

// survey reads the header, counts the rows, and notes the attributes that they mention.
func (a *arff) survey(raw string, number int) error {
	switch line := arffContent(raw); {
	case len(line) == 0:
		return nil
	case a.dataLine == 0:
		return a.declare(line, number)
	case line[0] == '{':
		a.rows++
		return a.sparseRow(line[1:], func(j int, _ arffValue) error {
			a.attributes[j].used = true
			return nil
		})
	}
	a.rows, a.dense = a.rows+1, true
	return nil
}

// declare reads a line of the header.
func (a *arff) declare(line string, number int) error {
	keyword, rest, _ := cutARFF(line, arffStops)
	switch strings.ToLower(keyword.text) {
	case "@relation":
		return nil
	case "@data":
		a.dataLine = number
		return nil
	case "@attribute":
	default:
		return fmt.Errorf("%.40q is not @relation, @attribute or @data; start a comment with %%", keyword.text)
	}
	name, rest, err := cutARFF(rest, " \t{")
	if err != nil {
		return err
	}
	at := attribute{name: name.text, zero: "0"}
	switch kind, after, _ := cutARFF(strings.TrimLeft(rest, arffSeparators), arffStops+"[("); strings.ToLower(kind.text) {
	case "numeric", "real", "integer":
	case "string":
		at.declared, at.zero = sheet.FreeText, ""
	case "date":
		at.zero = "1970-01-01"
		var pattern arffValue
		if pattern, _, err = cutARFF(after, "%{"); pattern.text != "" {
			at.dates, err = newDateColumn(pattern.text)
		}
	default:
		if !strings.HasPrefix(after, "{") || kind.text != "" {
			return fmt.Errorf("attribute %q has the type %.40q; use numeric, string, date or a {list}", at.name, kind.text)
		}
		err = at.declareValues(after[1:])
	}
	a.attributes = append(a.attributes, at)
	return cmp.Or(err, sheet.CheckSize(1, len(a.attributes)))
}

func (at *attribute) declareValues(list string) error {
	values, err := splitARFF(list, true)
	if at.declared, at.values = sheet.Literal, map[string]bool{}; len(values) > 0 {
		at.zero = values[0].text
	}
	whole, _ := splitARFF(list, false) // as denseRow may need them
	for _, v := range append(values, whole...) {
		at.values[v.text] = true
	}
	return err
}

// field returns the text of a value's cell.
func (at *attribute) field(v arffValue) (string, error) {
	switch {
	case !v.quoted && (v.text == "?" || v.text == ""):
		if at.dates != nil {
			at.dates.written = append(at.dates.written, cell.Blank)
		}
		return "", nil
	case at.dates != nil:
		return at.dates.read(v.text)
	case at.values != nil && !at.values[v.text]:
		return "", fmt.Errorf("%.40q is not among the values that its @attribute line declares; correct it, or add it there", v.text)
	}
	return v.text, nil
}

// write writes the names and the rows of some attributes, which include all that are used.
func (a *arff) write(dst io.Writer, kept []int) error {
	out := bufio.NewWriterSize(dst, bufferSize)
	fields, row := make([]string, len(a.attributes)), 0
	set := func(j int, v arffValue) (err error) {
		if fields[j], err = a.attributes[j].field(v); err != nil {
			return &sheet.Error{Row: row, Column: a.attributes[j].name, Err: err}
		}
		return nil
	}
	err := eachLine(a.text, func(raw string, number int) (err error) {
		switch line := arffContent(raw); {
		case number == a.dataLine:
			for _, j := range kept {
				fields[j] = a.attributes[j].name
			}
		case number < a.dataLine || len(line) == 0:
			return out.WriteByte('\n')
		case a.isDelimited(line):
			row++
			_, err = out.Write(append(append(out.AvailableBuffer(), line...), '\n'))
			return err
		case line[0] == '{':
			for _, j := range kept {
				fields[j] = a.attributes[j].zero
			}
			err = a.sparseRow(line[1:], set)
			row++
			for _, j := range kept {
				if dates := a.attributes[j].dates; dates != nil && len(dates.written) < row {
					dates.written = append(dates.written, 0)
				}
			}
		default:
			err = a.denseRow(raw, set)
			row++
		}
		record := out.AvailableBuffer()
		for _, j := range kept {
			record = append(sheet.AppendField(record, fields[j]), ',')
		}
		if len(record) == len(kept) { // an invisible space keeps it from being skipped as an empty line
			record = append([]byte("\u200b"), record...)
		}
		record[len(record)-1] = '\n'
		_, written := out.Write(record)
		return cmp.Or(err, written)
	})
	return cmp.Or(err, out.Flush())
}

// isDelimited reports whether a line is a valid row of comma-separated text as it is, as most are.
func (a *arff) isDelimited(line string) bool {
	for _, c := range []byte(" \t%{}'\"?") { // far quicker than strings.ContainsAny
		if strings.IndexByte(line, c) >= 0 {
			return false
		}
	}
	more := true
	for j := range a.attributes {
		var value string
		value, line, more = strings.Cut(line, ",")
		if at := &a.attributes[j]; value == "" || at.dates != nil || at.values != nil && !at.values[value] {
			return false
		}
	}
	return !more
}

// arffPlace picks a value from a row that has commas between its values, and no others.
type arffPlace int

func (j arffPlace) Pick(line []byte) []byte {
	value := bytes.TrimSpace(sheet.Dialect{Separator: ','}.Content(line, int(j)))
	if string(value) == "?" {
		return nil
	}
	return bytes.Trim(value, "'")
}

// arffContent returns a line from its first value on, or "" for a comment.
func arffContent(line string) string {
	if line = strings.TrimLeft(strings.TrimSpace(line), arffSeparators); strings.HasPrefix(line, "%") {
		return ""
	}
	return line
}

// denseRow visits the values of a row. Where Weka would find too few or too many,
// commas alone may separate them, as they do for SciPy.
func (a *arff) denseRow(line string, visit func(j int, v arffValue) error) error {
	values, err := splitARFF(line, true)
	if found := len(values); found != len(a.attributes) || err != nil {
		if values, err = splitARFF(line, false); err == nil && len(values) != len(a.attributes) {
			err = fmt.Errorf("the row has %d values for %d attributes; write ? for a missing value, and put quotes around a value with a comma or a space", found, len(a.attributes))
		}
	}
	for j := 0; j < len(values) && err == nil; j++ {
		err = visit(j, values[j])
	}
	return err
}

func (a *arff) sparseRow(line string, visit func(j int, v arffValue) error) error {
	values, err := splitARFF(line, true)
	seen := map[int]bool{}
	for ; len(values) > 0 && err == nil; values = values[2:] {
		j, bad := strconv.Atoi(values[0].text)
		if bad != nil || j < 0 || j >= len(a.attributes) || len(values) == 1 || seen[j] {
			return fmt.Errorf("%.40q is not a new attribute's number from 0 to %d with a value; write a sparse row as {0 x, 3 y}", values[0].text, len(a.attributes)-1)
		}
		seen[j], err = true, visit(j, values[1])
	}
	return err
}

const (
	arffSeparators = " \t,"
	arffStops      = arffSeparators + "%{}"
)

// arffValue is a value as the file writes it. Only an unquoted ? is missing.
type arffValue struct {
	text   string
	quoted bool
}

// splitARFF returns the values before a comment or a brace. With runs, any run
// of spaces and commas separates them, and otherwise each comma or tab.
func splitARFF(line string, runs bool) (values []arffValue, err error) {
	stops, values := ",\t%{}", make([]arffValue, 0, strings.Count(line, ",")+1)
	if runs {
		stops, line = arffStops, strings.TrimLeft(line, arffSeparators)
	}
	for line != "" && strings.IndexByte("%{}", line[0]) < 0 {
		var v arffValue
		if v, line, err = cutARFF(line, stops); err != nil {
			return nil, err
		}
		if values, line = append(values, v), strings.TrimSpace(strings.TrimPrefix(line, ",")); runs {
			line = strings.TrimLeft(line, arffSeparators)
		}
	}
	return values, nil
}

// cutARFF cuts a quoted value from the start of s, or else the text before one of the stops.
func cutARFF(s, stops string) (v arffValue, rest string, err error) {
	if s = strings.TrimSpace(s); s == "" || s[0] != '\'' && s[0] != '"' {
		end := strings.IndexAny(s, stops)
		if end < 0 {
			end = len(s)
		}
		return arffValue{text: strings.TrimSpace(s[:end])}, strings.TrimSpace(s[end:]), nil
	}
	var text []byte
	for i := 1; i < len(s); i++ {
		c := s[i]
		if c == s[0] {
			return arffValue{string(text), true}, strings.TrimSpace(s[i+1:]), nil
		}
		if c == '\\' && i+1 < len(s) {
			i++
			if c = s[i]; c == 'n' || c == 'r' || c == 't' {
				c = ' ' // keeps the row on one line
			}
		}
		text = append(text, c)
	}
	return v, "", errors.New("a quote is never closed; close it, or put a backslash before it")
}
