package vec

import (
	"sync"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// Mat is a view of a matrix. Copies, slices and transposes share its elements.
// Unlike gonum's matrices it may be empty, and taking a view allocates nothing.
// A destination must not be a transposed view unless the function allows it.
type Mat struct {
	data             []float64
	rows, cols       int
	rowStep, colStep int
}

// New returns a matrix of zeros.
func New(rows, cols int) Mat { return Wrap(make([]float64, rows*cols), rows, cols) }

// Wrap views the first rows·cols elements of data as a row-major matrix.
func Wrap(data []float64, rows, cols int) Mat {
	need(rows >= 0 && cols >= 0 && len(data) >= rows*cols)
	return Mat{data[: rows*cols : rows*cols], rows, cols, cols, 1}
}

// Of views x, copying it only if it is not dense.
func Of(x mat.Matrix) Mat {
	dense, ok := x.(mat.RawMatrixer)
	if !ok {
		if rows, cols := x.Dims(); rows == 0 || cols == 0 {
			return New(rows, cols)
		}
		dense = mat.DenseCopyOf(x)
	}
	raw := dense.RawMatrix()
	need(raw.Rows == 0 || len(raw.Data) >= (raw.Rows-1)*raw.Stride+raw.Cols)
	return Mat{raw.Data[:len(raw.Data):len(raw.Data)], raw.Rows, raw.Cols, raw.Stride, 1}
}

// Dense views m, which must not be transposed, as a gonum matrix.
func (m Mat) Dense() *mat.Dense {
	var dense mat.Dense
	if need(m.flat() || m.empty()); !m.empty() {
		dense.SetRawMatrix(blas64.General{Rows: m.rows, Cols: m.cols, Stride: max(m.rowStep, m.cols), Data: m.data})
	}
	return &dense
}

// Resize makes m a scratch matrix of the given shape with arbitrary contents,
// reusing its memory if it can. The zero Mat is ready for it.
func (m *Mat) Resize(rows, cols int) {
	need(rows >= 0 && cols >= 0)
	// An odd number of cache lines a row spreads a column over all the cache's sets.
	step := ((cols+7)/8 | 1) * 8
	if cap(m.data) < rows*step {
		// A fit has one more label than the last, so memory that was outgrown gets room to spare.
		m.data = make([]float64, rows*step+cap(m.data)/8)
	}
	*m = Mat{m.data[:rows*step], rows, cols, step, 1}
}

// Rows returns the number of rows.
func (m Mat) Rows() int { return m.rows }

// Cols returns the number of columns.
func (m Mat) Cols() int { return m.cols }

// At returns one element.
func (m Mat) At(i, j int) float64 { return m.data[i*m.rowStep+j*m.colStep] }

// Row returns row i of m, which must not be transposed, without copying it.
// It is called so often that a copy of m, even for flat, would show.
func (m *Mat) Row(i int) []float64 {
	need(m.colStep == 1 || m.cols <= 1)
	return m.data[i*m.rowStep:][:m.cols:m.cols]
}

// T returns the transpose.
func (m Mat) T() Mat { return Mat{m.data, m.cols, m.rows, m.colStep, m.rowStep} }

// Slice returns rows [i0, i1) and columns [j0, j1).
func (m Mat) Slice(i0, i1, j0, j1 int) Mat {
	need(0 <= i0 && i0 <= i1 && i1 <= m.rows && 0 <= j0 && j0 <= j1 && j1 <= m.cols)
	if i0 == i1 || j0 == j1 {
		return Mat{rows: i1 - i0, cols: j1 - j0, colStep: 1}
	}
	return Mat{m.data[i0*m.rowStep+j0*m.colStep:], i1 - i0, j1 - j0, m.rowStep, m.colStep}
}

// Range returns rows [lo, hi).
func (m Mat) Range(lo, hi int) Mat { return m.Slice(lo, hi, 0, m.cols) }

func (m Mat) columns(lo, hi int) Mat { return m.Slice(0, m.rows, lo, hi) }

func (m Mat) empty() bool { return m.rows == 0 || m.cols == 0 }

// flat reports whether the elements of each row are adjacent.
func (m Mat) flat() bool { return m.colStep == 1 || m.cols <= 1 }

// scratch lends out working memory. Goroutines' stacks will not do, because
// whatever is passed to a kernel escapes.
var scratch = sync.Pool{New: func() any { return new(Mat) }}

// Borrow returns a matrix with arbitrary contents, to be released after use. It may be resized.
func Borrow(rows, cols int) *Mat {
	m := scratch.Get().(*Mat)
	m.Resize(rows, cols)
	return m
}

// Release gives back a matrix from [Borrow], of which no view may be used again.
func (m *Mat) Release() { scratch.Put(m) }
