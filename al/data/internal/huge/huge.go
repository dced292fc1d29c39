// Package huge allocates the arrays that hold whole tables.
package huge

// Floats returns n zeros, on huge pages where the system offers them. Faulting
// in small pages one by one would cost about as much as parsing their numbers.
func Floats(n int) []float64 {
	values := make([]float64, n)
	if n >= 1<<19 {
		advise(values)
	}
	return values
}

// margin is the memory that is left for all else.
const margin = 256 << 20

// Fits reports whether the system would grant so many bytes now, as far as it
// tells. Go cannot recover from an allocation that fails.
func Fits(bytes int64) bool { return bytes < margin/4 || fits(bytes+margin) }
