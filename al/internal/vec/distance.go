package vec

import "math"

// SqDist sets dst[c][i] to the squared distance from row c of centres to column
// i of block. Any of them may be transposed.
//
// It squares differences. Expanding the square into a product would save an
// instruction, but lose the digits of close pairs and the exact 0 of copies.
func SqDist(dst, centres, block Mat) { pairing{distance: true}.run(&dst, &centres, &block) }

// eachTile passes visit the squared distances from the centres that start at c
// to the columns [lo, hi), in tiles that fit the first-level cache. Each column
// meets the centres in order.
func eachTile(centres, block Mat, visit func(d Mat, c, lo, hi int)) {
	const tall, wide = 48, 64
	need(centres.cols == block.rows)
	step := wide
	if centres.rows <= tall*wide/Block {
		step = Block
	}
	tile := Borrow(min(tall, centres.rows), step)
	defer tile.Release()
	for lo := 0; lo < block.cols; lo += step {
		hi := min(lo+step, block.cols)
		for c := 0; c < centres.rows; c += tall {
			d := tile.Slice(0, min(tall, centres.rows-c), 0, hi-lo)
			SqDist(d, centres.Range(c, c+d.rows), block.columns(lo, hi))
			visit(d, c, lo, hi)
		}
	}
}

// LeastSqDist lowers least[i] to the squared distance from column i of block to
// the nearest row of centres.
func LeastSqDist(least []float64, centres, block Mat) {
	need(len(least) == block.cols)
	eachTile(centres, block, func(d Mat, _, lo, hi int) {
		kernel.lower(least[lo:hi], d.data, d.rowStep, d.rows)
	})
}

// LogKernelSums sets dst[i] = ln Σ weights[c]·exp(−gamma·‖centre c − column i‖²),
// for a finite gamma ≥ 0 and positive weights, where nil stands for ones. It sums
// relative to the nearest centre so far, and so stays accurate where every
// kernel underflows. No centres give −Inf.
func LogKernelSums(dst []float64, centres, block Mat, weights []float64, gamma float64) {
	need(len(dst) == block.cols && (weights == nil || len(weights) == centres.rows))
	work := Borrow(2, len(dst))
	defer work.Release()
	least, fall := work.Row(0), work.Row(1)
	clear(dst)
	Affine(least, dst, 0, math.MaxFloat64)
	eachTile(centres, block, func(d Mat, c, lo, hi int) {
		sums, least, fall := dst[lo:hi], least[lo:hi], fall[lo:hi]
		copy(fall, least)
		kernel.lower(least, d.data, d.rowStep, d.rows)
		if c > 0 {
			Axpy(fall, -1, least)
			Exp(fall, fall, -gamma)
			Times(sums, sums, fall)
		}
		w := ones[:]
		if weights != nil {
			w = weights[c:]
		}
		kernel.addKernels(sums, least, w, d.data, d.rowStep, d.rows, gamma)
	})
	Log(dst, dst)
	Axpy(dst, -gamma, least)
}
