package geometry

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/kmeans"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	maxComponents = 64
	lloydSteps    = 4
	emSteps       = 6
	mixtureRidge  = 0.03
)

// perClass is the number of components for each class, in each mixture.
var perClass = [...]int{1, 1, 2, 2, 3, 4, 1, 1, 2, 2, 3, 4}

// gaussians is groups that share one covariance.
type gaussians struct {
	means  vec.Mat // a row for each group
	sizes  []float64
	within vec.Mat // positive definite
}

// fitGaussians returns the groups of the columns of x, whose scatter x·xᵀ is given.
// Column i belongs to group k with weight r[k][i]. For n columns in d dimensions,
// the covariance gains mixtureRidge + d/n times its mean variance on the diagonal.
func fitGaussians(x, scatter, r vec.Mat) gaussians {
	d, n := x.Rows(), float64(x.Cols())
	g := gaussians{means: vec.Product(r, x.T()), sizes: make([]float64, r.Rows()), within: vec.Clone(scatter)}
	for k := range g.sizes {
		g.sizes[k] = kmeans.Ballast + floats.Sum(r.Row(k))
		floats.Scale(1/g.sizes[k], g.means.Row(k))
		vec.RankOne(g.within, -g.sizes[k], g.means.Row(k), g.means.Row(k))
	}
	vec.Scale(g.within, 1/n)
	trace := 1e-6
	for j := range d {
		trace += g.within.At(j, j)
	}
	for j := range d {
		g.within.Row(j)[j] += (mixtureRidge + float64(d)/n) * trace / float64(d)
	}
	return g
}

// discriminant scores a point x for each group as Weights·x + Offsets.
type discriminant struct {
	Weights vec.Mat
	Offsets []float64
}

// discriminant returns the groups' log posterior, up to a constant, and
// whether their covariance could be factored.
func (g gaussians) discriminant() (discriminant, bool) {
	factor, solved := vec.Clone(g.within), vec.Clone(g.means.T())
	if !vec.Cholesky(factor) {
		return discriminant{}, false
	}
	vec.SolveLower(factor, solved)
	vec.SolveUpper(factor.T(), solved)
	d := discriminant{vec.Clone(solved.T()), make([]float64, len(g.sizes))}
	for k, size := range g.sizes {
		d.Offsets[k] = math.Log(size) - vec.Dot(d.Weights.Row(k), g.means.Row(k))/2
	}
	return d, true
}

// responsibilities stores softmax(sharpness·score) for each column of x in r.
func (d discriminant) responsibilities(r, x vec.Mat, sharpness float64) {
	vec.Mul(r, d.Weights, x)
	for k, offset := range d.Offsets {
		vec.Affine(r.Row(k), r.Row(k), sharpness, sharpness*offset)
	}
	vec.Softmax(r, nil)
}

// fitMixtures fits mixtures of several sizes to the columns of x, and returns
// them with the sum of their covariances. Each is rough and starts elsewhere:
// what they agree on is more reliable than any one optimum.
func fitMixtures(x vec.Mat, classes int) (mixtures []discriminant, within vec.Mat, ok bool) {
	n, scatter := x.Cols(), vec.Product(x, x.T())
	starts, next := make([][]int, len(perClass)), 0
	for m, q := range perClass {
		for range max(2, min(q*classes, n/6, maxComponents)) {
			starts[m] = append(starts[m], next%n)
			next++
		}
	}
	mixtures, groups := make([]discriminant, len(starts)), make([]gaussians, len(starts))
	rows, failed := vec.Clone(x.T()), make([]bool, len(starts))
	parallel.Chunks(len(starts), 1, func(m, _ int) {
		r := vec.New(len(starts[m]), n)
		for i, k := range kmeans.Lloyd(x, rows, starts[m], lloydSteps) {
			r.Row(k)[i] = 1
		}
		for range emSteps {
			groups[m] = fitGaussians(x, scatter, r)
			var factored bool
			if mixtures[m], factored = groups[m].discriminant(); !factored {
				failed[m] = true
				return
			}
			mixtures[m].responsibilities(r, x, 1)
		}
	})
	within = vec.New(x.Rows(), x.Rows())
	for _, g := range groups {
		vec.Add(within, 1, g.within)
	}
	return mixtures, within, !slices.Contains(failed, true)
}
