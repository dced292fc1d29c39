package vec

import "math"

var portable = kernels{
	name: "portable",
	axpy: axpyGo, exp: expGo, affine: affineGo, times: timesGo,
	over: overGo, addTimes: addTimesGo, log: logGo, dot: dotGo, dots: dotsGo,
	quadratic: quadraticGo, symmetricDots: symmetricDotsGo, symmetricRankOne: symmetricRankOneGo,

	lower: lowerGo, widen: widenGo, interleave: interleaveGo, topTwo: topTwoGo, softmax: softmaxGo, deviations: deviationsGo,
	addKernels: addKernelsGo, addGaussians: addGaussiansGo, product: productGo, distances: distancesGo,
	gather: gatherGo, narrow: narrowGo, kernelSums: kernelSumsGo, nearest: nearestGo,
	sumRows: sumRowsGo, tryCuts: tryCutsGo, addLeaves: addLeavesGo,
}

// The loops reslice their inputs to one length so that the compiler drops the bounds checks.

func axpyGo(dst, x []float64, alpha float64) {
	for i, v := range x[:len(dst)] {
		dst[i] += alpha * v
	}
}

func affineGo(dst, x []float64, scale, shift float64) {
	for i, v := range x[:len(dst)] {
		dst[i] = scale*v + shift
	}
}

func timesGo(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func overGo(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

func addTimesGo(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] += x[i] * y[i]
	}
}

// roots holds the bits of 2^(j/256).
var roots = func() (table [256]uint64) {
	for j := range table {
		table[j] = math.Float64bits(math.Exp2(float64(j) / 256))
	}
	return table
}()

// expGo writes exp(v) = 2^(n/256)·exp(r), with r so small that four terms of its series do.
func expGo(dst, x []float64, scale float64) {
	const (
		rounder = 3 << 51        // adding it leaves the nearest integer in the low bits
		ln2High = 0x1.62e42fep-1 // short enough for its product with n to be exact
	)
	for i, v := range x[:len(dst)] {
		switch v *= scale; {
		case v < -1022*math.Ln2:
			dst[i] = 0
		case v < 709:
			rounded := v*(256/math.Ln2) + rounder
			n, bits := rounded-rounder, math.Float64bits(rounded)
			r := v - n*(ln2High/256) - n*((math.Ln2-ln2High)/256)
			power, square := math.Float64frombits(roots[bits&255]+bits>>8<<52), r*r
			dst[i] = power * (1 + (r + square*(1.0/2+r*(1.0/6)+square*(1.0/24))))
		default:
			dst[i] = v * math.Inf(1)
		}
	}
}

func logGo(dst, x []float64) {
	for i, v := range x[:len(dst)] {
		if v < 0x1p-1022 { // on amd64, math.Log is wrong for subnormals
			dst[i] = math.Log(v*(1<<54)) - 54*math.Ln2
		} else {
			dst[i] = math.Log(v)
		}
	}
}

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return s0 + s1 + s2 + s3
}

func dotsGo(dst, x, a []float64, aStep int) {
	for i := range dst {
		dst[i] = dotGo(x, a[i*aStep:])
	}
}

// lowerGo lowers least[j] to the minimum of column j, ignoring NaN.
func lowerGo(least, z []float64, zStep, rows int) {
	for i := range rows {
		for j, v := range z[i*zStep:][:len(least)] {
			if v < least[j] {
				least[j] = v
			}
		}
	}
}

func widenGo(least, most, z []float64, zStep, rows int) {
	most = most[:len(least)]
	for i := range rows {
		for j, v := range z[i*zStep:][:len(least)] {
			least[j], most[j] = min(least[j], v), max(most[j], v)
		}
	}
}

func topTwoGo(first, second, z []float64, zStep, rows int) {
	for j := range first {
		a, b := z[j], math.Inf(-1)
		for i := 1; i < rows; i++ {
			v := z[i*zStep+j]
			a, b = max(a, v), max(b, min(a, v))
		}
		first[j], second[j] = a, min(a, b)
	}
}

