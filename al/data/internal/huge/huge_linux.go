package huge

import (
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func advise(values []float64) {
	_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values)), unix.MADV_HUGEPAGE) // only advice
}

func fits(bytes int64) bool {
	// A container's limit kills the process when pages are touched, and not when they are mapped.
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if most, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && bytes > most {
		return false
	}
	trial, err := unix.Mmap(-1, 0, int(bytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return err == nil && unix.Munmap(trial) == nil
}
