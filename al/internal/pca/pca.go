// Package pca finds the principal axes of a table and projects rows onto them.
package pca

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	varianceFloor = 1e-10   // relative to the largest; below it an axis is rounding error
	sampleCells   = 1 << 21 // a larger table is sampled
	leastSample   = 2048    // rows, however wide the table
	exactColumns  = 256     // a wider table gets only its leading axes
	wideAxes      = 64
)

// Settings chooses the axes. The zero value centres and rotates, and drops only
// the axes along which nothing varies.
type Settings struct {
	Standardise bool    // first divide each column by its standard deviation
	Share       float64 // keep the fewest axes with this share of the variance; 0 keeps all
	Max         int     // keep at most this many axes; 0 is no limit
	Whiten      bool    // scale each axis to variance 1
}

// Projection is the [Map] onto the axes kept, with what is known of them. It does
// not change once it is fitted. Variances divide by the number of rows.
type Projection struct {
	Map
	Variances []float64 // along each axis before whitening, largest first
	Explained []float64 // each axis's share of the total variance

	whiten bool
}

// Fit returns the projection for the rows of x. If they are all equal it has no
// axes. The cost is bounded: the axes of a table with over two million cells come
// from a fixed random sample of its rows, and a table with over 256 columns gets
// at most 64 axes, found by subspace iteration.
func Fit(x *mat.Dense, s Settings) (*Projection, error) {
	if x.IsEmpty() {
		return nil, errors.New("the table has no rows")
	}
	n, d := x.Dims()
	p := &Projection{whiten: s.Whiten}
	p.Mean, p.SD = vec.Moments(vec.Of(x))
	for j, sd := range p.SD {
		if !vec.Finite(sd) {
			return nil, errors.New("the table has values that are not finite, or too large to square")
		}
		if sd == 0 || !s.Standardise {
			p.SD[j] = 1
		}
	}
	var z vec.Mat
	vec.Gather(&z, vec.Of(x), index.Sample(n, max(sampleCells/d, leastSample)), p.Mean, p.SD)
	total := vec.Inner(z, z) / float64(z.Cols())
	variances, axes, err := principalAxes(z)
	if err != nil {
		return nil, err
	}
	m := s.keep(variances, total)
	p.Variances, p.Axes = variances[:m], axes.Range(0, m)
	p.Explained = floats.ScaleTo(make([]float64, m), 1/total, p.Variances)
	for c, variance := range p.Variances {
		axis, scale := p.Axes.Row(c), 1.0
		if s.Whiten {
			scale = 1 / math.Sqrt(variance)
		}
		// An eigenvector's sign is arbitrary. Fixing it keeps charts from flipping.
		vec.Affine(axis, axis, math.Copysign(scale, floats.Max(axis)+floats.Min(axis)+1e-9), 0)
	}
	return p, nil
}

// keep returns how many of the leading axes to keep.
func (s Settings) keep(variances []float64, total float64) int {
	var sum float64
	for m, v := range variances {
		enough := s.Share > 0 && s.Share < 1 && sum >= s.Share*total
		if enough || v <= varianceFloor*variances[0] || s.Max > 0 && m == s.Max {
			return m
		}
		sum += v
	}
	return len(variances)
}

// principalAxes returns the variances, largest first, and the unit axes, as
// rows, of the centred columns of z.
func principalAxes(z vec.Mat) ([]float64, vec.Mat, error) {
	if z.Rows() <= exactColumns {
		return covarianceAxes(z)
	}
	const spare = 16
	basis, ok := Subspace(z, wideAxes+spare)
	if !ok {
		return nil, vec.Mat{}, errDiverged
	}
	variances, axes, err := covarianceAxes(vec.Product(basis, z))
	if err != nil {
		return nil, vec.Mat{}, err
	}
	m := min(len(variances), wideAxes)
	return variances[:m], vec.Product(axes.Range(0, m), basis), nil
}

var errDiverged = errors.New("the table's principal axes did not converge")

// covarianceAxes decomposes z·zᵀ divided by the number of columns.
func covarianceAxes(z vec.Mat) ([]float64, vec.Mat, error) {
	variances, axes, err := eigen(vec.Product(z, z.T()))
	floats.Scale(1/float64(z.Cols()), variances)
	return variances, axes, err
}

// Columns returns the projection that keeps the given columns, centred and scaled as
// p does, in place of principal axes. It holds nothing of the other columns. Its
// variances are given as 1, which they are if p standardises.
func (p *Projection) Columns(columns []int) *Projection {
	d := len(p.Mean)
	m := Map{Mean: make([]float64, d), SD: slices.Repeat([]float64{1}, d), Axes: vec.New(len(columns), d)}
	for c, j := range columns {
		m.Mean[j], m.SD[j], m.Axes.Row(c)[j] = p.Mean[j], p.SD[j], 1
	}
	return &Projection{Map: m, Variances: slices.Repeat([]float64{1}, len(columns))}
}

// Invert returns the rows that have the coordinates u and lie in the span of the axes.
func (p *Projection) Invert(u mat.Matrix) *mat.Dense {
	coordinates := vec.Clone(vec.Of(u))
	if p.whiten {
		for i := range coordinates.Rows() {
			floats.Mul(coordinates.Row(i), p.Variances)
		}
	}
	x := vec.Product(coordinates, p.Axes)
	for i := range x.Rows() {
		floats.Mul(x.Row(i), p.SD)
		floats.Add(x.Row(i), p.Mean)
	}
	return x.Dense()
}

// eigen returns the eigenvalues of a symmetric matrix, largest first, and its unit
// eigenvectors as rows.
func eigen(a vec.Mat) ([]float64, vec.Mat, error) {
	d := a.Rows()
	var eig mat.EigenSym
	if !eig.Factorize(mat.NewSymDense(d, a.Dense().RawMatrix().Data), true) {
		return nil, vec.Mat{}, errDiverged
	}
	values := eig.Values(nil)
	slices.Reverse(values)
	var vectors mat.Dense
	eig.VectorsTo(&vectors)
	axes := vec.New(d, d)
	for c := range d {
		mat.Col(axes.Row(c), d-1-c, &vectors)
	}
	return values, axes, nil
}
