// Package store keeps parsed tables in a bounded folder that is safe to delete,
// and gives access to texts that are too large for the heap.
//
// An entry is some sections of bytes, the path of the file that they came from,
// and a footer with the hash of that file's content, so it cannot be stale. Entries
// appear by renaming and their sections never change, so they can be mapped into
// memory, and a checksum catches one that a crash has torn.
package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	version     = 5
	suffix      = ".table"
	draftPrefix = "draft-"
	maxEntries  = 256 // keeps a Sweep short
)

// bound is the most bytes that the entries may take together.
var bound int64 = 8 << 30

// Hash identifies content.
type Hash = [16]byte

// Slot is the place for one way of reading one file.
type Slot struct {
	Path    string // absolute
	File    fs.FileInfo
	Options string
}

// prefix begins the names of all entries of the slot's file.
func (s Slot) prefix() string { return fmt.Sprintf("%016x-", xxh3.HashString(s.Path)) }

func (s Slot) name() string {
	return fmt.Sprintf("%s%016x%s", s.prefix(), xxh3.HashString(s.Options), suffix)
}

// stamp tells a changed file without reading it. It serves the clean-up alone.
type stamp struct{ Size, Modified int64 }

func stampOf(file fs.FileInfo) stamp { return stamp{file.Size(), file.ModTime().UnixNano()} }

func (s stamp) outdated(path string) bool {
	file, err := os.Stat(path)
	return err != nil || stampOf(file) != s
}

type footer struct {
	Stamp      stamp
	Lengths    [sections]int64
	PathLength uint16
	Content    Hash
	Checksum   uint64 // of the sections
	Version    uint64
}

// readFooter returns an entry's footer and its position, unless it is of another version or does not fit the entry.
func readFooter(entry *os.File) (foot footer, at int64, ok bool) {
	info, err := entry.Stat()
	if err != nil {
		return foot, 0, false
	}
	raw := make([]byte, binary.Size(foot))
	at = info.Size() - int64(len(raw))
	if _, err := entry.ReadAt(raw, at); err != nil {
		return foot, 0, false
	}
	_, _ = binary.Decode(raw, binary.LittleEndian, &foot) // raw has the right size
	rest := at - int64(foot.PathLength)
	for _, n := range foot.Lengths {
		if n < 0 || n > rest {
			return foot, 0, false
		}
		rest -= padded(n)
	}
	return foot, at, foot.Version == version && rest == 0
}

// Folder returns the cache's folder of the given name, creating it if need be.
func Folder(name string) (string, error) {
	folder, err := locate(name)
	if err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o700)
}

// Enabled reports whether there is to be a cache.
func Enabled() bool {
	_, err := locate("tables")
	return err == nil
}

func locate(name string) (string, error) {
	switch root := os.Getenv("QUERIST_CACHE"); root {
	case "off":
		return "", errors.New("QUERIST_CACHE is off")
	case "":
		base, err := os.UserCacheDir()
		return filepath.Join(base, "querist", name), err
	default:
		return filepath.Join(root, name), nil
	}
}

// list returns the folder of entries and what is in it, as far as it can be read.
func list() (folder string, listing []fs.DirEntry) {
	folder, err := locate("tables")
	if err == nil {
		listing, _ = os.ReadDir(folder)
	}
	return folder, listing
}

// Sweep removes the entries whose file is gone or has changed, those of other
// versions, and the drafts that a killed process left. Of the rest, it removes
// the least recently used that are past the bounds.
func Sweep() {
	folder, listing := list()
	var entries []fs.FileInfo
	for _, item := range listing {
		info, err := item.Info()
		switch path := filepath.Join(folder, item.Name()); {
		case err != nil || !info.Mode().IsRegular() || !strings.HasSuffix(path, suffix):
		case obsolete(path):
			_ = os.Remove(path)
		case !strings.HasPrefix(item.Name(), draftPrefix):
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), strings.Compare(a.Name(), b.Name()))
	})
	room := bound
	for k, entry := range entries {
		if room -= entry.Size(); room < 0 || k >= maxEntries {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// obsolete reports whether an entry or a draft is of no further use.
func obsolete(path string) bool {
	entry, err := os.Open(path)
	if err != nil {
		return false
	}
	defer entry.Close()
	if strings.HasPrefix(filepath.Base(path), draftPrefix) {
		return claim(entry)
	}
	foot, at, ok := readFooter(entry)
	source := make([]byte, foot.PathLength)
	if _, err := entry.ReadAt(source, at-int64(len(source))); !ok || err != nil {
		return true
	}
	return foot.Stamp.outdated(string(source))
}
