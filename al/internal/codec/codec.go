// Package codec turns fitted values into bytes and back, with encoding/gob.
//
// The names of their exported fields, and the names under which their types are
// registered, are therefore part of the model file's format.
package codec

import (
	"bytes"
	"encoding/gob"
	"errors"
)

// ErrShape is the error for a decoded value whose parts do not fit together.
var ErrShape = errors.New("its parts do not fit together")

// Marshal returns the exported fields of v.
func Marshal(v any) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(v)
	return data.Bytes(), err
}

// Decoded is a value that was read from a file, which anyone may have written.
type Decoded interface {
	// Valid reports whether the value can be used without a panic, an endless
	// loop, or memory out of all proportion to its size. It may also derive what the file leaves out.
	Valid() bool
}

// Unmarshal is the inverse of [Marshal]. v must be a pointer.
func Unmarshal(data []byte, v Decoded) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(v); err != nil {
		return err
	}
	if !v.Valid() {
		return ErrShape
	}
	return nil
}

// ValidClasses reports whether a decoded model may have so many classes. The bound
// is far above what a table can have, and keeps a block of logits small.
func ValidClasses(n int) bool { return n >= 2 && n <= 1<<14 }
