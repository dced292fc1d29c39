package vec

// listed reports whether there are rows and columns to work on, having checked that x has them.
func listed(x Mat, rows []int, columns int) bool {
	need(x.cols == columns && x.flat())
	for _, row := range rows {
		need(uint(row) < uint(x.rows))
	}
	return len(rows) > 0 && columns > 0
}

// SumRows sets dst[i] = Σⱼ weights[i][j]·x[rows[k·i + j]], where weights has k columns.
func SumRows(dst, weights, x Mat, rows []int) {
	k := weights.cols
	need(weights.rows == dst.rows && len(rows) == k*dst.rows)
	some := listed(x, rows, dst.cols)
	for i := range dst.rows {
		if some {
			kernel.sumRows(dst.Row(i), weights.Row(i), x.data, rows[k*i:][:k], x.rowStep)
		} else {
			clear(dst.Row(i))
		}
	}
}

func sumRowsGo(dst, weights, x []float64, rows []int, xStep int) {
	clear(dst)
	for i, row := range rows {
		axpyGo(dst, x[row*xStep:], weights[i])
	}
}

// OneIf returns 1 or 0. It compiles to no branch, which might be a coin toss.
func OneIf(condition bool) (one int) {
	if condition {
		one = 1
	}
	return one
}
