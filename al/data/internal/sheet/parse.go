package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/internal/index"
)

// Presence says whether a file has a header.
type Presence int

// The choices for a header.
const (
	Detect Presence = iota
	Present
	Absent
)

// Options settle what Parse would otherwise work out from the text.
type Options struct {
	Separator    byte
	Decimal      byte
	UsualDecimal byte // the mark of earlier tables, for numbers such as 1,234 that nothing else settles
	Skip         int  // lines
	Header       Presence
	Label        string     // a name that marks its row as the header
	FileSize     int64      // bounds the memory that the cells may take; 0 if there is no file
	Exact        bool       // a program wrote the text, and each line is a row
	Numbered     bool       // each row has one more cell than the header, its line in the file that the text was made from
	Declared     []Declared // by column, as far as the format has types
}

// ErrLongLine is the error for a line of more than [MaxLine] bytes.
var ErrLongLine = errors.New("the line is longer than the limit of 64 MiB; check that this is a table")

// ErrEmpty is the error for a table without rows.
var ErrEmpty = errors.New("there are no rows of data; check that the file was saved in full")

var (
	errEncoding = errors.New("the text is not UTF-8, and nothing says which encoding it has; save it as UTF-8, or name the encoding: " +
		"for Western European text from Windows, data.Encoding(charmap.Windows1252), with charmap from golang.org/x/text/encoding/charmap")
	sepLine = regexp.MustCompile(`^"?(?i:sep)=([\t -~])"?[,;]*(\r\n|\r|\n)`)
)

// Parse reads delimited UTF-8 text, which the sheet keeps.
func Parse(text []byte, o Options) (*Sheet, error) { return Reparse(text, o, nil, nil) }

// Reparse is like [Parse], but takes what it can from a memo of the same text and options,
// and calls done with each stretch of text that it will not need for a while. Both may
// be nil. If the memo has a [Head], the text may end after that.
func Reparse(text []byte, o Options, memo *Memo, done func([]byte)) (*Sheet, error) {
	if done == nil {
		done = keep
	}
	s := &Sheet{Text: text, Layout: Layout{FileSize: o.FileSize}}
	h, p, err := s.readHeading(sampleTable(text, o), o)
	if err != nil {
		return nil, err
	}
	if memo != nil {
		s.Starts, s.Rows = memo.Starts, len(memo.Starts)-1
	} else if err := s.findRows(p, done); err != nil {
		return nil, err
	}
	if !o.Exact && (memo == nil || memo.Head == nil) { // a text with a head has no footer
		s.noteFooter(s.dropFooter(h))
	}
	if s.Rows == 0 || len(s.Columns) == 0 {
		return nil, ErrEmpty
	}
	if memo != nil {
		s.widen(h, len(memo.Columns))
		v := newVote(s, o)
		v.countRows(s, memo.Voters)
		return s, s.recall(memo, v.declare(s), done)
	}
	columns, notes := slices.Clone(s.Columns), s.Notes
	err = s.readCells(newVote(s, o), done)
	if err != nil && h.named > len(columns) { // a row below the sample may fill an unnamed column
		s.Columns, s.Notes = columns, notes
		s.widen(h, s.widest(p))
		err = s.readCells(newVote(s, o), done)
	}
	return s, err
}

// widest returns the most cells that any row from p on fills.
func (s *Sheet) widest(p int) (most int) {
	for finder := s.Dialect.rows(s.Text, p); ; {
		start, end, err := finder.next()
		if err != nil || start == end { // the full pass reports the error
			return most
		}
		n := 0
		_, _ = s.Dialect.fields(s.Text[:end], start, func(from, to int, _ bool) bool {
			if n++; len(cell.Trim(s.Text[from:to])) > 0 {
				most = max(most, n)
			}
			return true
		})
	}
}

// widen gives s up to so many columns, as far as the header has blank cells for them.
func (s *Sheet) widen(h heading, columns int) {
	known := len(s.Columns)
	if s.Spare = max(0, min(columns, h.named, MaxColumns)-known); s.Spare > 0 {
		s.Columns = append(s.Columns, Name(append(s.Header(), make([]string, s.Spare)...))[known:]...)
	}
}

// sampleTable returns the first rows after the skipped lines and any sep= line.
func sampleTable(text []byte, o Options) sample {
	p := skipLines(text, o.Skip)
	if m := sepLine.FindSubmatch(text[p:min(len(text), p+1<<10)]); m != nil && !o.Exact {
		if p += len(m[0]); o.Separator == 0 {
			o.Separator = m[1][0]
		}
	}
	return sniff(text, p, o.Separator)
}

