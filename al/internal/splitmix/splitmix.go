// Package splitmix scatters 64-bit integers.
package splitmix

// Golden is 2⁶⁴/φ. A product with it has high bits that differ even for neighbouring values.
const Golden = 0x9e3779b97f4a7c15

// Step is the SplitMix64 step, a bijection that scatters neighbouring values. Pool
// order and the hashes in journals rest on it, so its values must never change.
func Step(z uint64) uint64 {
	z += Golden
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
