package store

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/internal/parallel"
)

// page is how many bytes of a text are read and checked together.
const page = 16 << 10

// Sums is a hash of each page of a text.
type Sums []byte

// Sum hashes a text on all cores, and calls done with each stretch that it has finished.
func Sum(text []byte, done func([]byte)) Sums {
	sums := make(Sums, (len(text)+page-1)/page*8)
	parallel.Chunks(len(text), block, func(lo, hi int) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may be cut short
		for at := lo; at < hi; at += page {
			binary.LittleEndian.PutUint64(sums[at/page*8:], xxh3.Hash(text[at:min(at+page, hi)]))
		}
		done(text[lo:hi])
	})
	return sums
}

// Hash returns the hash of the whole text.
func (s Sums) Hash() Hash { return xxh3.Hash128(s).Bytes() }

// InPlace is a text that stays in its file. It outlasts the removal or replacement
// of that file, and notices if it is overwritten.
type InPlace struct {
	file    *os.File // closed by the garbage collector
	start   int
	mapped  []byte
	sums    Sums
	windows sync.Pool // of *window
	changed atomic.Bool
}

// Map returns the text of a slot's file from an offset on. Its bytes are valid until
// [InPlace.Unmap], and touching them is a fault if the file has been cut short.
func Map(slot Slot, start int) (t *InPlace, text []byte, err error) {
	t = &InPlace{start: start}
	if t.file, err = os.Open(slot.Path); err != nil {
		return nil, nil, err
	}
	if info, err := t.file.Stat(); err != nil || !os.SameFile(info, slot.File) {
		return nil, nil, errors.Join(ErrChanged, t.file.Close())
	}
	if t.mapped, err = mapFile(t.file, int(slot.File.Size())); err != nil {
		return nil, nil, errors.Join(err, t.file.Close())
	}
	return t, t.mapped[start:], nil
}

// Unmap ends the mapping. From then on, [InPlace.Lend] serves the text that has these sums.
func (t *InPlace) Unmap(sums Sums) {
	unmap(t.mapped)
	t.mapped, t.sums = nil, sums
}

// ErrChanged is the error for a text that is no longer in its file.
var ErrChanged = errors.New("the file has changed since it was opened; read it again once it is saved")

// Err returns [ErrChanged] once [InPlace.Lend] has met a part that has changed.
func (t *InPlace) Err() error {
	if t.changed.Load() {
		return ErrChanged
	}
	return nil
}

// window is some whole pages of the text.
type window struct {
	offset int
	text   []byte
}

// Lend passes a part of the text to use, which must not keep it. If that part
// has changed, it passes as many empty lines.
func (t *InPlace) Lend(from, to int, use func(text []byte)) {
	w, _ := t.windows.Get().(*window)
	if w == nil {
		w = new(window)
	}
	if from < w.offset || to > w.offset+len(w.text) {
		w.offset = from - from%page
		size := to - w.offset + -to&(page-1)
		w.text = slices.Grow(w.text[:0], size)[:size]
		n, _ := t.file.ReadAt(w.text, int64(t.start+w.offset)) // the sums show any failure
		if n < to-w.offset || !t.holds(w.text[:n], w.offset) {
			t.changed.Store(true)
			use(slices.Repeat([]byte{'\n'}, to-from))
			return
		}
	}
	use(w.text[from-w.offset : to-w.offset])
	t.windows.Put(w)
}

// holds reports whether some pages are those that the text has at an offset.
func (t *InPlace) holds(pages []byte, offset int) bool {
	sums := t.sums[offset/page*8:]
	for p := range slices.Chunk(pages, page) {
		if xxh3.Hash(p) != binary.LittleEndian.Uint64(sums) {
			return false
		}
		sums = sums[8:]
	}
	return true
}
