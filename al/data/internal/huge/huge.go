// Package huge allocates the arrays that hold whole tables.
package huge

import (
	"strings"
	"unsafe"
)

// least is the number of floats from which an array is worth any care: two huge pages.
const least = 1 << 19

// Floats returns n zeros, on huge pages where the system offers them. Faulting
// in small pages one by one would cost about as much as parsing their numbers.
func Floats(n int) []float64 {
	values := make([]float64, n)
	if n >= least {
		advise(values)
	}
	return values
}

// Unset is like [Floats] for a caller that sets every value, which until then may
// be anything. Where memory is used again, that spares a pass over it.
func Unset(n int) []float64 {
	if n < least {
		return make([]float64, n)
	}
	var room strings.Builder // the one allocator that does not clear
	room.Grow(8 * n)
	room.WriteByte(0)
	values := unsafe.Slice((*float64)(unsafe.Pointer(unsafe.StringData(room.String()))), n)
	advise(values)
	return values
}

// margin is the memory that is left for all else.
const margin = 256 << 20

// Fits reports whether the system would grant so many bytes now, as far as it
// tells. Go cannot recover from an allocation that fails.
func Fits(bytes int64) bool { return bytes < margin/4 || fits(bytes+margin) }
