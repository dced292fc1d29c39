// Package suite is what the protocols of the benchmarks share.
package suite

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Order returns n rows by the SHA-256 of "repeat:row", as the peers' scripts order them.
func Order(n, repeat int) []int {
	order, hashes := make([]int, n), make([][sha256.Size]byte, n)
	for row := range order {
		order[row], hashes[row] = row, sha256.Sum256(fmt.Appendf(nil, "%d:%d", repeat, row))
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(hashes[a][:], hashes[b][:]) })
	return order
}
