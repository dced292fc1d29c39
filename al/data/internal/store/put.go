package store

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
)

// Source supplies the bytes of a section.
type Source struct {
	Size int
	// Read returns as many bytes as buffer has, from an offset that is a multiple of 8.
	// They may be in buffer or elsewhere.
	Read func(buffer []byte, offset int) []byte
}

// Bytes returns the source of b.
func Bytes(b []byte) Source {
	return Source{len(b), func(buffer []byte, offset int) []byte { return b[offset:][:len(buffer)] }}
}

// Put writes the entry for a slot, from the content that has the given hash. A
// cache that cannot be written is no fault, so it reports nothing.
func Put(slot Slot, content Hash, sources map[Section]Source) {
	foot := footer{Stamp: stampOf(slot.File), PathLength: uint16(len(slot.Path)), Content: content, Version: version}
	total := int64(binary.Size(foot) + len(slot.Path))
	for k, source := range sources {
		foot.Lengths[k] = int64(source.Size)
		total += padded(foot.Lengths[k])
	}
	if total > bound || foot.Stamp.outdated(slot.Path) {
		return
	}
	draft, err := newDraft()
	if err != nil {
		return
	}
	defer Sweep()
	defer os.Remove(draft.Name())
	defer draft.Close()
	claim(draft)
	buffer, start := make([]byte, block), int64(0)
	for k := range sections {
		for at, source := 0, sources[k]; at < source.Size; at += block {
			stored := source.Read(buffer[:min(block, source.Size-at)], at)
			foot.Checksum += blockSum(stored, k, at)
			if _, err := draft.WriteAt(stored, start+int64(at)); err != nil {
				return
			}
		}
		start += padded(foot.Lengths[k])
	}
	end, _ := binary.Append([]byte(slot.Path), binary.LittleEndian, foot) // a footer has a fixed size
	if _, err := draft.WriteAt(end, start); err == nil && draft.Close() == nil {
		_ = os.Rename(draft.Name(), filepath.Join(filepath.Dir(draft.Name()), slot.name()))
	}
}

// newDraft creates a file in the cache, for the user's eyes only.
func newDraft() (*os.File, error) {
	folder, err := Folder("tables")
	if err != nil {
		return nil, err
	}
	return os.CreateTemp(folder, draftPrefix+"*"+suffix)
}

// Restrict removes the entries of a slot's file, under any options, that have a
// column that mask lacks.
func Restrict(slot Slot, mask []byte) {
	folder, listing := list()
	for _, item := range listing {
		if path := filepath.Join(folder, item.Name()); strings.HasPrefix(item.Name(), slot.prefix()) && exceeds(path, mask) {
			_ = os.Remove(path)
		}
	}
}

func exceeds(path string, mask []byte) bool {
	entry, err := os.Open(path)
	if err != nil {
		return false
	}
	defer entry.Close()
	foot, at, ok := readFooter(entry)
	if !ok || foot.Lengths[Mask] != int64(len(mask)) { // its columns are others
		return !ok || foot.Lengths[Numbers]+foot.Lengths[Coded] > 0
	}
	extra := make([]byte, len(mask))
	_, err = entry.ReadAt(extra, at-int64(foot.PathLength)-padded(foot.Lengths[Mask]))
	for j := range extra {
		extra[j] &^= mask[j]
	}
	return err != nil || bytes.Contains(extra, []byte{1})
}
