package store

import (
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/internal/parallel"
)

// Section is one part of an entry.
type Section int

// The sections, in their order. All but the last are the parts of a sheet.Memo.
const (
	Numbers Section = iota
	Coded
	Starts
	RowSums
	Lines
	Summaries
	Mask // a byte for each column: 1 if the entry has it, and otherwise 0
	sections
)

const (
	// block is how many bytes are written and checked together. It is a huge page,
	// which the system then maps in one step.
	block = 2 << 20
	// alignment is that of each section.
	alignment = 64
)

func padded(n int64) int64 { return n + -n&(alignment-1) }

// blockSum is the term in an entry's checksum for the block at an offset in a section.
func blockSum(stored []byte, k Section, offset int) uint64 {
	return xxh3.Hash(stored) * (uint64(k)<<56 | uint64(offset) | 1)
}

// Entry is the sections of a parsed table. They stay readable after it is removed from the cache.
type Entry [sections][]byte

// mappings holds the entries in use, by path. They stay mapped for good, since
// the garbage collector cannot tell when a matrix in one is dropped.
var mappings sync.Map

type mapping struct {
	file  fs.FileInfo
	bytes []byte
}

// Open returns the entry in a slot, if it is whole and came from the given content.
func Open(slot Slot, content Hash) (e Entry, found bool) {
	folder, err := locate("tables")
	if err != nil {
		return Entry{}, false
	}
	file, err := os.OpenFile(filepath.Join(folder, slot.name()), os.O_RDWR, 0)
	if err != nil {
		return Entry{}, false
	}
	defer file.Close()
	info, err := file.Stat()
	foot, size, ok := readFooter(file)
	if err != nil || !ok || foot.Content != content {
		return Entry{}, false
	}
	known, _ := mappings.Load(file.Name())
	kept, _ := known.(mapping)
	all, reused := kept.bytes, os.SameFile(kept.file, info) && len(kept.bytes) == int(size)
	if !reused {
		if all, err = mapFile(file, int(size)); err != nil {
			return Entry{}, false
		}
	}
	rest := all
	for k, n := range foot.Lengths {
		e[k], rest = rest[:n:n], rest[padded(n):]
	}
	if e.checksum() != foot.Checksum {
		if !reused {
			unmap(all)
		}
		return Entry{}, false
	}
	mappings.Store(file.Name(), mapping{info, all})
	// Only the clean-up depends on these two. The file may have been saved again as it was.
	if now := stampOf(slot.File); now != foot.Stamp {
		_ = binary.Write(io.NewOffsetWriter(file, size), binary.LittleEndian, now)
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now())
	return e, true
}

func (e Entry) checksum() uint64 {
	var sum atomic.Uint64
	for k := range sections {
		parallel.Chunks(len(e[k]), block, func(lo, hi int) { sum.Add(blockSum(e[k][lo:hi], k, lo)) })
	}
	return sum.Load()
}
