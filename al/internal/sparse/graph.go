package sparse

import (
	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/vec"
)

// Graph links some vectors through the indices that they share. The link from a vector b to any x is
//
//	Σₜ x[t]·b[t] / (the total of index t over the vectors + smoothing)
//
// so an index that many have says little about any one of them.
type Graph struct {
	vectors []Vector
	shares  []Vector  // the vectors, over those totals
	own     []float64 // each one's link to itself
}

// NewGraph returns the graph of vectors whose values are positive. The smoothing is in units of their mean
// value, and the links to a vector sum to about 1.
func NewGraph(vectors []Vector, smoothing float64) Graph {
	totals, count := totalsOf(vectors)
	g, shares := Graph{vectors, make([]Vector, len(vectors)), make([]float64, len(vectors))}, make(Vector, 0, count)
	scale, added := float64(len(vectors))/floats.Sum(totals), smoothing*floats.Sum(totals)/float64(count)
	for i, v := range vectors {
		for _, e := range v {
			share := e.Value * float32(scale/(totals[e.Index]+added))
			shares = append(shares, Element{e.Index, share})
			g.own[i] += float64(share) * float64(e.Value)
		}
		g.shares[i], shares = shares, shares[len(shares):]
	}
	return g
}

// Pass returns the functions x ↦ Σⱼ votes[c][j]·(the link from vector j to x), one for each c. It adds
// weight times their values at the graph's own vectors to dst, without what each would pass to itself.
func (g Graph) Pass(dst vec.Mat, weight float64, votes vec.Mat) Linear {
	passed := Combine(votes, g.shares)
	passed.AddValues(dst, weight, g.vectors)
	for c := range dst.Rows() {
		for j, vote := range votes.Row(c) {
			dst.Row(c)[j] -= weight * vote * g.own[j]
		}
	}
	return passed
}
