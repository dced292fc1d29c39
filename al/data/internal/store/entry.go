package store

import (
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/querist-al/querist/al/internal/parallel"
)

// Entry is a parsed table. It stays readable after it is removed from the cache.
type Entry struct {
	// Content is the hash of the file that it came from.
	Content Hash

	file     *os.File // closed by the garbage collector
	seal     seal
	sections [sections][]byte
	windows  sync.Pool // of *window
}

// mappings holds the entries in use, by path. They stay mapped for good, since
// the garbage collector cannot tell when a matrix in one is dropped.
var mappings sync.Map

type mapping struct {
	file  fs.FileInfo
	bytes []byte
}

// Open returns the entry in a slot, or nil unless it is whole and came from the
// content that content hashes.
func Open(slot Slot, content func() Hash) (entry *Entry) {
	folder, err := locate("tables")
	if err != nil {
		return nil
	}
	file, err := os.OpenFile(filepath.Join(folder, slot.name()), os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	defer func() {
		if entry == nil {
			_ = file.Close()
		}
	}()
	info, err := file.Stat()
	foot, size, ok := readFooter(file)
	if err != nil || !ok || foot.Stamp.Size != slot.File.Size() {
		return nil
	}
	found, _ := mappings.Load(file.Name())
	kept, _ := found.(mapping)
	all, reused := kept.bytes, os.SameFile(kept.file, info) && len(kept.bytes) == int(size)
	if !reused {
		if all, err = mapFile(file, int(size)); err != nil {
			return nil
		}
	}
	e, rest := &Entry{file: file}, all
	for k, n := range foot.Lengths {
		e.sections[k], rest = rest[:n:n], rest[padded(n):]
	}
	var hashing sync.WaitGroup
	hashing.Go(func() { e.Content = content() })
	sum := e.checksum()
	hashing.Wait()
	if e.seal = newSeal(e.Content, foot.Nonce); sum != foot.Checksum || e.seal.keyCheck() != foot.KeyCheck {
		if !reused {
			unmap(all)
		}
		return nil
	}
	mappings.Store(file.Name(), mapping{info, all})
	// Only the clean-up depends on these two. The file may have been saved again as it was.
	if now := stampOf(slot.File); now != foot.Stamp {
		_ = binary.Write(io.NewOffsetWriter(file, size), binary.LittleEndian, now)
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now())
	return e
}

func (e *Entry) checksum() uint64 {
	var sum atomic.Uint64
	for k := range sections {
		e.eachBlock(k, func(stored []byte, offset int) { sum.Add(blockSum(stored, k, offset)) })
	}
	return sum.Load()
}

// eachBlock visits the blocks of a section on all cores, and keeps no encrypted one in memory.
func (e *Entry) eachBlock(k Section, visit func(stored []byte, offset int)) {
	section := e.sections[k]
	parallel.Chunks(len(section), block, func(lo, hi int) {
		visit(section[lo:hi], lo)
		if k.sealed() {
			Release(section[lo:hi])
		}
	})
}

// Stored returns a section as the entry has it, encrypted or not.
func (e *Entry) Stored(k Section) []byte { return e.sections[k] }

// Decrypt writes an encrypted section to dst, which has its size.
func (e *Entry) Decrypt(dst []byte, k Section) {
	e.eachBlock(k, func(sealed []byte, offset int) { e.seal.apply(dst[offset:], sealed, k, offset) })
}

// window is a decrypted part of the text.
type window struct {
	offset int
	text   []byte
}

// Lend passes a part of the text to use, which must not keep it.
func (e *Entry) Lend(from, to int, use func(text []byte)) {
	const ahead = 4 << 10 // rows are mostly read in order
	w, _ := e.windows.Get().(*window)
	if w == nil {
		w = new(window)
	}
	if from < w.offset || to > w.offset+len(w.text) {
		w.offset = from - from%alignment
		mapped := e.sections[Text][w.offset:min(to+ahead, len(e.sections[Text]))]
		w.text = slices.Grow(w.text[:0], len(mapped))[:len(mapped)]
		// Touching the mapping would keep a whole block in memory for each row.
		if _, err := e.file.ReadAt(w.text, int64(w.offset)); err != nil {
			copy(w.text, mapped)
		}
		e.seal.apply(w.text, w.text, Text, w.offset)
	}
	use(w.text[from-w.offset : to-w.offset])
	e.windows.Put(w)
}
