package geometry

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	maxNodes = 1024
	// degree counts a node as its own nearest neighbour.
	degree = 7
	// graphLeak is the chance that a walk on the graph stops at each step.
	graphLeak = 0.003
	graphRank = 48
	// A link as long as its ends' typical ones has the weight exp(−linkDecay).
	linkDecay = 3
)

// graph is the nearest-neighbour graph of some rows, and gives the view Graph.
type graph struct {
	Nodes  vec.Mat   // a column for each, in the view Whitened
	Reach  []float64 // each node's typical distance to its neighbours
	Coords vec.Mat   // a row for each node
}

// neighbours is the nodes nearest to a point, nearest first.
type neighbours struct {
	node   [degree]int
	square [degree]float64 // the squared distances; +Inf if nodes ran out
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
func (g *graph) weights(n *neighbours) (w [degree]float64) {
	reach := n.reach()
	for a, square := range n.square {
		if !math.IsInf(square, 1) {
			w[a] = math.Exp(-linkDecay*square/(reach*g.Reach[n.node[a]])) + 1e-4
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
				found[lo+i].choose(squares.Row(i))
			}
		}
	})
	return found
}

func (n *neighbours) choose(squares []float64) {
	limit := math.Inf(1)
	for a := range n.square {
		n.square[a] = limit
	}
	for node, square := range squares {
		if square < limit {
			a := degree - 1
			for ; a > 0 && n.square[a-1] > square; a-- {
				n.node[a], n.square[a] = n.node[a-1], n.square[a-1]
			}
			n.node[a], n.square[a] = node, square
			limit = n.square[degree-1]
		}
	}
}

// learn links the first columns of whitened. For link weights E and
// degrees D, the nodes' coordinates Z make Z·Zᵀ the leading part of the centred
// ((1 + leak)·D − E)⁻¹, which is large for nodes that many short paths join.
// It reports whether that matrix could be factored.
func (g *graph) learn(whitened vec.Mat) bool {
	n := min(maxNodes, whitened.Cols())
	g.Nodes, g.Reach = vec.Clone(whitened.Slice(0, whitened.Rows(), 0, n)), make([]float64, n)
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
				laplacian.Row(i)[i] += (1 + graphLeak) * w
				laplacian.Row(j)[j] += (1 + graphLeak) * w
			}
		}
	}
	if !vec.Cholesky(laplacian) {
		return false
	}

	// Two steps of subspace iteration, from a fixed random start.
	z, rng := vec.New(n, min(n, graphRank)), rand.New(rand.NewPCG(1, 2))
	for i := range n {
		for j := range z.Cols() {
			z.Row(i)[j] = rng.Float64() - 0.5
		}
	}
	for range 2 {
		centreColumns(z)
		vec.SolveLower(laplacian, z)
		if !orthonormalise(z) {
			return false
		}
		vec.SolveUpper(laplacian.T(), z)
	}
	centreColumns(z)
	g.Coords = z
	return true
}

func centreColumns(z vec.Mat) {
	sum := make([]float64, z.Cols())
	vec.MulVec(sum, z.T(), filled(z.Rows(), 1))
	vec.RankOne(z, -1/float64(z.Rows()), filled(z.Rows(), 1), sum)
}

// orthonormalise makes the columns of z orthonormal, as far as its rank allows,
// and reports success.
func orthonormalise(z vec.Mat) bool {
	gram, rows := vec.Product(z.T(), z), vec.Clone(z.T())
	for j := range gram.Rows() {
		gram.Row(j)[j] += 1e-11 * (1 + gram.At(j, j))
	}
	if !vec.Cholesky(gram) {
		return false
	}
	vec.SolveLower(gram, rows)
	vec.Copy(z, rows.T())
	return true
}

// embed gives each point the mean of its neighbours' coordinates, at length 1.
func (g *graph) embed(whitened vec.Mat) vec.Mat {
	found := g.nearest(whitened)
	rows := vec.New(len(found), g.Coords.Cols())
	for i := range found {
		row := rows.Row(i)
		for a, w := range g.weights(&found[i]) {
			vec.Axpy(row, w, g.Coords.Row(found[i].node[a]))
		}
		floats.Scale(1/math.Sqrt(vec.Dot(row, row)+1e-18), row)
	}
	return vec.Clone(rows.T())
}
