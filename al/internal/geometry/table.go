package geometry

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	maxAxes   = 48   // the principal components in which clusters are sought
	softening = 0.35 // the factor on a mixture's log densities, for the view Clusters
	// Over twice this many memberships say much the same, and keep so many principal components.
	mergedClusters = 64
	radiusFloor    = 0.1 // added to a squared length, so that the centre is no outlier in its log
)

// errIndefinite cannot come of finite inputs, as each factored matrix has a ridge.
var errIndefinite = errors.New("a covariance of the columns is not positive definite; look for values of an extreme size")

// table gives the views of ordinary columns.
type table struct {
	Spans    []encoded.Span // of the matrix
	Mean, SD []float64
	Warps    []warp
	Whiten   vec.Mat // from Columns to Whitened
	Mixtures []discriminant
	Clusters centring
	Merge    vec.Mat // from many memberships to their leading components, or empty
	Graph    graph
	Radius   float64 // the mean that the view Radius loses
}

// learnTable is like [Learn] for some spans of columns.
func learnTable(x vec.Mat, spans []encoded.Span, mean, sd []float64, classes int) (*table, error) {
	g := &table{Spans: spans}
	for _, s := range spans {
		g.Mean, g.SD = append(g.Mean, mean[s.Lo:s.Hi]...), append(g.SD, sd[s.Lo:s.Hi]...)
	}
	var columns, memberships, radius vec.Mat
	g.standardise(&columns, x, nil)
	g.Warps = learnWarps(columns)
	g.warp(columns)

	axes, err := leadingAxes(columns)
	if err != nil {
		return nil, err
	}
	components := vec.Product(axes, columns)
	mixtures, within, ok := fitMixtures(components, classes)
	if !ok || !vec.Cholesky(within) {
		return nil, errIndefinite
	}
	vec.SolveLower(within, axes)
	whitened := vec.Product(axes, columns)
	scale := unitScale(whitened)
	vec.Scale(axes, scale)
	vec.Scale(whitened, scale)
	g.Whiten = axes

	// Whitened is scale·L⁻¹·components, so the mixtures can score it directly.
	vec.Scale(within, 1/scale)
	for _, m := range mixtures {
		g.Mixtures = append(g.Mixtures, discriminant{vec.Product(m.Weights, within), m.Offsets})
	}
	g.memberships(&memberships, whitened)
	if g.Clusters = learnCentring(memberships); memberships.Rows() > 2*mergedClusters {
		if g.Merge, ok = pca.Subspace(memberships, mergedClusters); !ok {
			return nil, errIndefinite
		}
		vec.Scale(g.Merge, unitScale(vec.Product(g.Merge, memberships)))
	}
	if !g.Graph.learn(whitened, tableGraph) {
		return nil, errIndefinite
	}
	logRadius(&radius, whitened)
	g.Radius = floats.Sum(radius.Row(0)) / float64(x.Rows())
	return g, nil
}

// leadingAxes returns the rows of a projection onto at most maxAxes dimensions.
func leadingAxes(columns vec.Mat) (vec.Mat, error) {
	if columns.Rows() <= maxAxes {
		return identity(columns.Rows()), nil
	}
	p, err := pca.Fit(vec.Clone(columns.T()).Dense(), pca.Settings{Max: maxAxes})
	if err != nil || p.Dims() == 0 {
		return vec.New(1, columns.Rows()), err
	}
	return vec.Of(p.Invert(identity(p.Dims()).Dense())), nil // the columns are centred
}

func identity(n int) vec.Mat {
	return vec.Of(mat.NewDiagDense(n, filled(n, 1)))
}

// embed stores the views of rows of x in their blocks, all but Constant.
func (g *table) embed(p []vec.Mat, x vec.Mat, rows []int) {
	g.columns(&p[kernel.Columns], x, rows)
	n := p[kernel.Columns].Cols()
	p[kernel.Whitened].Resize(g.Whiten.Rows(), n)
	vec.Mul(p[kernel.Whitened], g.Whiten, p[kernel.Columns])
	g.clusters(&p[kernel.Clusters], p[kernel.Whitened])
	g.Graph.embed(&p[kernel.Graph], p[kernel.Whitened])
	logRadius(&p[kernel.Radius], p[kernel.Whitened])
	floats.AddConst(-g.Radius, p[kernel.Radius].Row(0))
}

