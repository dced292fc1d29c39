package vec

import (
	"math"
	"sync"
)

// A key is a squared distance in float32 whose last bits give way to the centre's number.
// Keys order as unsigned integers do.
const (
	// MostCentres is the most that [Nearest] chooses among.
	MostCentres = 1 << 10
	keyColumns  = 64 // that the kernel takes at a time
)

// Singles returns the elements of m by row, in float32.
func Singles(m Mat) []float32 {
	singles := make([]float32, 0, m.rows*m.cols)
	for i := range m.rows {
		for j := range m.cols {
			singles = append(singles, float32(m.At(i, j)))
		}
	}
	return singles
}

type nearestScratch struct {
	points []float32
	keys   []uint32
}

var nearestScratches = sync.Pool{New: func() any { return new(nearestScratch) }}

// Nearest finds the k centres nearest to each column of block, where squares has k rows and
// the centres are the [Singles] of at least k rows. It stores the squared distances to column i in
// column i of squares, ascending, and the centres' numbers in found[k·i:k·(i+1)].
//
// The distances are those between the points in float32, cut to 14 bits, and ties go to the
// earlier centre. Every path gives the same result.
func Nearest(squares Mat, found []int, centres []float32, block Mat) {
	k, d := squares.rows, block.rows
	n := len(centres) / d
	need(0 < k && k <= n && n <= MostCentres && len(centres) == n*d && squares.cols == block.cols && len(found) == k*block.cols)
	work := nearestScratches.Get().(*nearestScratch)
	defer nearestScratches.Put(work)
	work.points, work.keys = append(work.points[:0], make([]float32, d*keyColumns)...), append(work.keys[:0], make([]uint32, k*keyColumns)...)
	for lo := 0; lo < block.cols; lo += keyColumns {
		part := block.columns(lo, min(lo+keyColumns, block.cols))
		narrow(work.points, keyColumns, part, nil, 1)
		kernel.nearest(work.keys, centres, work.points, n, d, k)
		for rank := range k {
			to, keys := squares.Row(rank)[lo:], work.keys[rank*keyColumns:][:part.cols]
			for i, key := range keys {
				to[i], found[k*(lo+i)+rank] = float64(math.Float32frombits(key&^(MostCentres-1))), int(key%MostCentres)
			}
		}
	}
}

// nearestGo stores each column's least keys down the given number of rows of keys, for
// n centres and points of k rows. It rounds as a fused multiply-add does.
func nearestGo(keys []uint32, centres, points []float32, n, k, ranks int) {
	for i := range keys[:ranks*keyColumns] {
		keys[i] = math.MaxUint32
	}
	for c := range n {
		var squares [keyColumns]float32
		for j, at := range centres[c*k:][:k] {
			for i, v := range points[j*keyColumns:][:keyColumns] {
				squares[i] = float32(float64(v-at)*float64(v-at) + float64(squares[i]))
			}
		}
		for i, square := range &squares {
			key := math.Float32bits(square)&^(MostCentres-1) | uint32(c)
			for at := i; at < ranks*keyColumns && key < keys[(ranks-1)*keyColumns+i]; at += keyColumns {
				keys[at], key = min(keys[at], key), max(keys[at], key)
			}
		}
	}
}
