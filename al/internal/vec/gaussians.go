package vec

import "math"

// AddGaussians adds to dst[c][i] the sum over the columns a of centres of
//
//	alpha·weights[c][a]·exp(−Σⱼ rates[j]·(centres[j][a] − block[j][i])²)
//
// for rates that are not negative. The squares are expanded into products, so an exponent has the
// absolute error of rounding the points' own weighted squares. Those should be near 1.
func AddGaussians(dst Mat, alpha float64, weights, centres, block Mat, rates []float64) {
	k, n := centres.rows, centres.cols
	need(dst.flat() && block.flat() && dst.rows == weights.rows && dst.cols == block.cols && weights.cols == n && block.rows == k && len(rates) == k)
	if dst.empty() || n == 0 {
		return
	}
	if k == 0 { // which the assembly cannot loop over
		AddGaussians(dst, alpha, weights, New(1, n), New(1, dst.cols), zeros[:1])
		return
	}
	terms, work := Borrow(k+1+dst.rows, n), Borrow(2, block.cols)
	defer terms.Release()
	defer work.Release()
	offsets, scaled := work.Row(0), work.Row(1)
	clear(offsets)
	clear(terms.Row(k))
	for j, rate := range rates {
		Affine(terms.Row(j), centres.Row(j), 2*math.Log2E*rate, 0)
		AddTimes(terms.Row(k), terms.Row(j), centres.Row(j))
		Affine(scaled, block.Row(j), -math.Log2E*rate, 0)
		AddTimes(offsets, scaled, block.Row(j))
	}
	Affine(terms.Row(k), terms.Row(k), -0.5, 0)
	Copy(terms.Range(k+1, terms.rows), weights)
	Scale(terms.Range(k+1, terms.rows), alpha)
	kernel.addGaussians(dst.data, terms.data, block.data, offsets, dst.rowStep, terms.rowStep, block.rowStep, dst.rows, n, k)
}

// addGaussiansGo adds w[c]·2^(a·point i + b + offsets[i]) to sums[c][i], for each of the n
// columns of terms. A column has the k elements of a, then b, and then the m of w.
func addGaussiansGo(sums, terms, points, offsets []float64, sumsStep, termsStep, pointsStep, m, n, k int) {
	const tall = 8
	tile := Borrow(tall, len(offsets))
	defer tile.Release()
	for lo := 0; lo < n; lo += tall {
		rows := min(tall, n-lo)
		for a := range rows {
			affineGo(tile.Row(a), offsets, 1, terms[k*termsStep+lo+a])
		}
		productGo(tile.data, terms[lo:], points, tile.rowStep, 1, termsStep, pointsStep, rows, tile.cols, k, true, 1)
		for a := range rows {
			expGo(tile.Row(a), tile.Row(a), math.Ln2)
		}
		productGo(sums, terms[(k+1)*termsStep+lo:], tile.data, sumsStep, termsStep, 1, tile.rowStep, m, tile.cols, rows, true, 1)
	}
}