func (g *table) columns(dst *vec.Mat, x vec.Mat, rows []int) {
	g.standardise(dst, x, rows)
	g.warp(*dst)
}

func (g *table) standardise(dst *vec.Mat, x vec.Mat, rows []int) {
	if len(g.Spans) == 1 {
		vec.Gather(dst, g.Spans[0].Of(x), rows, g.Mean, g.SD)
		return
	}
	var part vec.Mat
	at := 0
	for _, s := range g.Spans {
		end := at + s.Hi - s.Lo
		vec.Gather(&part, s.Of(x), rows, g.Mean[at:end], g.SD[at:end])
		dst.Resize(len(g.Mean), part.Cols())
		vec.Copy(dst.Range(at, end), part)
		at = end
	}
}

func (g *table) warp(columns vec.Mat) {
	scratch := make([]float64, columns.Cols())
	for j, w := range g.Warps {
		w.apply(columns.Row(j), scratch)
	}
}

// clusters resizes dst and stores the view Clusters.
func (g *table) clusters(dst *vec.Mat, whitened vec.Mat) {
	if g.Merge.Rows() == 0 {
		g.memberships(dst, whitened)
		g.Clusters.apply(*dst)
		return
	}
	dst.Resize(g.Merge.Rows(), whitened.Cols())
	parallel.Chunks(dst.Cols(), vec.Block, func(lo, hi int) {
		all := vec.Borrow(0, 0)
		defer all.Release()
		g.memberships(all, whitened.Slice(0, whitened.Rows(), lo, hi))
		g.Clusters.apply(*all)
		vec.Mul(dst.Slice(0, dst.Rows(), lo, hi), g.Merge, *all)
	})
}

// memberships resizes dst and stacks the mixtures' responsibilities in it, softened so
// that they still vary inside a cluster.
func (g *table) memberships(dst *vec.Mat, whitened vec.Mat) {
	total, at := 0, 0
	for _, m := range g.Mixtures {
		total += len(m.Offsets)
	}
	dst.Resize(total, whitened.Cols())
	for _, m := range g.Mixtures {
		m.responsibilities(dst.Range(at, at+len(m.Offsets)), whitened, softening)
		at += len(m.Offsets)
	}
}

func logRadius(dst *vec.Mat, whitened vec.Mat) {
	fill(dst, whitened.Cols(), radiusFloor)
	vec.AddColumnDots(dst.Row(0), whitened, whitened)
	vec.Log(dst.Row(0), dst.Row(0))
}

// fill makes dst one row of n equal values.
func fill(dst *vec.Mat, n int, value float64) {
	dst.Resize(1, n)
	zero(*dst)
	floats.AddConst(value, dst.Row(0))
}

// centring gives a block mean 0 and mean squared length 1.
type centring struct {
	Mean  []float64
	Scale float64
}

// learnCentring overwrites the block.
func learnCentring(block vec.Mat) centring {
	c := centring{make([]float64, block.Rows()), 1}
	for j := range c.Mean {
		c.Mean[j] = floats.Sum(block.Row(j)) / float64(block.Cols())
	}
	c.apply(block)
	c.Scale = unitScale(block)
	return c
}

func (c centring) apply(block vec.Mat) {
	for j, mean := range c.Mean {
		vec.Affine(block.Row(j), block.Row(j), c.Scale, -c.Scale*mean)
	}
}

// unitScale returns the factor that gives the block's columns mean squared
// length 1, or 1 if they hold nothing but rounding error.
func unitScale(block vec.Mat) float64 {
	square := vec.Inner(block, block) / float64(block.Cols())
	if square < 1e-12 {
		return 1
	}
	return 1 / math.Sqrt(square)
}

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }
