package density

import (
	"fmt"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
)

// view returns x, or an empty matrix for nil.
func view(x mat.Matrix) vec.Mat {
	if dense, ok := x.(*mat.Dense); x == nil || ok && dense == nil {
		return vec.Mat{}
	}
	return vec.Of(x)
}

// sampleOf returns x, which must have rows and hold finite values alone.
func sampleOf(name string, x mat.Matrix) (vec.Mat, error) {
	rows := view(x)
	if rows.Rows() == 0 || rows.Cols() == 0 {
		return rows, fmt.Errorf("the %s has no rows", name)
	}
	return rows, checkFinite(name, rows)
}

// samplesOf returns the two samples of a ratio, which must have the same columns.
func samplesOf(source, target mat.Matrix) (s, t vec.Mat, err error) {
	if s, err = sampleOf("source", source); err != nil {
		return s, t, err
	}
	if t, err = sampleOf("target", target); err == nil && s.Cols() != t.Cols() {
		err = fmt.Errorf("the source has %d columns and the target has %d: they must be the same", s.Cols(), t.Cols())
	}
	return s, t, err
}

// checkFinite names the first value of x that is NaN or infinite.
func checkFinite(name string, x vec.Mat) error {
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			if !vec.Finite(v) {
				return fmt.Errorf("row %d, column %d of the %s is %g: fill it in or leave the row out", i, j, name, v)
			}
		}
	}
	return nil
}

// space holds the coordinates in which an estimate was made.
type space struct {
	Columns    int
	Projection *pca.Map // nil for the columns as they are
}

// spaceOf returns the coordinates that p gives.
func spaceOf(p *pca.Projection) space { return space{len(p.Mean), &p.Map} }

// dims returns the number of coordinates.
func (s space) dims() int {
	if s.Projection == nil {
		return s.Columns
	}
	return s.Projection.Dims()
}

func (s space) valid() bool {
	return s.dims() > 0 && (s.Projection == nil || s.Projection.Accepts(s.Columns))
}

// block stores the coordinates of the given rows of x in u, a column for each.
// Nil stands for every row.
func (s space) block(u *vec.Mat, x vec.Mat, rows []int) {
	if s.Projection == nil {
		vec.Gather(u, x, rows, nil, nil)
		return
	}
	s.Projection.Block(u, x, rows)
}

// points returns the coordinates of the given rows of x, a column for each.
func (s space) points(x vec.Mat, rows []int) (u vec.Mat) {
	s.block(&u, x, rows)
	return u
}

// lend calls use on the coordinates of the rows of x, which last only for that call.
func (s space) lend(x vec.Mat, use func(u vec.Mat)) {
	u := vec.Borrow(0, 0)
	defer u.Release()
	s.block(u, x, nil)
	use(*u)
}

// evaluate returns a value for each row of x, working on all cores. The function f
// stores one in dst for each column of u.
func (s space) evaluate(x mat.Matrix, f func(dst []float64, u vec.Mat)) ([]float64, error) {
	rows := view(x)
	if rows.Rows() > 0 && rows.Cols() != s.Columns {
		return nil, fmt.Errorf("the input has %d columns, but the estimate was fitted on %d", rows.Cols(), s.Columns)
	}
	values := make([]float64, rows.Rows())
	// Checking each block while it is in the cache saves a pass over the memory.
	var nonFinite atomic.Bool
	parallel.Chunks(len(values), vec.Block, func(lo, hi int) {
		s.lend(rows.Range(lo, hi), func(u vec.Mat) {
			if u.Rows() == 0 || !vec.Finite(vec.Inner(u, u)) {
				nonFinite.Store(true)
			}
			f(values[lo:hi], u)
		})
	})
	if nonFinite.Load() {
		if err := checkFinite("input", rows); err != nil {
			return nil, err
		}
		// A distance overflowed, so the point is infinitely far from the sample.
		for i, v := range values {
			if math.IsNaN(v) {
				values[i] = math.Inf(-1)
			}
		}
	}
	return values, nil
}

// columns returns columns [lo, hi) of u.
func columns(u vec.Mat, lo, hi int) vec.Mat { return u.Slice(0, u.Rows(), lo, hi) }

// stack returns the rows of a, then those of b.
func stack(a, b vec.Mat) vec.Mat {
	both := vec.New(a.Rows()+b.Rows(), a.Cols())
	vec.Copy(both.Range(0, a.Rows()), a)
	vec.Copy(both.Range(a.Rows(), both.Rows()), b)
	return both
}

// join returns the columns of a, then those of b.
func join(a, b vec.Mat) vec.Mat {
	both := vec.New(a.Rows(), a.Cols()+b.Cols())
	vec.Copy(columns(both, 0, a.Cols()), a)
	vec.Copy(columns(both, a.Cols(), both.Cols()), b)
	return both
}

// clip limits values to [lo, hi], where 0 ≤ lo ≤ hi.
func clip(values []float64, lo, hi float64) {
	// The bits of floats order as signed integers do, except among negative ones,
	// and the integer min and max are quicker.
	low, high := int64(math.Float64bits(lo)), int64(math.Float64bits(hi))
	for i, v := range values {
		values[i] = math.Float64frombits(uint64(min(max(int64(math.Float64bits(v)), low), high)))
	}
}