// readHeading sets the dialect and the columns of s, and returns where the rows of data begin.
func (s *Sheet) readHeading(sampled sample, o Options) (h heading, p int, err error) {
	if len(sampled.rows) == sampled.remarks {
		_, _, err := sampled.Dialect.rows(s.Text, sampled.start).next()
		return h, 0, cmp.Or(err, ErrEmpty)
	}
	if err := CheckSize(1, sampled.width); err != nil && !o.Numbered {
		return h, 0, err
	}
	s.Dialect, s.Numbered, h = sampled.Dialect, o.Numbered, newHeading(sampled)
	first, err := h.begin(s, o)
	for j := range s.Columns {
		c := &s.Columns[j]
		if j < len(o.Declared) {
			c.Declared = o.Declared[j]
		}
		c.Watched = c.Declared != Undeclared && c.Declared != Numeric || o.Label != "" && cell.FoldName(c.Name) == cell.FoldName(o.Label) ||
			slices.ContainsFunc(h.rows[first:], func(r sampleRow) bool { return j < len(r.kinds) && r.kinds[j] == cell.Word })
	}
	if first == 0 {
		return h, sampled.start, err
	}
	return h, h.rows[first-1].end, err
}

// readCells gives values to the rows that were found.
func (s *Sheet) readCells(v *vote, done func([]byte)) error {
	if needed := len(s.Columns) - s.Spare; s.Rows*needed > len(s.Text)+1 { // a cell takes a byte, so some row is short: find it before making room
		for i := range s.Rows {
			if s.Dialect.width(s.row(i)) < needed {
				return s.widthError(i)
			}
		}
	}
	if err := ForCells.Check(s.Rows, len(s.Columns), s.FileSize); err != nil {
		return err
	}
	if err := v.count(s); err != nil {
		return err
	}
	values, err := s.scan(index.UpTo(len(s.Columns)), v.declare(s), done)
	s.Values, s.Stride = values, len(s.Columns)
	return err
}

func keep([]byte) {}

func skipLines(text []byte, lines int) (p int) {
	for ; lines > 0 && p < len(text); lines-- {
		for !endsLine(text, p) {
			p++
		}
		if bytes.HasPrefix(text[p:], []byte("\r\n")) {
			p++
		}
		p = min(p+1, len(text))
	}
	return p
}

// findRows notes where each row from p on begins.
func (s *Sheet) findRows(p int, done func([]byte)) error {
	const typical, stretch = 1 << 10, 1 << 14 // rows that show their usual length, and rows between checks
	for finder := s.Dialect.rows(s.Text, p); ; s.Rows++ {
		start, end, err := finder.next()
		if err != nil {
			return err
		}
		if s.Starts = append(s.Starts, int64(start)); start == end {
			return CheckSize(s.Rows, len(s.Columns))
		}
		if s.Rows == typical { // room for the likely number of rows saves growing step by step
			s.Starts = slices.Grow(s.Starts, min(MaxRows, len(s.Text)/((start-p)/typical+1)*9/8))
		}
		if s.Rows%stretch == 0 && s.Rows > 0 {
			if err := CheckSize(s.Rows, len(s.Columns)); err != nil {
				return err
			}
			done(s.Text[s.Starts[s.Rows-stretch]:start])
		}
	}
}

// maxFooter is the most rows that a footer may have.
const maxFooter = 10

// dropFooter removes and returns the remarks and totals at the end, but never a table's first row.
func (s *Sheet) dropFooter(h heading) (footer []sampleRow) {
	row := func(i int) sampleRow { return s.Dialect.sampleRow(s.Text, int(s.Starts[i]), int(s.Starts[i+1])) }
	end := s.Rows
	if slices.ContainsFunc(h.top(), sampleRow.isFence) { // all that follows the closing one is a remark
		for i := s.Rows - 1; i >= max(0, s.Rows-maxFooter) && end == s.Rows; i-- {
			if row(i).isFence() {
				end = i
			}
		}
	}
	for s.Rows > 0 && s.FirstRow+s.Rows > 1 && len(footer) < maxFooter {
		last := row(s.Rows - 1)
		if last.start += s.offset; s.Rows <= end && !h.isFooter(last) {
			break
		}
		footer = slices.Insert(footer, 0, last)
		s.Rows, s.Starts, s.footer = s.Rows-1, s.Starts[:s.Rows], len(footer)
	}
	return footer
}

func (s *Sheet) noteFooter(footer []sampleRow) { s.noteSkipped(footer, "below the table") }

func (s *Sheet) widthError(row int) error {
	n := s.Dialect.width(s.row(row))
	advice := "add the missing cells, which may be blank"
	if n > len(s.Columns) {
		advice = "put quotes around a cell that holds the separator"
	}
	return s.Errorf(row, -1, "the row has %s and the table has %s; %s (cells were split at %v: data.Separator changes that, and data.SkipLines passes over a title)",
		counted(n, "cell"), counted(len(s.Columns), "column"), advice, s.Dialect)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "one " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
