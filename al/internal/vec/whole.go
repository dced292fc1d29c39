package vec

// Clone returns a copy of x, which may be transposed.
func Clone(x Mat) Mat {
	out := New(x.Rows(), x.Cols())
	Copy(out, x)
	return out
}

// Product returns a·b. Either may be transposed.
func Product(a, b Mat) Mat {
	c := New(a.Rows(), b.Cols())
	Mul(c, a, b)
	return c
}

// Take returns a copy of the given columns of x.
func Take(x Mat, columns []int) Mat {
	out := New(x.Rows(), len(columns))
	j := 0
	for ; j+4 <= x.rows; j += 4 { // four rows share the work on each index
		a, b, c, d := x.Row(j), x.Row(j + 1)[:x.cols], x.Row(j + 2)[:x.cols], x.Row(j + 3)[:x.cols]
		to, n := out.data[j*len(columns):], len(columns)
		toA, toB, toC, toD := to[:n], to[n:][:n], to[2*n:][:n], to[3*n:][:n]
		for i, column := range columns {
			toA[i], toB[i], toC[i], toD[i] = a[column], b[column], c[column], d[column]
		}
	}
	for ; j < x.rows; j++ {
		from, to := x.Row(j), out.Row(j)
		for i, column := range columns {
			to[i] = from[column]
		}
	}
	return out
}

// Scale multiplies x by alpha.
func Scale(x Mat, alpha float64) {
	for j := range x.Rows() {
		Affine(x.Row(j), x.Row(j), alpha, 0)
	}
}

// Add adds alpha·x to y.
func Add(y Mat, alpha float64, x Mat) {
	for j := range y.Rows() {
		Axpy(y.Row(j), alpha, x.Row(j))
	}
}

// Inner returns Σ a[i][j]·b[i][j].
func Inner(a, b Mat) (sum float64) {
	for j := range a.Rows() {
		sum += Dot(a.Row(j), b.Row(j))
	}
	return sum
}

// AddColumnDots adds to sums[i] the dot product of the columns i of a and b.
func AddColumnDots(sums []float64, a, b Mat) {
	for j := range a.Rows() {
		AddTimes(sums, a.Row(j), b.Row(j))
	}
}
