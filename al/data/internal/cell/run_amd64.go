package cell

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../scan_amd64.s -stubs ../stubs_amd64.go -pkg cell

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// ScanRun reads into dst the adjacent fields of a line, from p on, that are numbers
// without an exponent. It returns their count and where the last ends. The values
// are those of [Scan], to which it may leave any field. dst must not be empty.
func ScanRun(dst []float64, text []byte, p int, separator, mark byte) (count, end int) {
	if !hasVectors || p < 32 { // a vector ends with the number, and so begins before it
		return 0, 0
	}
	return scanRunAVX2(dst, text, p, separator, mark)
}
