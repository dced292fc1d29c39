package geometry

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

// These floors keep a graph whole where rows are equal, or far from all others.
const leastReach, leastLink = 1e-4, 1e-4

// graphShape says how a graph is built.
type graphShape struct {
	Nodes, Rank int
	Degree      int     // counts a node as its own nearest neighbour
	Decay       float64 // a link as long as its ends' typical ones has the weight exp(−Decay)
	Leak        float64 // the chance that a walk on the graph stops at each step
}

var tableGraph = graphShape{Nodes: vec.MostCentres, Rank: 48, Degree: 7, Decay: 3, Leak: 0.003}

// graph is the nearest-neighbour graph of some rows, and gives the view Graph.
type graph struct {
	Shape  graphShape
	Nodes  []float32 // their places, one after another
	Reach  []float64 // each node's typical distance to its neighbours
	Coords vec.Mat   // a row for each node
}

// links joins points to their nearest nodes, nearest first.
type links struct {
	nodes   []int     // those of each point in turn
	squares vec.Mat   // of the distances, with a column for each point
	reach   []float64 // each point's typical distance
	weights vec.Mat   // a row for each point
}

// find sets the links of each column of points, all but their weights.
func (l *links) find(g *graph, points vec.Mat) {
	n, degree := points.Cols(), min(g.Shape.Degree, len(g.Reach))
	l.nodes, l.reach = append(l.nodes[:0], make([]int, n*degree)...), append(l.reach[:0], make([]float64, n)...)
	l.squares.Resize(degree, n)
	vec.Nearest(l.squares, l.nodes, g.Nodes, points)
	for rank := range degree {
		vec.Axpy(l.reach, 1/float64(max(1, degree-1)), l.squares.Row(rank))
	}
	for i, square := range l.reach {
		l.reach[i] = math.Sqrt(square) + leastReach
	}
}

// weigh sets the strength of the links. It overwrites their squares.
func (l *links) weigh(g *graph) {
	degree := l.squares.Rows()
	for rank := range degree {
		row := l.squares.Row(rank)
		for i, reach := range l.reach {
			row[i] /= reach * g.Reach[l.nodes[i*degree+rank]]
		}
		vec.Exp(row, row, -g.Shape.Decay)
		vec.Affine(row, row, 1, leastLink)
	}
	l.weights.Resize(len(l.reach), degree)
	vec.Copy(l.weights, l.squares.T())
}

// of returns the nodes that a point is linked to, and the weights.
func (l *links) of(point int) ([]int, []float64) {
	weights := l.weights.Row(point)
	return l.nodes[point*len(weights):][:len(weights)], weights
}

// learn links the first columns of points. For link weights E and
// degrees D, the nodes' coordinates Z make Z·Zᵀ the leading part of the centred
// ((1 + leak)·D − E)⁻¹, which is large for nodes that many short paths join.
// It reports whether that matrix could be factored.
func (g *graph) learn(points vec.Mat, shape graphShape) bool {
	n := min(shape.Nodes, points.Cols())
	points = points.Slice(0, points.Rows(), 0, n)
	g.Shape, g.Nodes, g.Reach = shape, vec.Singles(points.T()), make([]float64, n)
	var l links
	l.find(g, points)
	copy(g.Reach, l.reach)
	l.weigh(g)
	scratch := vec.Borrow(n, n)
	defer scratch.Release()
	laplacian := *scratch
	zero(laplacian)
	for i := range n {
		laplacian.Row(i)[i] += 1e-9 // for a lone node
		nodes, weights := l.of(i)
		for rank, w := range weights {
			if j := nodes[rank]; j != i {
				laplacian.Row(max(i, j))[min(i, j)] -= w
				laplacian.Row(i)[i] += (1 + shape.Leak) * w
				laplacian.Row(j)[j] += (1 + shape.Leak) * w
			}
		}
	}
	if !vec.Cholesky(laplacian) {
		return false
	}

	// Two steps of subspace iteration, from a fixed random start.
	z, rng := vec.New(n, min(n, shape.Rank)), rand.New(rand.NewPCG(1, 2))
	for i := range n {
		for j := range z.Cols() {
			z.Row(i)[j] = rng.Float64() - 0.5
		}
	}
	for range 2 {
		vec.CentreColumns(z)
		vec.SolveLower(laplacian, z)
		if !vec.Orthonormalise(z) {
			return false
		}
		vec.SolveUpper(laplacian.T(), z)
	}
	vec.CentreColumns(z)
	g.Coords = z
	return true
}

var spareLinks = sync.Pool{New: func() any { return new(links) }}

// embed resizes dst, and gives each point the mean of its neighbours' coordinates, at length 1.
func (g *graph) embed(dst *vec.Mat, points vec.Mat) {
	dst.Resize(g.Coords.Cols(), points.Cols())
	parallel.Chunks(points.Cols(), vec.Block, func(lo, hi int) {
		l, sums := spareLinks.Get().(*links), vec.Borrow(0, 0)
		defer spareLinks.Put(l)
		defer sums.Release()
		l.find(g, points.Slice(0, points.Rows(), lo, hi))
		l.weigh(g)
		sums.Resize(hi-lo, dst.Rows())
		vec.SumRows(*sums, l.weights, g.Coords, l.nodes)
		part := dst.Slice(0, dst.Rows(), lo, hi)
		vec.Copy(part, sums.T())
		unit(part)
	})
}
