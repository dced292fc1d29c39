package vec

// Widen lowers low[j] and raises high[j] to take in column j of z, which needs
// a row and is no transposed view. A NaN makes high[j] NaN for good.
func Widen(low, high []float64, z Mat) {
	need(len(low) == z.cols && len(high) == z.cols && z.flat())
	top := Borrow(2, z.cols)
	defer top.Release()
	TopTwo(top.Row(0), top.Row(1), z)
	for j, v := range top.Row(0) {
		high[j] = max(high[j], v)
	}
	kernel.lower(low, z.data, z.rowStep, z.rows)
}
