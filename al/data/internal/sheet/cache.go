package sheet

import "slices"

// Cache keeps the file of s in the cache, if it is one for that. Only columns that
// are used may be readable there. If used is nil, no column has a role yet.
func (s *Sheet) Cache(used func(j int) bool) {
	if s.OnCache != nil {
		s.OnCache(used)
	}
}

// Split gives s, which has a layout alone, its cells as two row-major matrices:
// those of the columns that inValues marks, and the others.
func (s *Sheet) Split(inValues []bool, values, others []float64) {
	s.Values, s.Stride, s.apart = values, len(values)/s.Rows, len(others)/s.Rows
	before := 0
	for j := range s.Columns {
		if s.Columns[j].shift = before; !inValues[j] {
			s.Columns[j].view = Cells{others[before:], s.apart}
			before++
		}
	}
}

// Matrix returns a function that reads the row-major matrix of some columns, from
// its cell number first on. It returns as many cells as buffer has, there or elsewhere.
func (s *Sheet) Matrix(columns []int) func(buffer []float64, first int) []float64 {
	cells, runs := make([]Cells, len(columns)), make([]int, len(columns)) // of columns that are adjacent in memory
	for k, j := range slices.Backward(columns) {
		cells[k], runs[k] = s.Cells(j), 1
		if c := cells[k]; k+1 < len(columns) && len(c.values) > 1 && &c.values[1] == &cells[k+1].values[0] {
			runs[k] += runs[k+1]
		}
	}
	return func(buffer []float64, first int) []float64 {
		if runs[0] == len(cells) && runs[0] == cells[0].stride {
			return cells[0].values[first:][:len(buffer)]
		}
		for dst, row, k := buffer, first/len(cells), first%len(cells); len(dst) > 0; {
			n := copy(dst, cells[k].values[row*cells[k].stride:][:runs[k]])
			if dst, k = dst[n:], k+n; k == len(cells) {
				row, k = row+1, 0
			}
		}
		return buffer
	}
}
