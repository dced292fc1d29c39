package format

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/jsonlite"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

const (
	maxDepth   = 32   // of objects and lists within a record
	maxKeyPath = 1000 // bytes
)

// jsonStart passes over comments and code fences, so that they get the error that they are no JSON.
var jsonStart = regexp.MustCompile(`^(\s*(#|//|\x60{3}).*\n)*\s*(\{\s*["}]|\[\s*[\[\]{]|\[[\r\n])`)

func isJSON(head []byte) bool { return jsonStart.Match(head) }

// jsonTable gathers records, as the last of them may bring a new column.
type jsonTable struct {
	tokens jsonTokens

	root   jsonField
	fields []*jsonField // that have had a value or a null, in that order
	keys   int          // distinct paths
	width  int          // so far
	rows   []jsonRow
	cells  []jsonCell // of the row that is being read
	joined []byte     // a list's text
	nested int        // objects within lists
}

// jsonField is one path of keys.
type jsonField struct {
	name     string
	children map[string]*jsonField
	place    int // in jsonTable.fields, from 1; 0 if it is not there
	lastRow  int // that had it, from 1

	values, strings int
	length          int // if all values are lists of so many numbers; otherwise -1
}

// columns returns the number of columns that the field becomes.
func (f *jsonField) columns() int {
	if f.values == 0 && len(f.children) > 0 { // its nulls stand for objects
		return 0
	}
	return max(1, f.length)
}

type jsonRow struct {
	line  int
	cells []jsonCell
}

type jsonCell struct {
	place int
	text  string
}

// convertJSON reads JSON Lines, or an array of records.
func convertJSON(dst io.Writer, text string, _ Options) (Plan, error) {
	t := &jsonTable{tokens: jsonTokens{text: text, from: jsonlite.Tokenize(text)}}
	if err := t.records(); err != nil {
		return Plan{}, sheet.LineErrorf(t.tokens.line(), "%w", err)
	}
	return t.write(dst)
}

var errNotRecords = errors.New(`this JSON is not a list of records; give one {"column": value, …} for each row, on a line each or within [ ], as pandas does with orient="records"`)

func (t *jsonTable) records() error {
	for inArray, arrays := false, 0; ; {
		token, err := t.tokens.next()
		switch {
		case errors.Is(err, io.EOF) && !inArray:
			if arrays == 0 && len(t.rows) == 1 && (t.nested > 1 || t.byColumn()) {
				return errNotRecords
			}
			return nil
		case err != nil:
			return err
		case token.first == '[' && !inArray, token.first == ']':
			inArray, arrays = !inArray, arrays+1
			continue
		case token.first != '{':
			return errNotRecords
		}
		line := t.tokens.line()
		if err := t.object(&t.root, 0); err != nil {
			return err
		}
		t.rows, t.cells = append(t.rows, jsonRow{line, slices.Clone(t.cells)}), t.cells[:0]
		if err := t.checkSize(); err != nil {
			return err
		}
	}
}

// byColumn reports whether each key of a lone record holds an object or a list, as if it were a column.
func (t *jsonTable) byColumn() bool {
	for _, f := range t.root.children {
		if f.children == nil && f.length <= 0 {
			return false
		}
	}
	return true
}

// checkSize refuses a table that is too large, or far larger than its file.
func (t *jsonTable) checkSize() error {
	const alwaysAllowed, perByte = 1 << 24, 10 // cells
	if cells := len(t.rows) * t.width; cells > max(alwaysAllowed, perByte*t.tokens.offset) {
		return fmt.Errorf("%d records have %d columns between them, and each fills few; give the records the same keys, or leave out the field whose keys vary", len(t.rows), t.width)
	}
	return sheet.CheckSize(len(t.rows), t.width)
}

// object reads the rest of an object, which is the value of parent.
func (t *jsonTable) object(parent *jsonField, depth int) error {
	if depth > maxDepth {
		return errDepth
	}
	for {
		token, err := t.tokens.next()
		if err != nil || token.first == '}' {
			return err
		}
		f, err := t.field(parent, token.text)
		if err != nil {
			return err
		}
		if token, err = t.tokens.next(); err == nil && token.first == '{' {
			err = t.object(f, depth+1)
		} else if err == nil {
			err = t.value(f, token, depth)
		}
		if err != nil {
			return err
		}
	}
}

var errDepth = fmt.Errorf("objects and lists are nested more than the limit of %d deep; flatten the records first", maxDepth)

