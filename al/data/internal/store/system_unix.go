//go:build unix

package store

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapFile maps privately, so a stray write to a matrix neither crashes nor reaches the file.
func mapFile(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
}

func unmap(b []byte) { _ = unix.Munmap(b) }

// claim locks a draft until it is closed, and reports false if its writer holds it.
func claim(draft *os.File) bool {
	return !errors.Is(unix.Flock(int(draft.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

// Release gives back the memory behind a stretch of an entry or a scratch
// file. The system reads it again when it is next needed.
func Release(text []byte) {
	page := os.Getpagesize()
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(text))) & uintptr(page-1))
	if len(text) >= skip+page {
		_ = unix.Madvise(text[skip:][:(len(text)-skip)/page*page], unix.MADV_DONTNEED) // only advice
	}
}
