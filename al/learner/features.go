package learner

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// Inputs says how a linear learner scales a row x into z. Zero leaves it to the [Preset].
type Inputs int

const (
	// Standardised is z = (x − mean)/sd, with the moments of the whole pool.
	Standardised Inputs = iota + 1
	// Raw is z = x. It is an error if a column's mean is over a million times its
	// standard deviation, since rounding would then hide how the column varies.
	Raw
)

const mostOffset = 1e6

// String returns the name in lower case.
func (i Inputs) String() string { return choiceName(i, "preset", "standardised", "raw") }

// Features says which features φ a linear learner makes from the d scaled
// inputs z. Zero leaves it to the [Preset].
type Features int

const (
	// Linear is 1, z₁, …, z_d.
	Linear Features = iota + 1
	// Quadratic is the linear features, then z_a·z_b for a ≤ b with a outermost.
	Quadratic
)

// MaxQuadraticColumns is the widest pool that may have [Quadratic] features,
// of which it then has 5,151.
const MaxQuadraticColumns = 100

// String returns the name in lower case.
func (f Features) String() string { return choiceName(f, "preset", "linear", "quadratic") }

// featureMap takes rows to their features.
type featureMap struct {
	Columns   int
	Mean, SD  []float64 // nil for raw inputs
	Quadratic bool
}

func newFeatureMap(p *Pool, s linearSettings) featureMap {
	f := featureMap{Columns: p.Dim(), Quadratic: s.features == Quadratic}
	if s.inputs == Standardised {
		f.Mean, f.SD = p.Moments()
	}
	return f
}

// width returns the number of features.
func (f featureMap) width() int {
	if f.Quadratic {
		return (f.Columns + 1) * (f.Columns + 2) / 2
	}
	return f.Columns + 1
}

// fill resizes phi and stores φ in its columns, for the given rows of x (nil for all).
func (f featureMap) fill(phi *vec.Mat, x vec.Mat, rows []int) {
	z := vec.Borrow(0, 0)
	defer z.Release()
	vec.Gather(z, x, rows, f.Mean, f.SD)
	phi.Resize(f.width(), z.Cols())
	for i := range phi.Row(0) {
		phi.Row(0)[i] = 1
	}
	vec.Copy(phi.Range(1, f.Columns+1), *z)
	for a, at := 0, f.Columns+1; f.Quadratic && a < f.Columns; a++ {
		for b := a; b < f.Columns; b, at = b+1, at+1 {
			vec.Times(phi.Row(at), z.Row(a), z.Row(b))
		}
	}
}

// of returns φ of the given rows of the pool, one in each column.
func (f featureMap) of(p *Pool, rows []int) (phi vec.Mat) {
	f.fill(&phi, vec.Of(p.Matrix()), rows)
	return phi
}

// scores stores θ·φ in the columns of dst, for the given rows of x (nil for all).
func (f featureMap) scores(dst, theta, x vec.Mat, rows []int) {
	block := vec.Borrow(0, 0)
	defer block.Release()
	if f.Quadratic {
		f.fill(block, x, rows)
		vec.Mul(dst, theta, *block)
		return
	}
	vec.Gather(block, x, rows, f.Mean, f.SD)
	vec.Mul(dst, theta.Slice(0, theta.Rows(), 1, theta.Cols()), *block)
	for k := range theta.Rows() {
		vec.Affine(dst.Row(k), dst.Row(k), 1, theta.At(k, 0))
	}
}

// sizes returns each feature's root mean square over the pool, with 1 in place of 0.
func (f featureMap) sizes(p *Pool) []float64 {
	type key struct{ raw, quadratic bool }
	sizes, _ := pooled.Derive(p, key{f.Mean == nil, f.Quadratic}, func() ([]float64, error) {
		sums := make([]float64, f.width())
		var phi vec.Mat
		for lo := 0; lo < p.Len(); lo += vec.Block {
			f.fill(&phi, vec.Of(p.Matrix()).Range(lo, min(lo+vec.Block, p.Len())), nil)
			for j := range sums {
				sums[j] += vec.Dot(phi.Row(j), phi.Row(j))
			}
		}
		for j, sum := range sums {
			sums[j] = cmp.Or(math.Sqrt(sum/float64(p.Len())), 1)
		}
		return sums, nil
	})
	return sizes
}

// flagFactors returns the 1/v of [ByWidth] for each feature, and the width d.
func (f featureMap) flagFactors(p *Pool) (factors []float64, width float64) {
	type key struct{ raw, quadratic bool }
	type result struct {
		factors []float64
		width   float64
	}
	r, _ := pooled.Derive(p, key{f.Mean == nil, f.Quadratic}, func() (r result, _ error) {
		v := make([]float64, f.Columns, f.width())
		for j := range v {
			if v[j] = flagVariance(p, j); f.Mean == nil && v[j] > 0 {
				v[j] = 1
			}
		}
		for a := 0; f.Quadratic && a < f.Columns; a++ {
			for b := a; b < f.Columns; b++ {
				v = append(v, v[a]*v[b])
			}
		}
		r = result{[]float64{1}, max(1, floats.Sum(v))}
		for _, variance := range v {
			r.factors = append(r.factors, 1/cmp.Or(variance, 1))
		}
		return r, nil
	})
	return r.factors, r.width
}

// flagVariance returns the variance that a column of at most two values would have
// if they were 0 and 1, and 1 for any other column.
func flagVariance(p *Pool, j int) float64 {
	const enough = 256 // rows, after which the moments tell
	a, b := p.Row(0)[j], p.Row(0)[j]
	for row := 1; row < p.Len() && (row < enough || a == b); row++ {
		if v := p.Row(row)[j]; a == b {
			b = v
		} else if v != a && v != b {
			return 1
		}
	}
	if a == b {
		return 0
	}
	share, sd := (p.mean[j]-a)/(b-a), p.scale[j]/(b-a)
	if !(math.Abs(share*(1-share)-sd*sd) < 1e-6*sd*sd) {
		return 1
	}
	return sd * sd
}
