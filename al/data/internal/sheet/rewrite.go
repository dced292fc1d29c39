package sheet

import (
	"bytes"
	"strconv"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// rowWriter writes rows as the first rows of a text are written. It may be
// wrong, so its caller must check.
type rowWriter struct {
	*Sheet
	lines     *Sheet                 // of its source, or nil
	fields    []map[cell.Cell][]byte // by column, with their quotes
	notations []notation             // for the numbers that fields lack
	firstLine int                    // of row 0
	ending    []byte                 // what follows the last field
}

// newRowWriter learns from a sample of the rows in s.Text, and from the first row of each level.
func (s *Sheet) newRowWriter(lines *Sheet) *rowWriter {
	w := &rowWriter{Sheet: s, lines: lines}
	for range s.Columns {
		w.fields = append(w.fields, map[cell.Cell][]byte{})
	}
	for i := 0; !enough(i, int(s.Starts[i]-s.Starts[0])) && int(s.Starts[i+1]) <= len(s.Text); i++ {
		p := 0
		for j := range s.Columns {
			p = w.learn(i, j, p)
		}
	}
	for j, c := range s.Columns {
		for k := 0; k < len(c.Levels) && c.picked == nil; k++ {
			l := c.Levels[k]
			p, _ := s.Dialect.skip(s.row(l.First), 0, j)
			w.learn(l.First, j, p)
		}
		w.notations = append(w.notations, notationOf(w.fields[j]))
	}
	w.firstLine, w.ending = s.lineOf(0), s.row(0)[len(bytes.TrimRight(s.row(0), "\r\n")):]
	return w
}

// learn notes the field of column j, which begins at p in row i, and returns where the next begins.
func (w *rowWriter) learn(i, j, p int) (next int) {
	row := w.Sheet.row(i)
	_, _, end, _ := w.Dialect.field(row, p) // the row was checked when it was found
	w.fields[j][w.Cells(j).At(i)] = row[p:end]
	next, _ = w.Dialect.after(row, end)
	return next
}

func (w *rowWriter) row(i int) (text []byte) {
	for j, fields := range w.fields {
		v := w.Cells(j).At(i)
		switch field, seen := fields[v]; {
		case w.lines != nil && (w.Columns[j].picked != nil || v.Kind() == cell.Date):
			text = AppendField(text, w.lines.pick(i, j))
		case seen || v.Kind() != cell.Number:
			text = append(text, field...)
		default:
			text = w.notations[j].append(text, v.Float())
		}
		text = append(text, w.Dialect.Separator)
	}
	if w.Numbered {
		return append(strconv.AppendInt(text, int64(w.firstLine+i), 10), w.ending...)
	}
	return append(text[:len(text)-1], w.ending...)
}

// notation is one of the ways in which programs write numbers.
type notation struct {
	format    byte // and precision, as for strconv.FormatFloat
	precision int
	whole     string // what follows a whole number
	comma     bool   // is the decimal mark
}

func (n notation) append(dst []byte, v float64) []byte {
	start := len(dst)
	if dst = strconv.AppendFloat(dst, v, n.format, n.precision, 64); !bytes.ContainsAny(dst[start:], ".e") {
		dst = append(dst, n.whole...)
	}
	if point := bytes.IndexByte(dst[start:], '.'); point >= 0 && n.comma {
		dst[start+point] = ','
	}
	return dst
}

// notationOf returns the notation that gets the fewest numbers among some fields wrong.
func notationOf(fields map[cell.Cell][]byte) (best notation) {
	const mostDigits = 18 // as NumPy writes them
	comma := false
	for v, field := range fields {
		comma = comma || v.Kind() == cell.Number && bytes.IndexByte(field, ',') >= 0
	}
	fewest := len(fields) + 1
	var text []byte
	try := func(n notation) {
		wrong := 0
		for v, field := range fields {
			if wrong == fewest {
				break
			}
			if text = n.append(text[:0], v.Float()); v.Kind() == cell.Number && !bytes.Equal(text, field) {
				wrong++
			}
		}
		if wrong < fewest {
			best, fewest = n, wrong
		}
	}
	try(notation{'g', -1, ".0", comma}) // as Python does, for small numbers
	try(notation{'f', -1, ".0", comma}) // and for large ones
	for precision := -1; precision <= mostDigits; precision++ {
		for _, format := range []byte("gfe") {
			try(notation{format, precision, "", comma})
		}
	}
	return best
}
