package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

const (
	maxDepth   = 32   // of objects and lists within a record
	maxKeyPath = 1000 // bytes
)

// jsonStart passes over comments and code fences, so that they get the error that they are no JSON.
var jsonStart = regexp.MustCompile(`^(\s*(#|//|\x60{3}).*\n)*\s*(\{\s*["}]|\[\s*[\[\]{]|\[[\r\n])`)

func isJSON(head []byte) bool { return jsonStart.Match(head) }

// jsonTable turns records into rows of delimited text.
type jsonTable struct {
	jsonScanner
	fileSize int64

	root   jsonField
	fields []*jsonField // that have had a value or a null, in that order
	keys   int          // distinct paths
	width  int          // so far
	nested int          // objects within lists
	record int          // the one being read, from 1, counted over all passes

	layout []jsonShape // of the fields, in the rows that are written
	rows   int
	blocks [][]byte // of their text
}

// jsonField is one path of keys.
type jsonField struct {
	name, key string
	children  map[string]*jsonField
	listed    bool // in jsonTable.fields
	// Records mostly have their keys in one order, so these spare parsing them and looking them up.
	firstChild, nextSibling jsonStep

	kinds  jsonKinds // of its values
	length int       // if they are all lists of so many numbers; otherwise −1, or 0 before the first

	record int    // the latest that had it
	text   []byte // of its value there
}

// jsonStep is the text that last led on to the value of a field, such as `, "size":`.
type jsonStep struct {
	text  string
	field *jsonField
}

// jsonShape is the columns that a field becomes.
type jsonShape struct {
	columns int
	spread  bool // they are the items of a list
}

