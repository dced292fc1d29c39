package sheet

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// extremes are the least and the greatest number in some columns. They mean nothing in one that has other cells too.
type extremes struct{ low, high []float64 }

func noExtremes(columns int) extremes {
	return extremes{slices.Repeat([]float64{math.Inf(1)}, columns), slices.Repeat([]float64{math.Inf(-1)}, columns)}
}

// setExtremes gives column j, which has its counts, the k-th of some extremes.
func (s *Sheet) setExtremes(j int, e extremes, k int) {
	if s.Columns[j].Extremes = nil; s.Count(j, cell.Number) == s.Rows {
		s.Columns[j].Extremes = []float64{e.low[k], e.high[k]}
	}
}
