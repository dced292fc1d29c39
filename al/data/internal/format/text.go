package format

import (
	"bytes"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
)

const (
	// cacheFrom is the size of text from which the cache pays.
	cacheFrom = 256 << 10
	// inPlaceFrom is the size of file from which a copy would cost more than all else on reopening.
	inPlaceFrom = 64 << 20
	// allLines is the limit on a conversion that has none.
	allLines = 0
)

// text is the bytes of a file, as they are or converted to delimited text.
type text struct {
	Plan
	bytes   []byte
	scratch *store.Scratch // if that holds the bytes
	inPlace *store.InPlace // if the file itself does, or is the source of a head
	rest    sheet.Lender   // of the whole text, if the bytes are only its head
}

// readText reads a file that begins with head, and is no workbook.
func (r reading) readText(head []byte) (*sheet.Sheet, error) {
	rest := bytes.TrimPrefix(head, []byte("\ufeff"))
	if r.options.Encoding != nil || bytes.HasPrefix(rest, []byte(gzipMagic)) || len(rest) > 0 && rest[0] >= 0xfe { // as in UTF-16
		return r.readConverted()
	}
	if err := checkText(rest); err != nil {
		return nil, err
	}
	if converter(rest, r.options) != nil {
		return r.readConverted()
	}
	return r.readVerbatim(len(head) - len(rest))
}

// readVerbatim reads a file that is delimited text from start on.
func (r reading) readVerbatim(start int) (*sheet.Sheet, error) {
	t, err := r.hold(start)
	if err != nil {
		return nil, err
	}
	defer t.unmap()
	if t.Options = r.options.Options; len(t.bytes) < cacheFrom || !store.Enabled() {
		return t.parse(nil)
	}
	return t.parse(r.lookUp(t))
}

// readConverted reads a file that is not. With the cache's help it may convert just the head.
func (r reading) readConverted() (*sheet.Sheet, error) {
	var c *cached
	if store.Enabled() {
		file, err := r.hold(0)
		if err != nil {
			return nil, err
		}
		c, r.file = r.lookUp(file), file.reader()
		c.file = r.file
		if t, ok := r.head(c.memo); ok {
			defer file.unmap()
			c.plan, t.inPlace = new(t.Plan), file.inPlace
			c.memo.Source = sheet.Source{Pickers: t.Pickers, Text: file.bytes, Lend: file.lend}
			return t.parse(c)
		}
		file.unmap()
	}
	t, err := r.convertAll()
	switch {
	case err != nil:
		return nil, err
	case c == nil || len(t.bytes) < cacheFrom:
		return t.parse(nil)
	case t.Finish == nil: // which would need all of the text
		c.plan = new(t.Plan)
	}
	return t.parse(c)
}

// hold returns the bytes of the file from start on, which no later change to it can alter unnoticed.
func (r reading) hold(start int) (t text, err error) {
	size := r.file.Size()
	if size >= inPlaceFrom && store.Enabled() {
		if t.inPlace, t.bytes, err = store.Map(r.slot, start); err == nil {
			return t, nil
		}
	}
	t.bytes = recast[byte](huge.Unset(int(size/8 + 1)))[:int(size)-start]
	_, err = io.ReadFull(io.NewSectionReader(r.file, int64(start), size), t.bytes)
	return t, err
}

// unmap ends the life of the bytes, if they are the file's own.
func (t text) unmap() {
	if t.inPlace != nil {
		t.inPlace.Unmap()
	}
}

// reader returns the bytes that a file is holding.
func (t text) reader() *io.SectionReader {
	var from io.ReaderAt = bytes.NewReader(t.bytes)
	if t.inPlace != nil {
		from = t.inPlace
	}
	return io.NewSectionReader(from, 0, int64(len(t.bytes)))
}

// head converts the lines that a memo needs, and reports whether they alone read as they do in the whole file.
func (r reading) head(memo *sheet.Memo) (t text, ok bool) {
	if memo == nil || memo.Head == nil {
		return t, false
	}
	t, err := r.convertInMemory(memo.Head.Lines)
	whole := sync.OnceValues(r.convertAll)
	t.rest = func(from, to int, use func([]byte)) error {
		all, err := whole()
		if err != nil {
			return err
		}
		return all.lend(from, to, use)
	}
	return t, err == nil && memo.Head.Begins(t.bytes, t.way())
}

func (r reading) convertAll() (t text, err error) {
	if r.file.Size() >= cacheFrom/8 { // it may unpack to far more
		if t.scratch, err = store.NewScratch(); err == nil {
			defer t.scratch.Close()
			if t.Plan, err = r.convert(t.scratch, allLines); err == nil {
				t.bytes, err = t.scratch.Text()
			}
			if err == nil || !t.scratch.Failed {
				return t, err
			}
		}
	}
	return r.convertInMemory(allLines)
}

func (r reading) convertInMemory(lines int) (text, error) {
	var converted bytes.Buffer
	if lines == allLines {
		converted.Grow(int(r.file.Size()))
	}
	plan, err := r.convert(&converted, lines)
	return text{Plan: plan, bytes: converted.Bytes()}, err
}

// convert writes the first lines of the file as delimited text.
func (r reading) convert(dst io.Writer, lines int) (Plan, error) {
	whole := io.NewSectionReader(r.file, 0, r.file.Size())
	if r.workbook {
		return Excel(dst, whole, lines, r.options)
	}
	plan, err := convertText(dst, whole, lines, r.options)
	plan.FileSize, plan.Label = whole.Size(), r.options.Label
	return plan, err
}

// lend is the text's [sheet.Lender].
func (t text) lend(from, to int, use func([]byte)) error {
	if t.inPlace != nil {
		return t.inPlace.Lend(from, to, use)
	}
	use(t.bytes[from:to])
	runtime.KeepAlive(t.scratch)
	return nil
}

// parse returns the sheet of a text, with the help of its place in the cache if that is not nil.
func (t text) parse(c *cached) (*sheet.Sheet, error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // for Read to recover from, if a mapped file is cut short
	var done func([]byte)
	if t.inPlace != nil || t.scratch != nil && len(t.bytes) >= inPlaceFrom {
		done = store.Release
	}
	var memo *sheet.Memo
	if c != nil {
		memo = c.memo
	}
	s, err := sheet.Reparse(slices.Clip(t.bytes), t.Options, memo, done)
	if runtime.KeepAlive(t.scratch); err != nil {
		return nil, err
	}
	if t.rest != nil {
		memo.Lend(s, t.way(), t.rest)
	} else if t.inPlace != nil || t.scratch != nil {
		s.Borrow(t.lend)
	}
	if c != nil {
		c.sheet, s.OnCache = s, c.update
	}
	if s = t.describe(s); t.Finish != nil {
		return t.Finish(s)
	}
	return s, nil
}
