package store

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/internal/parallel"
)

// page is how many bytes of a text are read and checked together.
const page = 16 << 10

// HashOf returns the hash of a file's bytes.
func HashOf(content []byte) Hash { return xxh3.Hash128(content).Bytes() }

// InPlace is a text that stays in its file. It outlasts the removal or replacement
// of that file, and notices if it is overwritten.
type InPlace struct {
	file    *os.File // closed by the garbage collector
	start   int
	mapped  []byte
	sums    []byte    // a hash of each page
	windows sync.Pool // of *window
}

// Map returns the text of a slot's file from an offset on. Its bytes are valid until
// [InPlace.Unmap], and touching them, as Map does, is a fault if the file has been cut short.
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
	text = t.mapped[start:]
	t.sums = make([]byte, (len(text)+page-1)/page*8)
	parallel.Chunks(len(text), block, func(lo, hi int) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		for at := lo; at < hi; at += page {
			binary.LittleEndian.PutUint64(t.sums[at/page*8:], xxh3.Hash(text[at:min(at+page, hi)]))
		}
		Release(text[lo:hi])
	})
	return t, text, nil
}

// Hash returns a hash of the whole text.
func (t *InPlace) Hash() Hash { return HashOf(t.sums) }

// Unmap ends the mapping. [InPlace.Lend] goes on serving the text.
func (t *InPlace) Unmap() {
	unmap(t.mapped)
	t.mapped = nil
}

// ErrChanged is the error for a text that is no longer in its file.
var ErrChanged = errors.New("the file has changed since it was opened; read it again once it is saved")

// window is some whole pages of the text.
type window struct {
	offset int
	text   []byte
}

// Lend passes a part of the text to use, which must not keep it, or returns [ErrChanged].
func (t *InPlace) Lend(from, to int, use func(text []byte)) error {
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
			return ErrChanged
		}
	}
	use(w.text[from-w.offset : to-w.offset])
	t.windows.Put(w)
	return nil
}

// ReadAt is like [InPlace.Lend], but copies. All of p must lie within the text.
func (t *InPlace) ReadAt(p []byte, offset int64) (n int, err error) {
	err = t.Lend(int(offset), int(offset)+len(p), func(text []byte) { n = copy(p, text) })
	return n, err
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
