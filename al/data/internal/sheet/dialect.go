package sheet

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// Dialect is how a line divides into fields. Quoting follows RFC 4180, but
// allows spaces around a quoted field and quotes within an unquoted one.
type Dialect struct {
	Separator byte
	Runs      bool // a run of separators is one; if they are spaces, tabs count too

	// Tabs is the number in a row of tab-separated text, if known. Many programs
	// write such text without quoting, so that a cell may start with a lone quote.
	Tabs int
}

const quoteAdvice = "a quotation mark opens a cell here and none closes it; remove it, or double it and put the cell in quotes"

var (
	errQuote     = errors.New(quoteAdvice)
	errOpenQuote = errors.New(quoteAdvice) // more text might close it
)

func (d Dialect) String() string {
	name, ok := map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", ' ': "spaces"}[d.Separator]
	if !ok {
		name = `"` + string(rune(d.Separator)) + `"`
	}
	if d.Runs {
		return "runs of " + name
	}
	return name
}

func (d Dialect) separates(c byte) bool { return c == d.Separator || c == '\t' && d.Separator == ' ' }

func endsLine(text []byte, p int) bool { return p >= len(text) || text[p] == '\n' || text[p] == '\r' }

// skipRun passes over the separators at p, if runs of them count as one.
func (d Dialect) skipRun(text []byte, p int) int {
	for d.Runs && p < len(text) && (d.separates(text[p]) || text[p] == ' ') {
		p++
	}
	return p
}

// after returns where the field after the one that ends at p begins, or else where the line ends.
func (d Dialect) after(text []byte, p int) (next int, more bool) {
	if endsLine(text, p) {
		return p, false
	}
	p = d.skipRun(text, p+1)
	return p, !d.Runs || !endsLine(text, p)
}

// field returns the bounds of the content of the field at p, and where the
// field ends. A quoted field has from > p, and may hold doubled quotes.
func (d Dialect) field(text []byte, p int) (from, to, end int, err error) {
	open := p
	for open < len(text) && text[open] == ' ' && d.Separator != ' ' {
		open++
	}
	if open < len(text) && text[open] == '"' {
		to = closingQuote(text, open+1)
		for end = to + 1; end < len(text) && text[end] == ' ' && d.Separator != ' '; {
			end++
		}
		switch {
		case d.Tabs > 0 && d.isStray(text, open, to):
		case to == len(text):
			err = errOpenQuote
		case endsLine(text, end) || d.separates(text[end]):
			return open + 1, to, end, nil
		case bytes.ContainsAny(text[open:to], "\r\n"):
			err = errQuote
		}
	}
	end = d.fieldEnd(text, p)
	return p, end, end, err
}

// isStray reports whether the quote at open is part of its cell: up to the one
// that would close it, it runs past that cell, over lines that are each a whole row.
func (d Dialect) isStray(text []byte, open, closing int) bool {
	const enough = 20 // lines
	if closing < len(text) && !bytes.ContainsAny(text[open:closing], "\t\r\n") {
		return false
	}
	for p, lines := bytes.LastIndexAny(text[:open], "\r\n")+1, 0; p <= closing && lines < enough; p++ {
		start := p
		for !endsLine(text, p) {
			p++
		}
		if p > start {
			if lines++; bytes.Count(text[start:p], []byte("\t")) != d.Tabs {
				return false
			}
		}
	}
	return true
}

// unquote returns what the content of a field stands for.
func unquote(content []byte, quoted bool) []byte {
	if quoted && bytes.IndexByte(content, '"') >= 0 {
		return bytes.ReplaceAll(content, []byte(`""`), []byte(`"`))
	}
	return content
}

// closingQuote returns the position of the first quote from p on that is not doubled, or len(text).
func closingQuote(text []byte, p int) int {
	for {
		p = find(text, p, '"')
		if p+1 >= len(text) || text[p+1] != '"' {
			return p
		}
		p += 2
	}
}

// find returns the position of the first c from p on, or len(text).
func find(text []byte, p int, c byte) int {
	if i := bytes.IndexByte(text[p:], c); i >= 0 {
		return p + i
	}
	return len(text)
}

// fields calls visit with the content of each field of the row at p until it
// returns false, and returns where it stopped.
func (d Dialect) fields(text []byte, p int, visit func(from, to int, quoted bool) bool) (int, error) {
	p = d.skipRun(text, p)
	for more := true; more; {
		from, to, end, err := d.field(text, p)
		if err != nil || !visit(from, to, from > p) {
			return p, err
		}
		p, more = d.after(text, end)
	}
	return p, nil
}

// split fills record with the leading fields of a row.
func (d Dialect) split(record []string, row []byte) {
	text, n := string(row), 0
	_, _ = d.fields(row, 0, func(from, to int, quoted bool) bool { // the row was checked when it was found
		if record[n] = text[from:to]; quoted {
			record[n] = strings.ReplaceAll(record[n], `""`, `"`)
		}
		n++
		return n < len(record)
	})
}

// width returns the number of fields in a row.
func (d Dialect) width(row []byte) (n int) {
	_, _ = d.fields(row, 0, func(int, int, bool) bool { n++; return true })
	return n
}

// rowFinder walks over the rows of a text, passing those that hold nothing. It
// remembers the next of each special byte, so that a line without quotes costs
// one vectorised search.
type rowFinder struct {
	Dialect
	text             []byte
	p, lf, cr, quote int
}

func (d Dialect) rows(text []byte, p int) *rowFinder {
	return &rowFinder{Dialect: d, text: text, p: p, lf: -1, cr: -1, quote: -1}
}

// upcoming moves at to the next c, or to a point far ahead that no c precedes.
func (r *rowFinder) upcoming(at *int, c byte, beyond int) {
	if *at < r.p || *at <= beyond && *at < len(r.text) && r.text[*at] != c {
		*at = find(r.text[:min(len(r.text), beyond+1<<16)], r.p, c)
	}
}

// next returns the bounds of the next row, which are equal at the end of the text.
func (r *rowFinder) next() (start, end int, err error) {
	for r.p < len(r.text) {
		if r.lf < r.p {
			r.lf = find(r.text, r.p, '\n')
		}
		r.upcoming(&r.cr, '\r', r.lf)
		start, end = r.p, min(r.lf, r.cr)
		if end-start > MaxLine {
			return start, end, LineErrorf(lineAt(r.text, start), "%w", ErrLongLine)
		}
		if r.upcoming(&r.quote, '"', end); r.quote < end && !r.closed(r.text[start:end]) {
			if end, err = r.fields(r.text, start, func(int, int, bool) bool { return true }); err != nil {
				return start, end, LineErrorf(lineAt(r.text, end), "%w", err)
			}
		}
		r.p = end + 1
		if slices.ContainsFunc(r.text[start:end], r.isContent) {
			return start, end, nil
		}
	}
	return len(r.text), len(r.text), nil
}

func (d Dialect) isContent(c byte) bool { return c > ' ' && c != d.Separator && c != '"' }

// closed reports whether a line surely leaves no quote open: its last one
// follows content, so it neither opens a field nor is doubled.
func (d Dialect) closed(line []byte) bool {
	last := bytes.LastIndexByte(line, '"')
	return last > 0 && d.isContent(line[last-1])
}
