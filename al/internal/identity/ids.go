package identity

import (
	"math"
	"math/bits"
)

// IDError says that a row's ID is missing, or is that of an Earlier row too.
type IDError struct{ Row, Earlier int } // Earlier is −1 for a missing one

// idIndex finds a row by the hash of its ID. Each reopening builds it, which for
// a map would take several times as long.
type idIndex struct {
	hashes []uint64 // by row
	rows   []int32  // from 1, at the first free place from their hash on; at most half full
}

// indexIDs returns the index of a table's ID column, or the first fault in it.
func indexIDs(t Table) (x idIndex, fault *IDError) {
	x = idIndex{make([]uint64, 0, t.Rows), make([]int32, 2<<bits.Len(uint(t.Rows)))}
	t.each(t.ID, func(row int, v float64) bool {
		if math.Float64bits(v) == Missing {
			fault = &IDError{row, -1}
			return false
		}
		x.hashes = append(x.hashes, hashOf(v))
		return true
	})
	for row, hash := range x.hashes {
		place := x.place(hash)
		if *place > 0 {
			return x, &IDError{row, int(*place) - 1}
		}
		*place = int32(row + 1)
	}
	return x, fault
}

// row returns the row whose ID has a hash, or −1.
func (x idIndex) row(hash uint64) int { return int(*x.place(hash)) - 1 }

// place returns where the row with a hash is, or else where it would go.
func (x idIndex) place(hash uint64) *int32 {
	for k := hash; ; k++ {
		if place := &x.rows[k&uint64(len(x.rows)-1)]; *place == 0 || x.hashes[*place-1] == hash {
			return place
		}
	}
}