// deviationsGo stores the column sums of z − centre, and of its squares.
func deviationsGo(sums, squares, centre, z []float64, zStep, rows int) {
	squares, centre = squares[:len(sums)], centre[:len(sums)]
	clear(sums)
	clear(squares)
	for i := range rows {
		for j, v := range z[i*zStep:][:len(sums)] {
			v -= centre[j]
			sums[j] += v
			squares[j] += v * v
		}
	}
}

// addKernelsGo adds Σ weights[i]·exp(−gamma·(z[i][j] − shift[j])) to sums[j],
// where no exponent is positive. It may overwrite z.
func addKernelsGo(sums, shift, weights, z []float64, zStep, rows int, gamma float64) {
	for i, w := range weights[:rows] {
		row := z[i*zStep:][:len(sums)]
		axpyGo(row, shift, -1)
		expGo(row, row, -gamma)
		axpyGo(sums, row, w)
	}
}

// productGo sets the m×n matrix c to a·b or, if add is set, adds alpha·a·b to it.
// Alpha must be 1 otherwise.
func productGo(c, a, b []float64, cStep, aRowStep, aColStep, bStep, m, n, k int, add bool, alpha float64) {
	for i := range m {
		row, a, l := c[i*cStep:][:n], a[i*aRowStep:], 0
		if !add {
			clear(row)
		}
		for ; l+4 <= k; l += 4 {
			addProducts(row, b[l*bStep:], bStep, alpha*a[l*aColStep], alpha*a[(l+1)*aColStep], alpha*a[(l+2)*aColStep], alpha*a[(l+3)*aColStep])
		}
		for ; l < k; l++ {
			axpyGo(row, b[l*bStep:], alpha*a[l*aColStep])
		}
	}
}

func addProducts(dst, b []float64, bStep int, a0, a1, a2, a3 float64) {
	b0, b1, b2, b3 := b[:len(dst)], b[bStep:][:len(dst)], b[2*bStep:][:len(dst)], b[3*bStep:][:len(dst)]
	for j, sum := range dst {
		dst[j] = sum + a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
	}
}

// distancesGo is like productGo, with (a[i][l] − b[l][j])² in place of each product.
func distancesGo(c, a, b []float64, cStep, aRowStep, aColStep, bStep, m, n, k int, add bool) {
	for i := range m {
		row, a, l := c[i*cStep:][:n], a[i*aRowStep:], 0
		if !add {
			clear(row)
		}
		for ; l+4 <= k; l += 4 {
			addSquares(row, b[l*bStep:], bStep, a[l*aColStep], a[(l+1)*aColStep], a[(l+2)*aColStep], a[(l+3)*aColStep])
		}
		for ; l < k; l++ {
			at := a[l*aColStep]
			for j, v := range b[l*bStep:][:len(row)] {
				row[j] += (v - at) * (v - at)
			}
		}
	}
}

func addSquares(dst, b []float64, bStep int, a0, a1, a2, a3 float64) {
	b0, b1, b2, b3 := b[:len(dst)], b[bStep:][:len(dst)], b[2*bStep:][:len(dst)], b[3*bStep:][:len(dst)]
	for j, sum := range dst {
		d0, d1, d2, d3 := b0[j]-a0, b1[j]-a1, b2[j]-a2, b3[j]-a3
		dst[j] = sum + d0*d0 + d1*d1 + d2*d2 + d3*d3
	}
}

// gatherGo sets dst[j][i] = (x[rows[i]][j] − shift[j])·scale[j].
func gatherGo(dst, x, shift, scale []float64, rows []int, dstStep, xStep int) {
	scale = scale[:len(shift)]
	for i, row := range rows {
		for j, v := range x[row*xStep:][:len(shift)] {
			dst[j*dstStep+i] = (v - shift[j]) * scale[j]
		}
	}
}

// interleaveGo sets dst[i][j] = columns[j][i].
func interleaveGo(dst []float64, columns [][]float64, dstStep, rows int) {
	for j, column := range columns {
		for i, v := range column[:rows] {
			dst[i*dstStep+j] = v
		}
	}
}