// field returns the field under a key of parent, which a record may have once.
func (t *jsonTable) field(parent *jsonField, key string) (*jsonField, error) {
	f := parent.children[key]
	if f == nil {
		if f = (&jsonField{name: strings.Clone(key)}); parent != &t.root {
			f.name = parent.name + "." + key
		}
		if t.keys++; t.keys > 2*sheet.MaxColumns || len(f.name) > maxKeyPath {
			return nil, fmt.Errorf("the key %.60q is past the limits of %d columns and %d bytes for a name; leave out the field whose keys vary", f.name, sheet.MaxColumns, maxKeyPath)
		}
		if parent.children == nil {
			parent.children = map[string]*jsonField{}
		}
		parent.children[key] = f
	}
	if f.lastRow == len(t.rows)+1 {
		return nil, fmt.Errorf("the record has the key %.60q twice; keep one", f.name)
	}
	f.lastRow = len(t.rows) + 1
	return f, nil
}

// value reads the value that starts with token, and is no object.
func (t *jsonTable) value(f *jsonField, token jsonToken, depth int) (err error) {
	if f.place == 0 {
		t.fields, t.width = append(t.fields, f), t.width+1
		f.place = len(t.fields)
	}
	text, length, isString := token.text, -1, token.first == '"'
	if token.first == '[' {
		text, length, isString, err = t.list(depth)
	}
	if err != nil || text == "" || token.first == 'n' {
		return err
	}
	if f.values++; f.values > 1 && length != f.length {
		length = -1
	}
	if isString {
		f.strings++
	}
	t.width += max(1, length) - max(1, f.length)
	f.length, t.cells = length, append(t.cells, jsonCell{f.place, text})
	return nil
}

// list reads the rest of a list as text such as "[1 2]", and returns its length if
// it holds only numbers and nulls, or else -1. An empty list is missing, and a list
// of one string, which is how labelling tools write a class, is that string.
func (t *jsonTable) list(depth int) (text string, length int, isString bool, err error) {
	numbers := true
	t.joined = append(t.joined[:0], '[')
	for open := 1; open > 0; length++ {
		token, err := t.tokens.next()
		switch token.first {
		case '{':
			t.nested++
			fallthrough
		case '[':
			open, numbers = open+1, false
		case '}', ']':
			open--
		case '"':
			isString, numbers = true, false
		case 't', 'f':
			numbers = false
		case 'n':
			token.text = ""
		}
		if err != nil || depth+open > maxDepth {
			return "", 0, false, cmp.Or(err, errDepth)
		}
		if length > 0 && open > 0 {
			t.joined = append(t.joined, ' ')
		}
		t.joined = append(t.joined, token.text...)
	}
	switch length--; {
	case length == 0, length == 1 && isString:
		return string(t.joined[1 : len(t.joined)-1]), -1, isString, nil
	case numbers:
		return string(t.joined), length, false, nil
	}
	return string(t.joined), -1, isString, nil
}

// write writes the records as delimited text.
func (t *jsonTable) write(dst io.Writer) (Plan, error) {
	plan := Plan{Options: Written, Note: "The file is in JSON format.", Binary: true}
	plan.Numbered = true
	var line []byte
	for _, f := range t.fields {
		for k := range f.columns() {
			name, declared := f.name, sheet.Undeclared
			if f.length > 0 {
				name, declared = name+"_"+strconv.Itoa(k+1), sheet.Numeric
			} else if f.strings > 0 && f.strings == f.values {
				declared = sheet.Text
			}
			line, plan.Declared = append(sheet.AppendQuoted(line, name), ','), append(plan.Declared, declared)
		}
	}
	if !slices.ContainsFunc(t.fields, func(f *jsonField) bool { return f.values > 0 }) {
		return plan, sheet.ErrEmpty
	}
	out := bufio.NewWriterSize(dst, bufferSize)
	_, _ = out.Write(append(line[:len(line)-1], '\n')) // the writer keeps its first error for Flush
	values := make([]string, len(t.fields))
	for _, row := range t.rows {
		clear(values)
		for _, c := range row.cells {
			values[c.place-1] = c.text
		}
		line = line[:0]
		for k, f := range t.fields {
			switch value := values[k]; {
			case value == "":
				line = append(line, strings.Repeat(",", f.columns())...)
			case f.length > 0:
				line = append(append(line, strings.ReplaceAll(value[1:len(value)-1], " ", ",")...), ',')
			default:
				line = append(AppendField(line, value), ',')
			}
		}
		_, _ = out.Write(append(strconv.AppendInt(line, int64(row.line), 10), '\n'))
	}
	return plan, out.Flush()
}
