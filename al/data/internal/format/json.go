package format

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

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
	tokens *json.Decoder
	lines  *lineCounter

	root   jsonField
	fields []*jsonField // that have had a value or a null, in that order
	keys   int          // distinct paths
	width  int          // so far
	rows   []jsonRow
	cells  []jsonCell
	text   []byte
	nested int // objects within lists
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

// A row's cells, and a cell's text, end where the next one's begin.
type (
	jsonRow  struct{ line, end int }
	jsonCell struct{ place, end int }
)

// convertJSON reads JSON Lines, or an array of records.
func convertJSON(dst io.Writer, text io.Reader, _ Options) (Plan, error) {
	t := &jsonTable{lines: &lineCounter{from: transform.NewReader(text, encoding.UTF8Validator)}}
	t.tokens = json.NewDecoder(t.lines)
	t.tokens.UseNumber()
	if err := t.records(); err != nil {
		return Plan{}, t.explain(err)
	}
	return t.write(dst)
}

var errNotRecords = errors.New(`this JSON is not a list of records; give one {"column": value, …} for each row, on a line each or within [ ], as pandas does with orient="records"`)

func (t *jsonTable) records() error {
	for inArray, arrays := false, 0; ; {
		token, err := t.tokens.Token()
		switch {
		case errors.Is(err, io.EOF) && !inArray:
			if arrays == 0 && len(t.rows) == 1 && (t.nested > 1 || t.byColumn()) {
				return errNotRecords
			}
			return nil
		case err != nil:
			return err
		case token == json.Delim('[') && !inArray, token == json.Delim(']'):
			inArray, arrays = !inArray, arrays+1
			continue
		case token != json.Delim('{'):
			return errNotRecords
		}
		line := t.lines.at(t.tokens.InputOffset())
		if err := t.object(&t.root, 0); err != nil {
			return err
		}
		t.rows = append(t.rows, jsonRow{line, len(t.cells)})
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
	if cells := len(t.rows) * t.width; cells > 1<<24 && int64(cells) > 10*t.tokens.InputOffset() {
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
		token, err := t.tokens.Token()
		key, isKey := token.(string)
		if !isKey {
			return err
		}
		f, err := t.field(parent, key)
		if err != nil {
			return err
		}
		if token, err = t.tokens.Token(); token == json.Delim('{') {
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
		if f = (&jsonField{name: key}); parent != &t.root {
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
func (t *jsonTable) value(f *jsonField, token json.Token, depth int) (err error) {
	if f.place == 0 {
		t.fields, t.width = append(t.fields, f), t.width+1
		f.place = len(t.fields)
	}
	start, length := len(t.text), -1
	_, isString := token.(string)
	if token == json.Delim('[') {
		length, isString, err = t.list(depth)
	} else {
		t.text = appendToken(t.text, token)
	}
	if err != nil || len(t.text) == start {
		return err
	}
	if f.values++; f.values > 1 && length != f.length {
		length = -1
	}
	if isString {
		f.strings++
	}
	t.width += max(1, length) - max(1, f.length)
	f.length, t.cells = length, append(t.cells, jsonCell{f.place, len(t.text)})
	return nil
}

// list reads the rest of a list as text such as "[1 2]", and returns its length if
// it holds only numbers and nulls, or else -1. An empty list is missing, and a list
// of one string, which is how labelling tools write a class, is that string.
func (t *jsonTable) list(depth int) (length int, isString bool, err error) {
	start, numbers := len(t.text), true
	t.text = append(t.text, '[')
	for open := 1; open > 0; length++ {
		token, err := t.tokens.Token()
		switch token := token.(type) {
		case json.Delim:
			if token == '{' {
				t.nested++
			}
			if token == '[' || token == '{' {
				open, numbers = open+1, false
			} else {
				open--
			}
		case string:
			isString, numbers = true, false
		case bool:
			numbers = false
		}
		if err != nil || depth+open > maxDepth {
			return 0, false, cmp.Or(err, errDepth)
		}
		if length > 0 && open > 0 {
			t.text = append(t.text, ' ')
		}
		t.text = appendToken(t.text, token)
	}
	switch length--; {
	case length == 0, length == 1 && isString:
		t.text = append(t.text[:start], t.text[start+1:len(t.text)-1]...)
	case numbers:
		return length, false, nil
	}
	return -1, isString, nil
}

func appendToken(dst []byte, token json.Token) []byte {
	switch v := token.(type) {
	case string:
		return append(dst, v...)
	case json.Number:
		return append(dst, v...)
	case bool:
		return strconv.AppendBool(dst, v)
	case json.Delim:
		return append(dst, byte(v))
	}
	return dst
}

// write writes the records as delimited text.
func (t *jsonTable) write(dst io.Writer) (Plan, error) {
	plan := Plan{Options: Written, Note: "The file is in JSON format.", Binary: true}
	plan.Options.Numbered = true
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
	if len(t.cells) == 0 {
		return plan, sheet.ErrEmpty
	}
	out := bufio.NewWriterSize(dst, bufferSize)
	_, _ = out.Write(append(line[:len(line)-1], '\n')) // the writer keeps its first error for Flush
	values, next, from := make([][]byte, len(t.fields)), 0, 0
	for _, row := range t.rows {
		clear(values)
		for _, c := range t.cells[next:row.end] {
			values[c.place-1], from = t.text[from:c.end], c.end
		}
		line, next = line[:0], row.end
		for k, f := range t.fields {
			switch value := values[k]; {
			case value == nil:
				line = append(line, bytes.Repeat([]byte(","), f.columns())...)
			case f.length > 0:
				line = append(append(line, bytes.ReplaceAll(value[1:len(value)-1], []byte(" "), []byte(","))...), ',')
			default:
				line = append(AppendField(line, string(value)), ',')
			}
		}
		_, _ = out.Write(append(strconv.AppendInt(line, int64(row.line), 10), '\n'))
	}
	return plan, out.Flush()
}

// explain gives an error its line, and advice if it has none.
func (t *jsonTable) explain(err error) error {
	line := t.lines.at(t.tokens.InputOffset())
	switch _, syntax := errors.AsType[*json.SyntaxError](err); {
	case syntax:
		err = fmt.Errorf("this is not valid JSON (%w); correct it, and write null for a missing value, not NaN or None", err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON ends within a record or a list; check that the file was saved in full")
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errors.New("the text is not UTF-8; save it as UTF-8, or name its encoding with data.Encoding")
	}
	return sheet.LineErrorf(line, "%w", err)
}

// lineCounter finds the lines of places in what has been read through it, in rising order.
type lineCounter struct {
	from   io.Reader
	ahead  bytes.Buffer // the text from offset on
	offset int64
	lines  int // before offset
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.ahead.Write(p[:n])
	return n, err
}

func (c *lineCounter) at(offset int64) int {
	c.lines += bytes.Count(c.ahead.Next(int(offset-c.offset)), []byte("\n"))
	c.offset = offset
	return c.lines + 1
}
