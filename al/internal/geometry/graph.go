package geometry

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

const maxDegree = 16

// graphShape says how a graph is built.
type graphShape struct {
	Nodes, Rank int
	Degree      int     // counts a node as its own nearest neighbour
	Decay       float64 // a link as long as its ends' typical ones has the weight exp(−Decay)
	Leak        float64 // the chance that a walk on the graph stops at each step
}

var tableGraph = graphShape{Nodes: 1024, Rank: 48, Degree: 7, Decay: 3, Leak: 0.003}

// graph is the nearest-neighbour graph of some rows, and gives the view Graph.
type graph struct {
	Shape  graphShape
	Nodes  vec.Mat   // a column for each
	Reach  []float64 // each node's typical distance to its neighbours
	Coords vec.Mat   // a row for each node
}

// neighbours is the nodes nearest to a point, nearest first.
type neighbours struct {
	node   [maxDegree]int
	square [maxDegree]float64 // the squared distances; +Inf past the degree, or if nodes ran out
}

func (n *neighbours) reach() float64 {
	sum, count := 0.0, -1.0
	for _, square := range n.square {
		if !math.IsInf(square, 1) {
			sum, count = sum+square, count+1
		}
	}
	return math.Sqrt(sum/max(1, count)) + 1e-4
}

// weights returns the strength of the point's link to each neighbour.
func (g *graph) weights(n *neighbours) (w [maxDegree]float64) {
	reach := n.reach()
	for a, square := range n.square {
		if !math.IsInf(square, 1) {
			w[a] = math.Exp(-g.Shape.Decay*square/(reach*g.Reach[n.node[a]])) + 1e-4
		}
	}
	return w
}

// nearest returns the neighbours of each column of points.
func (g *graph) nearest(points vec.Mat) []neighbours {
	const batch = 32 // whose distances stay in the cache
	found := make([]neighbours, points.Cols())
	parallel.Chunks(len(found), vec.Block, func(lo, hi int) {
		squares := scratches.Get().(*vec.Mat)
		defer scratches.Put(squares)
		for ; lo < hi; lo += batch {
			squares.Resize(min(batch, hi-lo), g.Nodes.Cols())
			vec.SqDist(*squares, points.T().Range(lo, lo+squares.Rows()), g.Nodes)
			for i := range squares.Rows() {
				found[lo+i].choose(squares.Row(i), g.Shape.Degree)
			}
		}
	})
	return found
}

func (n *neighbours) choose(squares []float64, degree int) {
	for a := degree; a < maxDegree; a++ {
		n.square[a] = math.Inf(1)
	}
	vec.Smallest(n.square[:degree], n.node[:degree], squares)
}

// learn links the first columns of points. For link weights E and
// degrees D, the nodes' coordinates Z make Z·Zᵀ the leading part of the centred
// ((1 + leak)·D − E)⁻¹, which is large for nodes that many short paths join.
// It reports whether that matrix could be factored.
func (g *graph) learn(points vec.Mat, shape graphShape) bool {
	n := min(shape.Nodes, points.Cols())
	g.Shape, g.Nodes, g.Reach = shape, vec.Clone(points.Slice(0, points.Rows(), 0, n)), make([]float64, n)
	found := g.nearest(g.Nodes)
	for i := range found {
		g.Reach[i] = found[i].reach()
	}
	laplacian := vec.New(n, n)
	for i := range found {
		laplacian.Row(i)[i] += 1e-9 // for a lone node
		for a, w := range g.weights(&found[i]) {
			if j := found[i].node[a]; j != i {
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

// embed gives each point the mean of its neighbours' coordinates, at length 1.
func (g *graph) embed(points vec.Mat) vec.Mat {
	found := g.nearest(points)
	rows := vec.New(len(found), g.Coords.Cols())
	for i := range found {
		row := rows.Row(i)
		for a, w := range g.weights(&found[i]) {
			if w > 0 {
				vec.Axpy(row, w, g.Coords.Row(found[i].node[a]))
			}
		}
		floats.Scale(1/math.Sqrt(vec.Dot(row, row)+1e-18), row)
	}
	return vec.Clone(rows.T())
}
