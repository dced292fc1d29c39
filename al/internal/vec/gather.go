package vec

import "github.com/querist-al/querist/al/internal/parallel"

// Block is the number of pool rows to work on at a time.
const Block = 256

// These stand in for nil arguments, a block at a time.
var (
	zeros, ones [Block]float64
	counting    [Block]int
)

func init() {
	for i := range Block {
		ones[i], counting[i] = 1, i
	}
}

// Gather resizes block and stores (x[rows[i]][j] − mean[j])·(1/sd[j]) in its row
// j, column i. Nil stands for every row of x, for means of 0 and for deviations of 1.
func Gather(block *Mat, x Mat, rows []int, mean, sd []float64) {
	need((mean == nil || len(mean) == x.cols) && (sd == nil || len(sd) == x.cols))
	for _, row := range rows {
		need(uint(row) < uint(x.rows))
	}
	if !x.flat() {
		flat := Borrow(x.rows, x.cols)
		defer flat.Release()
		Copy(*flat, x)
		x = *flat
	}
	if rows == nil {
		block.Resize(x.cols, x.rows)
	} else {
		block.Resize(x.cols, len(rows))
	}
	transpose(*block, x, rows, mean, sd)
}

// MapRows returns width values for each of n rows, working on all cores. Compute
// is given up to [Block] rows, and stores the values of each in a column of dst, which it may resize to the same shape.
func MapRows(n, width int, compute func(dst Mat, lo, hi int)) Mat {
	out := New(n, width)
	parallel.Chunks(n, Block, func(lo, hi int) {
		dst := Borrow(width, hi-lo)
		defer dst.Release()
		compute(*dst, lo, hi)
		Copy(out.Range(lo, hi), dst.T())
	})
	return out
}

// transpose does the work of Gather, in squares that stay in the cache.
func transpose(dst, x Mat, rows []int, mean, sd []float64) {
	if dst.empty() {
		return
	}
	scale := ones[:]
	if sd != nil {
		inverses := Borrow(1, Block)
		defer inverses.Release()
		scale = inverses.data
	}
	for j := 0; j < x.cols; j += Block {
		width := min(Block, x.cols-j)
		shift := zeros[:width]
		if mean != nil {
			shift = mean[j : j+width]
		}
		if sd != nil {
			kernel.over(scale[:width], ones[:], sd[j:])
		}
		for i := 0; i < dst.cols; i += Block {
			height := min(Block, dst.cols-i)
			from, which := i*x.rowStep+j, counting[:height]
			if rows != nil {
				from, which = j, rows[i:i+height]
			}
			kernel.gather(dst.data[j*dst.rowStep+i:], x.data[from:], shift, scale, which, dst.rowStep, x.rowStep)
		}
	}
}

// Interleave copies columns, which may lie anywhere in memory, to those of dst.
func Interleave(dst Mat, columns [][]float64) {
	need(dst.flat() && len(columns) == dst.cols)
	for _, column := range columns {
		need(len(column) == dst.rows)
	}
	if min(dst.rows, dst.cols) < 4 { // the assembly's step
		interleaveGo(dst.data, columns, dst.rowStep, dst.rows)
	} else {
		kernel.interleave(dst.data, columns, dst.rowStep, dst.rows)
	}
}

// Copy copies src to dst. Either may be transposed.
func Copy(dst, src Mat) {
	need(dst.rows == src.rows && dst.cols == src.cols)
	if !dst.flat() {
		dst, src = dst.T(), src.T()
	}
	if !src.flat() {
		transpose(dst, src.T(), nil, nil, nil)
	} else if !dst.empty() {
		for i := range dst.rows {
			copy(dst.Row(i), src.Row(i))
		}
	}
}
