package pca

import (
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// Map takes a row x to the coordinates Axes·((x − Mean)/SD). The names of its
// fields are part of the model file's format.
type Map struct {
	Mean, SD []float64
	Axes     vec.Mat // a row for each axis
}

// Accepts reports whether m, which may have been read from a file, maps rows with
// the given number of columns to at most as many coordinates.
func (m *Map) Accepts(columns int) bool {
	return len(m.Mean) == columns && len(m.SD) == columns && m.Axes.Cols() == columns && m.Dims() <= columns
}

// Dims returns the number of axes.
func (m *Map) Dims() int { return m.Axes.Rows() }

// Along returns the map whose one coordinate is the dot product of m's coordinates with direction.
func (m *Map) Along(direction []float64) *Map {
	return &Map{m.Mean, m.SD, vec.Product(vec.Wrap(direction, 1, len(direction)), m.Axes)}
}

// Block resizes u and stores in it the coordinates of the given rows of x, a column for each, as
// [vec.Gather] does. Nil stands for every row.
func (m *Map) Block(u *vec.Mat, x vec.Mat, rows []int) {
	z := vec.Borrow(0, 0)
	defer z.Release()
	vec.Gather(z, x, rows, m.Mean, m.SD)
	u.Resize(m.Dims(), z.Cols())
	vec.Mul(*u, m.Axes, *z)
}

// Apply returns the coordinates of each row of x, or an empty matrix if there are no axes.
func (m *Map) Apply(x mat.Matrix) *mat.Dense {
	rows := vec.Of(x)
	return vec.MapRows(rows.Rows(), m.Dims(), func(u vec.Mat, lo, hi int) { m.Block(&u, rows.Range(lo, hi), nil) }).Dense()
}
