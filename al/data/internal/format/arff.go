package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

var arffStart = regexp.MustCompile(`^(\s*%[^\r\n]*[\r\n])*\s*(?i:@relation|@attribute)\s`)

func isARFF(head []byte) bool { return arffStart.Match(head) }

// eachLine calls visit with each line of text and its number, and places the first error.
func eachLine(text io.Reader, visit func(line []byte, number int) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, sheet.MaxLine)
	lines.Split(splitLines)
	for number := 1; lines.Scan(); number++ {
		if err := visit(lines.Bytes(), number); err != nil {
			return sheet.LineErrorf(number, "%w", err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a line is longer than the limit of 64 MiB; check that this is a table")
	}
	return lines.Err()
}

// splitLines is like bufio.ScanLines, but a lone CR ends a line too.
func splitLines(rest []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(rest, "\r\n")
	if end < 0 || end+1 == len(rest) || rest[end] == '\n' || rest[end+1] == '\n' {
		return bufio.ScanLines(rest, atEOF)
	}
	return end + 1, rest[:end], nil
}

// arff is what the header of one of Weka's files declares.
type arff struct {
	names    []string
	declared []sheet.Declared
	zeros    []string // what a sparse row means by leaving a value out
}

// convertARFF writes one line for each line of text, so that errors name the right one.
func convertARFF(dst io.Writer, text io.Reader, _ Options) (Plan, error) {
	var a arff
	out := bufio.NewWriterSize(dst, 1<<18)
	rows, inData := 0, false
	err := eachLine(text, func(raw []byte, _ int) (err error) {
		line := strings.TrimSpace(string(raw))
		var fields []string
		switch {
		case line == "" || line[0] == '%':
		case inData:
			if rows++; line[0] == '{' {
				fields, err = a.sparseRow(line[1:])
			} else {
				fields, err = a.denseRow(line)
			}
		default:
			if inData, err = a.declare(line); inData {
				fields = a.names
			}
		}
		record := out.AvailableBuffer()
		for j, field := range fields {
			if j > 0 {
				record = append(record, ',')
			}
			record = AppendField(record, field)
		}
		_, written := out.Write(append(record, '\n'))
		return errors.Join(err, written, sheet.CheckSize(rows, len(a.names)))
	})
	if err == nil && !inData {
		err = errors.New("the ARFF file has no @data line; check that it was saved in full")
	}
	if err != nil {
		return Plan{}, err
	}
	return Plan{Options: Written, Note: "The file is in Weka's ARFF format.", Declared: a.declared}, out.Flush()
}

// declare reads a line of the header, and reports whether it is the last.
func (a *arff) declare(line string) (last bool, err error) {
	keyword, rest, _ := arffToken(line, " \t")
	switch strings.ToLower(keyword) {
	case "@relation":
		return false, nil
	case "@data":
		return true, nil
	case "@attribute":
	default:
		return false, fmt.Errorf("%.40q is not @relation, @attribute or @data; start a comment with %%", keyword)
	}
	name, rest, err := arffToken(rest, " \t{")
	if err != nil {
		return false, err
	}
	declared, zero := sheet.Undeclared, "0"
	switch kind, _, _ := arffToken(rest, " \t[("); strings.ToLower(kind) {
	case "numeric", "real", "integer", "date":
	case "string":
		declared, zero = sheet.FreeText, "?"
	default:
		if !strings.HasPrefix(rest, "{") {
			return false, fmt.Errorf("attribute %q has the type %.40q; use numeric, string, date or a {list}", name, kind)
		}
		declared = sheet.Nominal
		zero, _, err = arffToken(rest[1:], ",}")
	}
	a.names, a.declared, a.zeros = append(a.names, name), append(a.declared, declared), append(a.zeros, zero)
	return false, err
}

func (a *arff) denseRow(line string) ([]string, error) {
	fields := make([]string, 0, len(a.names))
	for line != "" && line[0] != '%' && line[0] != '{' { // a comment or a weight may follow
		value, rest, err := arffToken(line, ",\t%")
		if err != nil {
			return nil, err
		}
		fields, line = append(fields, value), strings.TrimSpace(strings.TrimPrefix(rest, ","))
	}
	if len(fields) != len(a.names) {
		return nil, fmt.Errorf("the row has %d values for %d attributes; write ? for a gap, and put quotes around a value with a comma", len(fields), len(a.names))
	}
	return fields, nil
}

func (a *arff) sparseRow(line string) ([]string, error) {
	fields := slices.Clone(a.zeros)
	for line = strings.TrimSpace(line); !strings.HasPrefix(line, "}"); line = strings.TrimPrefix(line, ",") {
		index, rest, _ := arffToken(line, " \t")
		j, err := strconv.Atoi(index)
		if err != nil || j < 0 || j >= len(fields) {
			return nil, fmt.Errorf("%.40q is not an attribute's number from 0 to %d; write a sparse row as {0 x, 3 y}", index, len(fields)-1)
		}
		if fields[j], line, err = arffToken(rest, ",}"); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// arffToken cuts a quoted value from the start of s, or else the text before one of the stops.
func arffToken(s, stops string) (token, rest string, err error) {
	if s = strings.TrimSpace(s); s == "" || s[0] != '\'' && s[0] != '"' {
		end := strings.IndexAny(s, stops)
		if end < 0 {
			end = len(s)
		}
		return strings.TrimSpace(s[:end]), strings.TrimSpace(s[end:]), nil
	}
	var value []byte
	for i := 1; i < len(s); i++ {
		c := s[i]
		if c == s[0] {
			return string(value), strings.TrimSpace(s[i+1:]), nil
		}
		if c == '\\' && i+1 < len(s) {
			i++
			if c = s[i]; c == 'n' || c == 'r' || c == 't' {
				c = ' ' // keeps the row on one line
			}
		}
		value = append(value, c)
	}
	return "", "", errors.New("a quote is never closed; close it, or put a backslash before it")
}
