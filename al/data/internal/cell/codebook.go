package cell

import (
	"math/bits"

	"github.com/querist-al/querist/al/internal/splitmix"
)

// Codebook maps a few cells to small numbers. It is consulted for every cell of
// a category, where it is several times quicker than a map.
type Codebook struct {
	slots []slot // at most an eighth full, so a probe seldom goes on
	shift uint
}

type slot struct {
	cell Cell
	code int
}

// NewCodebook returns the codebook of some codes. A cell whose code is −1 is left out.
func NewCodebook(codes map[Cell]int) Codebook {
	size := bits.Len(uint(8*len(codes) + 8))
	b := Codebook{make([]slot, 1<<size), uint(64 - size)}
	for k := range b.slots {
		b.slots[k].code = -1
	}
	for c, code := range codes {
		*b.find(c) = slot{c, code}
	}
	return b
}

// Code returns a cell's code, or −1 if it has none.
func (b Codebook) Code(c Cell) int { return b.find(c).code }

// find returns the slot that holds c, or else the free one where it would go.
func (b Codebook) find(c Cell) *slot {
	for k := uint64(c) * splitmix.Golden >> (b.shift & 63); ; k = (k + 1) & uint64(len(b.slots)-1) {
		if s := &b.slots[k]; s.cell == c || s.code == -1 {
			return s
		}
	}
}
