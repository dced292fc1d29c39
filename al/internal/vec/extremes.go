package vec

// Widen lowers low[j] and raises high[j] to take in column j of z, which is no
// transposed view. A NaN makes high[j] NaN for good, and low[j] means nothing after it.
func Widen(low, high []float64, z Mat) {
	need(len(low) == z.cols && len(high) == z.cols && z.flat())
	if !z.empty() {
		kernel.widen(low, high, z.data, z.rowStep, z.rows)
	}
}
