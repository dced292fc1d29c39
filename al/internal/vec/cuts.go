package vec

import "unsafe"

// Run is so many adjacent rows of a list, which have one class, and the sum of their values.
// The assembly knows its layout.
type Run struct {
	Len   int
	Total float64
	Class int
}

// TryCuts cuts each column j of x at the share cuts[j] of its range among some rows, and stores that
// value in cuts[j]. The runs divide the rows, each of which has a value. If a side of the cut has n
// rows, and s of each run's total, then
//
//	scores[j] = 1 + Σ s²/n above the cut + Σ s²/n at or below it,
//
// or 0 if no row is above it. There must be a row and a column, no empty run and no NaN.
func TryCuts(scores, cuts []float64, x Mat, rows []int, values []float64, runs []Run) {
	size := 0
	for _, r := range runs {
		need(0 < r.Len && r.Len <= len(rows))
		size += r.Len
	}
	need(len(scores) == len(cuts) && size == len(rows) && size == len(values) && listed(x, rows, len(cuts)))
	kernel.tryCuts(scores, cuts, values, x.data, rows, x.rowStep, &runs[0].Len, len(runs), float64(size))
}

func tryCutsGo(scores, cuts, values, x []float64, rows []int, xStep int, runs *int, count int, size float64) {
	const strip = 16
	if len(cuts) > strip {
		tryCutsGo(scores[strip:], cuts[strip:], values, x[strip:], rows, xStep, runs, count, size)
		cuts = cuts[:strip]
	}
	var least, most, n, above, below [strip]float64
	copy(least[:len(cuts)], x[rows[0]*xStep:])
	most = least
	for _, row := range rows {
		for j, v := range x[row*xStep:][:len(cuts)] {
			least[j], most[j] = min(least[j], v), max(most[j], v)
		}
	}
	for j, share := range cuts {
		cuts[j] = least[j] + float64(share*(most[j]-least[j])) // not fused
	}
	for _, r := range unsafe.Slice((*Run)(unsafe.Pointer(runs)), count) {
		var sums [strip]float64
		for i, row := range rows[:r.Len] {
			for j, v := range x[row*xStep:][:len(cuts)] {
				counted := float64(OneIf(v > cuts[j]))
				n[j], sums[j] = n[j]+counted, sums[j]+counted*values[i]
			}
		}
		for j, sum := range sums[:len(cuts)] {
			above[j], below[j] = above[j]+sum*sum, below[j]+(r.Total-sum)*(r.Total-sum)
		}
		rows, values = rows[r.Len:], values[r.Len:]
	}
	for j := range cuts {
		if scores[j] = 0; n[j] > 0 {
			scores[j] = 1 + above[j]/n[j] + below[j]/(size-n[j])
		}
	}
}
