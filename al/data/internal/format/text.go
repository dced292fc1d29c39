package format

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
)

const (
	// rules is part of each cache slot. Raise it with any change to how a text becomes a sheet.
	rules = 8
	// cacheFrom is the size of text from which the cache pays.
	cacheFrom = 256 << 10
	// inPlaceFrom is the size of file from which a copy would cost more than all else on reopening.
	inPlaceFrom = 64 << 20
)

// text is a file as delimited text.
type text struct {
	Plan
	bytes   []byte
	scratch *store.Scratch // if that holds the bytes
	inPlace *store.InPlace // if the file itself does
}

// text returns the delimited text of a file that begins with head.
func (r reading) text(head []byte) (t text, err error) {
	size := r.file.Size()
	if start, ok := verbatim(head, r.options); ok && !r.workbook {
		t.Options = r.options.Options
		if size >= inPlaceFrom && store.Enabled() {
			if t.inPlace, t.bytes, err = store.Map(r.slot, start); err == nil {
				return t, nil
			}
		}
		t.bytes = recast[byte](huge.Floats(int(size/8 + 1)))[:int(size)-start]
		_, err = io.ReadFull(io.NewSectionReader(r.file, int64(start), size), t.bytes)
		return t, err
	}
	if size >= cacheFrom/8 { // it may unpack to far more
		if t.scratch, err = store.NewScratch(); err == nil {
			defer t.scratch.Close()
			if t.Plan, err = r.convert(t.scratch); err == nil {
				t.bytes, err = t.scratch.Text()
			}
			if err == nil || !t.scratch.Failed {
				return t, err
			}
		}
	}
	converted := bytes.NewBuffer(make([]byte, 0, size))
	plan, err := r.convert(converted)
	return text{Plan: plan, bytes: converted.Bytes()}, err
}

// verbatim reports whether a file that begins with head is delimited UTF-8 text as it is, and from where on.
func verbatim(head []byte, o Options) (start int, ok bool) {
	rest := bytes.TrimPrefix(head, []byte("\ufeff"))
	needsDecoding := o.Encoding != nil || bytes.HasPrefix(rest, []byte(gzipMagic)) || len(rest) > 0 && rest[0] >= 0xfe // as in UTF-16
	return len(head) - len(rest), !needsDecoding && checkText(rest) == nil && converter(rest, o) == nil
}

// convert writes the file as delimited text.
func (r reading) convert(dst io.Writer) (Plan, error) {
	whole := io.NewSectionReader(r.file, 0, r.file.Size())
	if r.workbook {
		return Excel(dst, whole, r.options)
	}
	plan, err := convertText(dst, whole, whole.Size(), r.options)
	plan.Options.FileSize = whole.Size()
	return plan, err
}

// parse returns the sheet of a text, with the cache's help.
func (r reading) parse(t text) (s *sheet.Sheet, err error) {
	done := func([]byte) {}
	if len(t.bytes) >= inPlaceFrom && (t.scratch != nil || t.inPlace != nil) {
		done = store.Release
	}
	var sums store.Sums
	if t.inPlace != nil {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // for Read to recover from
		defer func() { t.inPlace.Unmap(sums) }()
	}
	var c *cached
	var memo *sheet.Memo
	if len(t.bytes) >= cacheFrom && store.Enabled() {
		sums = store.Sum(t.bytes, done)
		c = &cached{slot: r.slot, content: sums.Hash()}
		c.slot.Options = fmt.Sprintf("%d %+v %+v", rules, r.options, t.Options)
		memo = c.memo()
	}
	s, err = sheet.Reparse(slices.Clip(t.bytes), t.Options, memo, done)
	if runtime.KeepAlive(t.scratch); err != nil {
		return nil, err
	}
	if s.Owner = t.scratch; t.inPlace != nil {
		s.Text, s.Lend, s.TextErr = nil, t.inPlace.Lend, t.inPlace.Err
	}
	if c != nil {
		c.sheet, s.OnCache = s, c.update
	}
	if t.describe(s); t.Finish != nil {
		return t.Finish(s)
	}
	return s, nil
}