func (t *jsonTable) shapes() (shapes []jsonShape) {
	for _, f := range t.fields {
		shape := jsonShape{max(1, f.length), f.length > 0}
		if f.length == 0 && len(f.children) > 0 { // its nulls stand for objects
			shape.columns = 0
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

// convertJSON reads JSON Lines, or an array of records. It writes rows with the columns
// of the first, and takes a second pass only if later ones had others.
func convertJSON(dst io.Writer, text string, o Options) (Plan, error) {
	t := &jsonTable{fileSize: o.FileSize}
	for {
		t.jsonScanner, t.rows, t.blocks = jsonScanner{text: text}, 0, nil
		if err := t.records(); err != nil {
			return Plan{}, sheet.LineErrorf(t.line(), "%w", err)
		}
		if slices.Equal(t.layout, t.shapes()) {
			return t.write(dst)
		}
		t.layout = t.shapes()
	}
}

var errNotRecords = errors.New(`this JSON is not a list of records; give one {"column": value, …} for each row, on a line each or within [ ], as pandas does with orient="records"`)

func (t *jsonTable) records() (err error) {
	lone := true
	for t.peek(); t.at < len(t.text) && err == nil; t.peek() {
		if t.take('[') {
			lone, err = false, t.items(']', t.row)
		} else {
			err = t.row()
		}
	}
	if err == nil && lone && t.rows == 1 && (t.nested > 1 || t.byColumn()) {
		return errNotRecords
	}
	return err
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

// row reads a record and writes its row.
func (t *jsonTable) row() error {
	if !t.take('{') {
		if strings.IndexByte(`["-0123456789`, t.peek()) >= 0 {
			return errNotRecords
		}
		return t.fault()
	}
	line := t.line()
	t.record, t.rows = t.record+1, t.rows+1
	if err := t.object(&t.root, 0); err != nil {
		return err
	}
	if err := t.checkSize(); err != nil {
		return err
	}
	if t.record == 1 {
		t.layout = t.shapes()
	}
	t.appendRow(line)
	return nil
}

// checkSize refuses a table that is too large, or far larger than its file.
func (t *jsonTable) checkSize() error {
	const alwaysAllowed, perByte = 1 << 24, 10 // cells
	switch cells := t.rows * t.width; {
	case cells > max(alwaysAllowed, perByte*t.at):
		return fmt.Errorf("%d records have %d columns between them, and each fills few; give the records the same keys, or leave out the field whose keys vary", t.rows, t.width)
	case 8*int64(cells) > sheet.ForCells.Bytes(t.fileSize):
		return sheet.ForCells.Check(t.rows, t.width, t.fileSize)
	}
	return sheet.CheckSize(t.rows, t.width)
}

// object reads the rest of an object, which is the value of parent.
func (t *jsonTable) object(parent *jsonField, depth int) error {
	if depth > maxDepth {
		return errDepth
	}
	for step := &parent.firstChild; ; step = &step.field.nextSibling {
		switch from := t.at; {
		case step.field != nil && strings.HasPrefix(t.text[from:], step.text):
			t.at += len(step.text)
		case t.take('}'):
			return nil
		case step != &parent.firstChild && !t.take(','):
			return t.fault()
		default:
			f, err := t.field(parent)
			if err != nil {
				return err
			}
			*step = jsonStep{t.text[from:t.at], f}
		}
		if err := t.value(step.field, depth); err != nil {
			return err
		}
	}
}

var errDepth = fmt.Errorf("objects and lists are nested more than the limit of %d deep; flatten the records first", maxDepth)

// field reads a key of parent, and returns the field under it.
func (t *jsonTable) field(parent *jsonField) (*jsonField, error) {
	key, err := t.key()
	if f := parent.children[key]; f != nil || err != nil {
		return f, err
	}
	f := &jsonField{name: key, key: key}
	if parent != &t.root {
		f.name = parent.name + "." + key
	}
	if t.keys++; t.keys > 2*sheet.MaxColumns || len(f.name) > maxKeyPath {
		return nil, fmt.Errorf("the key %.60q is past the limits of %d columns and %d bytes for a name; leave out the field whose keys vary", f.name, sheet.MaxColumns, maxKeyPath)
	}
	if parent.children == nil {
		parent.children = map[string]*jsonField{}
	}
	parent.children[key] = f
	return f, nil
}

// value reads the value of a field, which a record may have once.
func (t *jsonTable) value(f *jsonField, depth int) (err error) {
	if f.record == t.record {
		return fmt.Errorf("the record has the key %.60q twice; keep one", f.name)
	}
	f.record, f.text = t.record, f.text[:0]
	var kind jsonKinds
	length := -1
	switch t.peek() {
	case '{':
		t.at++
		return t.object(f, depth+1)
	case '[':
		t.at++
		kind, length, err = t.list(f, depth+1)
	default:
		var text string
		text, kind, err = t.scalar()
		f.text = append(f.text, text...)
	}
	if !f.listed {
		f.listed, t.fields, t.width = true, append(t.fields, f), t.width+1
	}
	if len(f.text) > 0 {
		if f.length != 0 && f.length != length {
			length = -1
		}
		t.width += max(1, length) - max(1, f.length)
		f.length, f.kinds = length, f.kinds|kind
	}
	return err
}

// list reads the rest of a list as text such as "[1 2]", and returns its length if
// it holds only numbers and nulls, or else −1. An empty list is missing, and a list
// of one string, which is how labelling tools write a class, is that string.
func (t *jsonTable) list(f *jsonField, depth int) (kind jsonKinds, length int, err error) {
	var kinds jsonKinds
	switch length, err = t.flatten(f, '[', ']', &kinds, depth); {
	case err != nil:
		return 0, 0, err
	case length == 0, length == 1 && kinds == jsonString:
		f.text = append(f.text[:0], f.text[1:len(f.text)-1]...)
		return jsonString, -1, nil
	case kinds&jsonString != 0:
		return jsonString, -1, nil
	case kinds&^jsonNumber != 0:
		return jsonNested, -1, nil
	}
	return jsonNested, length, nil
}

// flatten appends the rest of a list or an object to a field's text, with spaces
// between its parts. It adds their kinds to a set, and returns the number of items.
func (t *jsonTable) flatten(f *jsonField, opening, closing byte, kinds *jsonKinds, depth int) (length int, err error) {
	if depth > maxDepth {
		return 0, errDepth
	}
	f.text = append(f.text, opening)
	err = t.items(closing, func() (err error) {
		if length++; length > 1 {
			f.text = append(f.text, ' ')
		}
		var text string
		kind := jsonNested
		if opening == '{' {
			if text, err = t.key(); err != nil {
				return err
			}
			f.text = append(append(f.text, text...), ' ')
		}
		switch t.peek() {
		case '{':
			t.at, t.nested = t.at+1, t.nested+1
			_, err = t.flatten(f, '{', '}', kinds, depth+1)
		case '[':
			t.at++
			_, err = t.flatten(f, '[', ']', kinds, depth+1)
		default:
			text, kind, err = t.scalar()
			f.text = append(f.text, text...)
		}
		*kinds |= kind
		return err
	})
	f.text = append(f.text, closing)
	return length, err
}

// appendRow adds the row of the record that has been read from a line on. A value
// that does not fit the layout makes a wrong row, but then there is another pass.
func (t *jsonTable) appendRow(line int) {
	if len(t.blocks) == 0 || len(t.blocks[len(t.blocks)-1]) >= bufferSize {
		t.blocks = append(t.blocks, make([]byte, 0, min(len(t.text), bufferSize+bufferSize/8)))
	}
	row := t.blocks[len(t.blocks)-1]
	for k, shape := range t.layout {
		switch f := t.fields[k]; {
		case f.record != t.record || len(f.text) == 0:
			for range shape.columns {
				row = append(row, ',')
			}
		case shape.spread:
			from := len(row)
			row = append(row, f.text[1:]...)
			for i, c := range row[from:] {
				if c == ' ' || c == ']' {
					row[from+i] = ','
				}
			}
		case f.kinds == jsonNumber:
			row = append(append(row, f.text...), ',')
		default:
			row = append(sheet.AppendField(row, f.text), ',')
		}
	}
	t.blocks[len(t.blocks)-1] = append(strconv.AppendInt(row, int64(line), 10), '\n')
}

// jsonKey picks the value that follows it, such as `"id":`.
type jsonKey []byte

func (key jsonKey) Pick(line []byte) []byte {
	_, rest, found := bytes.Cut(line, key)
	if !found {
		return nil
	}
	value, _, _ := (&jsonScanner{text: unsafe.String(unsafe.SliceData(rest), len(rest))}).scalar() // a list or an object has no text
	return unsafe.Slice(unsafe.StringData(value), len(value))
}

// write writes the header and the rows.
func (t *jsonTable) write(dst io.Writer) (Plan, error) {
	plan := Plan{Options: Written, Note: "The file is in JSON format.", Binary: true}
	plan.Numbered = true
	if !slices.ContainsFunc(t.fields, func(f *jsonField) bool { return f.length != 0 }) {
		return plan, sheet.ErrEmpty
	}
	var header []byte
	for k, shape := range t.layout {
		for item := range shape.columns {
			name, declared := t.fields[k].name, sheet.Undeclared
			if shape.spread {
				name, declared = ItemName(name, item), sheet.Numeric
			} else if t.fields[k].kinds == jsonString {
				declared = sheet.Text
			}
			header, plan.Declared = append(sheet.AppendQuoted(header, name), ','), append(plan.Declared, declared)
			plan.Pickers = append(plan.Pickers, jsonKey(`"`+t.fields[k].key+`":`))
		}
	}
	header[len(header)-1] = '\n'
	for _, block := range slices.Insert(t.blocks, 0, header) {
		if _, err := dst.Write(block); err != nil {
			return plan, err
		}
	}
	return plan, nil
}
