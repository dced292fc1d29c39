package vec

import "github.com/querist-al/querist/al/internal/parallel"

// A product takes its right factor in panels of depth × width elements, which
// stay in the second-level cache while the rows of the left factor go by.
const (
	depth = 256
	width = 96
)

// Mul sets c = a·b. Any of them may be transposed. A large product uses all cores.
func Mul(c, a, b Mat) { pairing{alpha: 1}.run(&c, &a, &b) }

// MulAdd is like [Mul], but adds alpha·a·b to c.
func MulAdd(c Mat, alpha float64, a, b Mat) { pairing{add: true, alpha: alpha}.run(&c, &a, &b) }

// MulVec sets y = a·x. The matrix may be transposed.
func MulVec(y []float64, a Mat, x []float64) {
	need(len(y) == a.rows && len(x) == a.cols)
	if a.colStep != 1 || a.empty() {
		Mul(Wrap(y, 1, len(y)), Wrap(x, 1, len(x)), a.T())
		return
	}
	kernel.dots(y, x, a.data, a.rowStep)
}

// RankOne adds alpha·x·yᵀ to a.
func RankOne(a Mat, alpha float64, x, y []float64) {
	need(len(x) == a.rows && len(y) == a.cols && a.flat())
	if !a.empty() {
		kernel.product(a.data, x, y, a.rowStep, 1, 0, 0, a.rows, a.cols, 1, true, alpha)
	}
}

// pairing is a sum over the pairs a[i][l], b[l][j] for each c[i][j]: of their
// products, or of their squared differences.
type pairing struct {
	distance bool
	add      bool    // whether to add to c or to overwrite it
	alpha    float64 // the factor of a product that is added
}

// run takes pointers because, for small shapes, copying views costs as much as the sums.
func (p pairing) run(c, a, b *Mat) {
	need(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols)
	if !c.flat() {
		*c, *a, *b = c.T(), b.T(), a.T()
	}
	switch {
	case c.empty():
	case a.cols == 0:
		for i := 0; i < c.rows && !p.add; i++ {
			clear(c.Row(i))
		}
	case b.flat() && b.rows <= depth && b.rows*b.cols <= depth*width:
		p.tiles(c, a, b)
	default:
		p.panels(*c, *a, *b)
	}
}

func (p pairing) panels(c, a, b Mat) {
	eachPanel(c.cols, c.rows*a.cols, func(lo, hi int) {
		packed, p := Borrow(0, 0), p
		defer packed.Release()
		for l := 0; l < b.rows; l += depth {
			panel := b.Slice(l, min(l+depth, b.rows), lo, hi)
			// A copy pays for itself only if many rows use it.
			if !panel.flat() || (c.rows > 12 && panel.rowStep > 2*width) {
				packed.Resize(panel.rows, panel.cols)
				Copy(*packed, panel)
				panel = *packed
			}
			p.tiles(new(c.columns(lo, hi)), new(a.columns(l, l+panel.rows)), &panel)
			p.add = true
		}
	})
}

func (p pairing) tiles(c, a, b *Mat) {
	if p.distance {
		kernel.distances(c.data, a.data, b.data, c.rowStep, a.rowStep, a.colStep, b.rowStep, c.rows, c.cols, a.cols, p.add)
	} else {
		kernel.product(c.data, a.data, b.data, c.rowStep, a.rowStep, a.colStep, b.rowStep, c.rows, c.cols, a.cols, p.add, p.alpha)
	}
}

// eachPanel splits n columns into panels. It spreads them over the cores if, at
// the given multiplications a column, there is about a millisecond of work.
func eachPanel(n, cost int, work func(lo, hi int)) {
	if n*cost >= 1<<24 {
		parallel.Chunks(n, width, work)
		return
	}
	for lo := 0; lo < n; lo += width {
		work(lo, min(lo+width, n))
	}
}
