package store

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
)

// Scratch holds a text outside the heap, in a file that has no name and ends with the process.
type Scratch struct {
	file *os.File
	text []byte
	size int64
	// Failed is set once the disk has refused the text.
	Failed bool
}

// NewScratch returns an empty scratch file. The caller must Close it.
func NewScratch() (*Scratch, error) {
	file, err := newDraft()
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil && !errors.Is(err, fs.ErrNotExist) { // a Sweep may be quicker
		return nil, errors.Join(err, file.Close())
	}
	return &Scratch{file: file}, nil
}

// Write appends to the text.
func (s *Scratch) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.size += int64(n)
	s.Failed = s.Failed || err != nil
	return n, err
}

// Text returns what was written, which is valid for as long as s is reachable.
func (s *Scratch) Text() (text []byte, err error) {
	if s.size == 0 {
		return nil, nil
	}
	if s.text, err = mapFile(s.file, int(s.size)); err != nil {
		s.Failed = true
		return nil, err
	}
	runtime.AddCleanup(s, unmap, s.text)
	return s.text, nil
}

// Close closes the file. The text stays valid.
func (s *Scratch) Close() { _ = s.file.Close() }
