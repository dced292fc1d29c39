package sheet

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
)

// Pieces reads delimited UTF-8 text of any length as a sequence of sheets. Each
// has at least one row, and about size bytes of text and of values at most,
// unless a row needs more. Each owns its memory.
//
// Together they have the columns, rows and values that [Parse] gives for the
// whole text. A column's Orders, and the decimal marks, rest on all the pieces so
// far; the rest describes one piece. If a number shows that an earlier piece was
// read with the wrong decimal mark, that is an error. An error ends the sequence.
func Pieces(r io.Reader, o Options, size int) iter.Seq2[*Sheet, error] {
	return func(yield func(*Sheet, error) bool) {
		st := &stream{window: window{from: r, limit: MaxLine + size}, options: o, size: size}
		err := st.begin()
		for err == nil {
			var s *Sheet
			if s, err = st.next(); err == nil && (s == nil || !yield(s, nil)) {
				return
			}
		}
		yield(nil, err)
	}
}

// stream is what carries over from one piece to the next.
type stream struct {
	window
	options Options
	size    int

	layout  Layout // of a piece without rows
	heading heading
	vote    *vote
	rows    int
}

// begin reads what lies above the rows, from as much text as Parse would look at.
func (st *stream) begin() error {
	for n := max(st.size, 2*sampleBytes); ; {
		text, last, err := st.peek(n)
		if err != nil {
			return err
		}
		if lines := countLines(text); !last && 0 < lines && lines <= st.options.Skip {
			st.discard(len(text))
			st.options.Skip -= lines
			continue
		}
		sampled := sampleTable(text, st.options)
		if !last && sampled.short && n < st.limit {
			n *= 2
			continue
		}
		s := &Sheet{Text: text}
		h, p, err := s.readHeading(sampled, st.options)
		switch {
		case errors.Is(err, ErrEmpty) && !last:
			return st.stalled(text)
		case err != nil:
			return st.place(err)
		case len(s.Columns) == 0:
			return ErrEmpty
		}
		if last {
			s.widen(h, s.widest(p))
		} else { // any row to come may fill an unnamed column
			s.widen(h, h.named)
		}
		st.layout, st.heading, st.offset = s.Layout, h, 0 // the heading's positions count from here
		st.discard(p)
		return nil
	}
}

// next returns the next piece, or nil after the last.
func (st *stream) next() (*Sheet, error) {
	for n := st.size; ; {
		text, last, err := st.peek(n)
		if err != nil {
			return nil, err
		}
		s, err := st.cut(text, last)
		switch {
		case err != nil && (last || n >= st.limit || !errors.Is(err, errOpenQuote)):
			return nil, st.place(err)
		case s.Rows > 0:
			return s, st.fill(s)
		case last && st.rows == 0:
			return nil, ErrEmpty
		case last:
			return nil, nil
		case s.Starts[0] > 0: // blank lines
			st.discard(int(s.Starts[0]))
		case n >= st.limit:
			return nil, st.stalled(text)
		default:
			n *= 2
		}
	}
}

// cut finds the rows of a piece in text. Those that may be the footer, and a
// faulty one, are left for a later piece, so an error comes without rows.
func (st *stream) cut(text []byte, last bool) (*Sheet, error) {
	s := &Sheet{Layout: st.layout, Text: text, FirstRow: st.rows, offset: st.offset, linesBefore: st.lines}
	s.Notes = slices.Clone(s.Notes)
	most := max(1, st.size/8/len(s.Columns)) + maxFooter
	var err error
	for finder := s.Dialect.rows(text, 0); ; s.Rows++ {
		var start, end int
		start, end, err = finder.next()
		if s.Starts = append(s.Starts, int64(start)); err != nil || start == end || s.Rows == most {
			last = last && err == nil && start == end
			break
		}
	}
	if s.Last = last; !last && s.Dialect.Tabs > 0 && s.Rows > 0 && err == nil && bytes.IndexByte(s.row(s.Rows-1), '"') >= 0 {
		s.Rows, s.Starts = s.Rows-1, s.Starts[:s.Rows] // the next line may show that its quote is no stray
	}
	if !st.options.Exact {
		if footer := s.dropFooter(st.heading); last {
			s.noteFooter(footer)
		}
	}
	if s.Rows > 0 {
		return s, nil
	}
	return s, err
}

// fill moves the text of a piece out of the window, and reads its cells.
func (st *stream) fill(s *Sheet) error {
	s.Text, s.Columns = slices.Clip(bytes.Clone(s.Text[:s.Starts[s.Rows]])), slices.Clone(s.Columns)
	st.discard(len(s.Text))
	st.rows += s.Rows
	if st.vote == nil {
		st.vote = newVote(s, st.options)
	}
	err := s.readCells(st.vote, keep)
	for j, c := range s.Columns {
		st.layout.Columns[j].Orders = c.Orders // scanning adds to them
	}
	return err
}

// window is the part of a stream that has been read and is still needed.
type window struct {
	from   io.Reader
	buffer bytes.Buffer
	ended  bool
	limit  int // of the buffer

	offset, lines int // before the buffer
}

// peek returns the whole lines among the next n bytes, and reports whether they
// are the last. They are valid until it is called again.
func (w *window) peek(n int) (text []byte, last bool, err error) {
	n = min(n, w.limit)
	if missing := n + 1 - w.buffer.Len(); missing > 0 && !w.ended {
		_, err := io.CopyN(&w.buffer, w.from, int64(missing))
		if w.ended = errors.Is(err, io.EOF); err != nil && !w.ended {
			return nil, false, err
		}
	}
	if text = w.buffer.Bytes(); len(text) <= n {
		return text, true, nil
	}
	if text[n] == '\n' { // which a CR must not be parted from
		return text[:n+1], false, nil
	}
	return text[:bytes.LastIndexAny(text[:n], "\r\n")+1], false, nil
}

func (w *window) discard(n int) {
	w.offset, w.lines = w.offset+n, w.lines+countLines(w.buffer.Next(n))
}

// place makes the line of an error in the window count from the start of the stream.
func (w *window) place(err error) error {
	if at, ok := errors.AsType[*Error](err); ok {
		at.Line += w.lines
	}
	return err
}

// stalled returns the error for a full window whose whole lines, text, give no piece.
func (w *window) stalled(text []byte) error {
	return LineErrorf(w.lines+countLines(text)+1, "a line, or a stretch without rows of data, is longer than the limit of %d MiB; check that this is a table", MaxLine>>20)
}
