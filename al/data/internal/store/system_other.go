//go:build !unix

package store

import "os"

func mapFile(file *os.File, size int) ([]byte, error) {
	b := make([]byte, size)
	_, err := file.ReadAt(b, 0)
	return b, err
}

func unmap([]byte) {}

// claim takes no lock where an open file cannot be removed.
func claim(*os.File) bool { return true }

// Release does nothing where files are read and not mapped.
func Release([]byte) {}
