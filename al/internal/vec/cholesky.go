package vec

import (
	"math"
	"slices"
)

// The routines here halve their rows, which turns nearly all of their work into
// products, and so large ones use all cores. Up to fewRows rows they go one at a
// time and call the kernels directly, since taking views would cost more than the sums.
const fewRows = 18

// half splits n rows at a whole number of the product's tiles.
func half(n int) int { return (n + 11) / 12 * 6 }

// Cholesky replaces a, of which it reads the lower triangle, by the lower
// triangular L with L·Lᵀ = a. It reports whether a is positive definite; if
// not, a is left with arbitrary contents.
func Cholesky(a Mat) bool {
	need(a.rows == a.cols && a.flat())
	if a.empty() {
		return true
	}
	// Lᵀ is built in the upper triangle, where its updates run along rows.
	mirror(a)
	if !factorRows(a) {
		return false
	}
	mirror(a.T())
	for i := range a.rows {
		clear(a.Row(i)[i+1:])
	}
	return true
}

// factorRows turns rows that start on the diagonal, and that have been updated
// for all the rows above them, into rows of Lᵀ.
func factorRows(u Mat) bool {
	if u.rows <= fewRows {
		return factorFewRows(u)
	}
	h := half(u.rows)
	if !factorRows(u.Range(0, h)) {
		return false
	}
	done, rest := u.Slice(0, h, h, u.cols), u.Slice(h, u.rows, h, u.cols)
	if rest.rows <= width {
		MulAdd(rest, -1, done.T().Range(0, rest.rows), done)
	} else {
		updateUpper(rest, done)
	}
	return factorRows(rest)
}

func factorFewRows(u Mat) bool {
	for i := range u.rows {
		row, above := u.data[i*u.rowStep:][i:u.cols], u.data[i:]
		if i > 0 {
			kernel.product(row, above, above, 0, 0, u.rowStep, u.rowStep, 1, len(row), i, true, -1)
		}
		root := math.Sqrt(row[0])
		if !(root > 0) || math.IsInf(root, 1) {
			return false
		}
		kernel.affine(row, row, 1/root, 0)
		row[0] = root
	}
	return true
}

// updateUpper takes the top rows of doneᵀ·done off rest, skipping most of what
// lies below the diagonal.
func updateUpper(rest, done Mat) {
	left := Borrow(rest.rows, done.rows)
	defer left.Release()
	Copy(*left, done.T().Range(0, rest.rows))
	eachPanel(rest.cols, rest.rows*done.rows, func(lo, hi int) {
		rows := min(hi, rest.rows)
		MulAdd(rest.Slice(0, rows, lo, hi), -1, left.Range(0, rows), done.columns(lo, hi))
	})
}

// mirror copies the lower triangle of a to the upper.
func mirror(a Mat) {
	if n := a.rows; n > 48 {
		h := n / 2
		mirror(a.Slice(0, h, 0, h))
		mirror(a.Slice(h, n, h, n))
		Copy(a.Slice(0, h, h, n), a.Slice(h, n, 0, h).T())
		return
	}
	data, down, across := a.data, a.rowStep, a.colStep
	for i := range a.rows {
		for to, from := i*across, i*down; to != from; to, from = to+down, from+across {
			data[to] = data[from]
		}
	}
}

// SolveLower replaces b by L⁻¹·b for a lower triangular L, which may be a transposed view.
func SolveLower(l, b Mat) { solve(l, b, false) }

// SolveUpper replaces b by U⁻¹·b for an upper triangular U, such as L.T().
func SolveUpper(u, b Mat) { solve(u, b, true) }

func solve(t, b Mat, upper bool) {
	need(t.rows == b.rows && t.cols == b.rows && b.flat())
	switch {
	case b.empty():
	case b.rows <= fewRows:
		solveFewRows(t, b, upper)
	default:
		// Rows [i0, i1) can be solved alone, and rows [j0, j1) after them.
		n, h := b.rows, half(b.rows)
		i0, i1, j0, j1 := 0, h, h, n
		if upper {
			i0, i1, j0, j1 = n-h, n, 0, n-h
		}
		solve(t.Slice(i0, i1, i0, i1), b.Range(i0, i1), upper)
		MulAdd(b.Range(j0, j1), -1, t.Slice(j0, j1, i0, i1), b.Range(i0, i1))
		solve(t.Slice(j0, j1, j0, j1), b.Range(j0, j1), upper)
	}
}

func solveFewRows(t, b Mat, upper bool) {
	for solved := range b.rows {
		i, from := solved, 0
		if upper {
			i, from = b.rows-1-solved, b.rows-solved
		}
		row, factors := b.data[i*b.rowStep:][:b.cols], t.data[i*t.rowStep:]
		if solved > 0 {
			kernel.product(row, factors[from*t.colStep:], b.data[from*b.rowStep:], 0, 0, t.colStep, b.rowStep, 1, b.cols, solved, true, -1)
		}
		kernel.affine(row, row, 1/factors[i*t.colStep], 0)
	}
}

// SolveVec replaces x by (L·Lᵀ)⁻¹·x for the factor L from [Cholesky].
func SolveVec(l Mat, x []float64) {
	need(l.rows == len(x) && l.cols == len(x) && l.flat())
	for i := range x {
		row := l.data[i*l.rowStep:]
		x[i] = (x[i] - kernel.dot(x[:i], row)) / row[i]
	}
	for i := range slices.Backward(x) {
		row := l.data[i*l.rowStep:]
		x[i] /= row[i]
		kernel.axpy(x[:i], row, -x[i])
	}
}

// Inverse sets dst = (L·Lᵀ)⁻¹, exactly symmetric, for the factor L from [Cholesky].
func Inverse(dst, l Mat) {
	n := l.rows
	need(dst.rows == n && dst.cols == n && l.cols == n)
	// The inverse is Mᵀ·M, for the lower triangular M = L⁻¹.
	m := Borrow(n, n)
	defer m.Release()
	clear(m.data)
	invert(*m, l)
	eachPanel(n, n*n, func(lo, hi int) {
		for i := lo; i < n; i += width {
			end := min(i+width, n)
			Mul(dst.Slice(i, end, lo, hi), m.Slice(i, n, i, end).T(), m.Slice(i, n, lo, hi))
		}
	})
	mirror(dst)
}

// invert stores L⁻¹ in m, which must hold zeros.
func invert(m, l Mat) {
	n := l.rows
	for i := range n {
		m.data[i*m.rowStep+i] = 1
	}
	// A panel of columns is 0 above the diagonal, and depends only on L's trailing corner.
	eachPanel(n, n*n, func(lo, hi int) { SolveLower(l.Slice(lo, n, lo, n), m.Slice(lo, n, lo, hi)) })
}
