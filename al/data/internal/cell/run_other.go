//go:build !amd64

package cell

const hasVectors = false

// ScanRun leaves every field to [Scan], as only amd64 has vector code for it.
func ScanRun([]float64, []byte, int, byte, byte) (count, end int) { return 0, 0 }
