package outlier

import (
	"math"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

const screenedRows = 256

// Clean reports whether a few of a column's rows, with the extremes of them all,
// show that it has no outlier. If not, it takes [Learn] to tell. The function
// at returns a row's value, or NaN if it has none.
func Clean(rows int, at func(row int) float64, low, high float64) bool {
	if low == high || low == 0 && high == 1 {
		return true
	}
	size := min(rows, screenedRows)
	sample := make([]float64, 0, size)
	for i := range size {
		if v := at(i * rows / size); !math.IsNaN(v) {
			sample = append(sample, v)
		}
	}
	f := Learn(sample)
	return f.Closed && !math.IsNaN(low) && f.Keeps(low, high)
}

// Suspects reports for each column of x whether it holds NaN or is not evidently
// [Clean], given its [Extremes].
func Suspects(x vec.Mat, low, high []float64) []bool {
	suspect := make([]bool, x.Cols())
	parallel.Chunks(x.Cols(), 16, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			suspect[j] = !Clean(x.Rows(), func(row int) float64 { return x.At(row, j) }, low[j], high[j])
		}
	})
	return suspect
}

// Extremes returns the least and greatest value in each column of x, which has
// rows. Both are NaN for a column that holds NaN.
func Extremes(x vec.Mat) (low, high []float64) {
	low, high = slices.Clone(x.Row(0)), slices.Clone(x.Row(0))
	var merging sync.Mutex
	parallel.Chunks(x.Rows(), max(1<<12, x.Rows()/16), func(lo, hi int) {
		least, most := slices.Clone(x.Row(lo)), slices.Clone(x.Row(lo))
		for ; lo < hi; lo += vec.Block {
			vec.Widen(least, most, x.Range(lo, min(hi, lo+vec.Block)))
		}
		merging.Lock()
		defer merging.Unlock()
		for j := range low {
			low[j], high[j] = min(low[j], least[j], most[j]), max(high[j], most[j]) // which passes on a NaN
		}
	})
	return low, high
}
