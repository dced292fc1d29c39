package vec

// TopTwo stores the largest and second largest element of each column of z,
// which needs a row. The second of one row is −Inf, and a NaN makes both NaN.
func TopTwo(first, second []float64, z Mat) {
	need(len(first) == z.cols && len(second) == z.cols && z.rows > 0 && z.flat())
	kernel.topTwo(first, second, z.data, z.rowStep, z.rows)
}

// Softmax turns each column of logits into probabilities, and stores its
// log-sum-exp in logSum unless that is nil. A logit of −Inf gives 0. A column
// that holds NaN, +Inf or only −Inf becomes all NaN.
func Softmax(z Mat, logSum []float64) {
	need(logSum == nil || len(logSum) == z.cols)
	work := Borrow(2, Block)
	defer work.Release()
	for lo := 0; lo < z.cols; lo += Block {
		part := z.columns(lo, min(lo+Block, z.cols))
		largest, sum := work.Row(0)[:part.cols], work.Row(1)[:part.cols]
		TopTwo(largest, sum, part)
		kernel.softmax(sum, largest, part.data, part.rowStep, part.rows)
		if logSum != nil {
			Log(logSum[lo:lo+part.cols], sum)
			Axpy(logSum[lo:lo+part.cols], 1, largest)
		}
	}
}

// softmaxGo replaces up to a block of columns by exp(z − largest)/sums, and stores those sums.
func softmaxGo(sums, largest, z []float64, zStep, rows int) {
	clear(sums)
	for i := range rows {
		row := z[i*zStep:][:len(sums)]
		axpyGo(row, largest, -1)
		expGo(row, row, 1)
		axpyGo(sums, row, 1)
	}
	var factors [Block]float64
	overGo(factors[:len(sums)], ones[:], sums)
	for i := range rows {
		row := z[i*zStep:][:len(sums)]
		timesGo(row, row, factors[:])
	}
}

// Entropy stores −Σ p·ln p for each column of probabilities, with 0·ln 0 = 0.
func Entropy(dst []float64, p Mat) {
	need(len(dst) == p.cols)
	work := Borrow(1, p.cols)
	defer work.Release()
	logs := work.Row(0)
	clear(dst)
	for k := range p.rows {
		Affine(logs, p.Row(k), 1, 0x1p-1022) // keeps the log of 0 finite
		Log(logs, logs)
		AddTimes(dst, p.Row(k), logs)
	}
	Affine(dst, dst, -1, 0)
}
