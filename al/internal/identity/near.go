package identity

import (
	"iter"
	"math/bits"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/splitmix"
)

// nearIndex finds the few rows that may differ from a given one in at most one
// column, on the coarsest grid. It hashes two sets of columns, each just large
// enough to tell most rows apart. Such a row agrees in one set or the other.
type nearIndex [2]struct {
	hashes []uint16 // by row
	// The rows with one hash form a chain. Both of these count rows from 1.
	last, previous []int32
}

func extendHash(hash, bin uint64) uint64 {
	return bits.RotateLeft64((hash^bin^bin>>32)*splitmix.Golden, 32)
}

// telling returns two sets of columns. In each, about one pair of rows in 500 agrees, or as few as can be.
func (v *view) telling() (sets [2][]*Column) {
	const sampleSize, rarity = 128, 500
	sample := v.distinctSample(sampleSize)
	hashes := [2][]uint64{make([]uint64, len(sample)), make([]uint64, len(sample))}
	equal, all := equalPairs(hashes[0])
	agreeing, trial := [2]int{equal, equal}, make([]uint64, len(sample))
	for _, c := range v.columns {
		k := 0
		if agreeing[1] > agreeing[0] {
			k = 1
		}
		if c == nil || agreeing[k]*rarity <= all {
			continue
		}
		for i, row := range sample {
			trial[i] = extendHash(hashes[k][i], grids[coarsest].bin(c.At(row)))
		}
		if equal, _ := equalPairs(trial); equal < agreeing[k] {
			sets[k], agreeing[k], hashes[k], trial = append(sets[k], c), equal, trial, hashes[k]
		}
	}
	return sets
}

func (v *view) indexNear() *nearIndex {
	const block = 256
	x, sets, buckets := new(nearIndex), v.telling(), 1<<min(16, bits.Len(uint(v.Rows)))
	for k := range x {
		x[k].hashes, x[k].last, x[k].previous = make([]uint16, v.Rows), make([]int32, buckets), make([]int32, v.Rows)
	}
	parallel.Workers(v.Rows, block, func() func(lo, hi int) {
		g, cells, hashes := grids[coarsest], make([]float64, block), make([]uint64, block)
		return func(lo, hi int) {
			for k, set := range sets {
				clear(hashes)
				for _, c := range set {
					c.Read(cells[:hi-lo], lo)
					for i, v := range cells[:hi-lo] {
						hashes[i] = extendHash(hashes[i], g.bin(v))
					}
				}
				for i, hash := range hashes[:hi-lo] {
					x[k].hashes[lo+i] = uint16(hash >> 16 & uint64(buckets-1))
				}
			}
		}
	})
	parallel.Chunks(len(x), 1, func(k, _ int) {
		last, previous := x[k].last, x[k].previous
		for row, hash := range x[k].hashes {
			previous[row], last[hash] = last[hash], int32(row+1)
		}
	})
	return x
}

// alike yields each row that shares a hash with the given one, itself included.
func (x *nearIndex) alike(row int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k, set := range x {
			for n := set.last[set.hashes[row]]; n > 0; n = set.previous[n-1] {
				if seen := k == 1 && x[0].hashes[n-1] == x[0].hashes[row]; !seen && !yield(int(n-1)) {
					return
				}
			}
		}
	}
}
