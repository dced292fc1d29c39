package vec

import "math"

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

// SumAbove sets dst[j] to the sum of weights[i] over the i with x[rows[i]][j] > cuts[j].
func SumAbove(dst, cuts, weights []float64, x Mat, rows []int) {
	if need(len(weights) == len(rows) && len(cuts) == len(dst)); !listed(x, rows, len(dst)) {
		clear(dst)
		return
	}
	kernel.sumAbove(dst, cuts, weights, x.data, rows, x.rowStep)
}

// Extremes stores the least and the greatest of each column of x among some rows. There
// must be a row and a column, and no NaN.
func Extremes(least, most []float64, x Mat, rows []int) {
	need(len(most) == len(least) && listed(x, rows, len(least)))
	kernel.extremes(least, most, x.data, rows, x.rowStep)
}

func sumRowsGo(dst, weights, x []float64, rows []int, xStep int) {
	clear(dst)
	for i, row := range rows {
		axpyGo(dst, x[row*xStep:], weights[i])
	}
}

func sumAboveGo(dst, cuts, weights, x []float64, rows []int, xStep int) {
	clear(dst)
	for i, row := range rows {
		for j, v := range x[row*xStep:][:len(dst)] {
			dst[j] += float64(OneIf(v > cuts[j])) * weights[i]
		}
	}
}

func extremesGo(least, most, x []float64, rows []int, xStep int) {
	for j := range least {
		least[j], most[j] = math.Inf(1), math.Inf(-1)
	}
	for _, row := range rows {
		for j, v := range x[row*xStep:][:len(least)] {
			least[j], most[j] = min(least[j], v), max(most[j], v)
		}
	}
}

// OneIf returns 1 or 0. It compiles to no branch, which might be a coin toss.
func OneIf(condition bool) (one int) {
	if condition {
		one = 1
	}
	return one
}
