// Package forest grows extremely randomised trees (Geurts, Ernst and Wehenkel,
// 2006). As in package vec, a block has a column for each row of the table.
package forest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

// Forest is a set of trees. It does not change once it is grown. The fields of
// its nodes are part of the model file's format.
type Forest [][]node

// node is a leaf if it has Shares. Otherwise a point goes on to the node Left,
// or to the one after that if its Feature is above the Cut.
type node struct {
	Feature, Left int
	Cut           float64
	Shares        []share
}

// share is a class's part of the examples in a leaf, or one of the moments of their values.
type share struct {
	Class int
	Part  float64
}

// Settings describe how a forest is grown.
type Settings struct {
	Trees int
	Tries float64 // a split is the best of Tries·√d random cuts, for d features
	Leaf  int     // a node with at most so many examples is not split
	// Folds, if above 0, must divide Trees. Each run of so many trees deals the
	// examples out afresh, and each of its trees does without one hand.
	Folds int
}

// Grow returns a forest for the labelled columns of x, of which it needs one, or
// Folds. It also returns their mean class shares in the trees that did without them.
func (s Settings) Grow(x vec.Mat, labels []int, classes int, seed uint64) (f Forest, heldOut vec.Mat) {
	return s.grow(x, classes, seed, func() criterion { return &gini{labels, make([]int, classes), make([]int, classes)} })
}

// GrowNumbers is like [Settings.Grow] for values, which should be standardised. In
// place of two classes' shares, its trees give the mean of the values and of their squares.
func (s Settings) GrowNumbers(x vec.Mat, values []float64, seed uint64) (f Forest, heldOut vec.Mat) {
	return s.grow(x, Moments, seed, func() criterion { return &squares{values: values} })
}

func (s Settings) grow(x vec.Mat, outputs int, seed uint64, newCriterion func() criterion) (f Forest, heldOut vec.Mat) {
	f, hands := make(Forest, s.Trees), make([][]int, s.Trees)
	if s.Folds > 0 {
		heldOut = vec.New(outputs, x.Cols())
		dealer := rand.New(rand.NewPCG(seed, uint64(s.Trees)))
		for run := range slices.Chunk(hands, s.Folds) {
			for at, i := range dealer.Perm(x.Cols()) {
				run[at%s.Folds] = append(run[at%s.Folds], i)
			}
		}
	}
	parallel.Chunks(s.Trees, 1, func(t, _ int) {
		g := grower{
			Settings: s, x: x, criterion: newCriterion(), rng: rand.New(rand.NewPCG(seed, uint64(t))),
			features: index.UpTo(x.Rows()), nodes: make([]node, 1),
		}
		g.grow(0, index.Without(index.UpTo(x.Cols()), hands[t]))
		f[t] = g.nodes
	})
	for t, hand := range hands {
		if hand != nil {
			descend(heldOut, x, f[t], 0, hand, float64(s.Folds)/float64(s.Trees))
		}
	}
	return f, heldOut
}

type grower struct {
	Settings
	criterion
	x        vec.Mat
	rng      *rand.Rand
	features []int // shuffled as they are drawn
	nodes    []node
}

func (g *grower) grow(at int, examples []int) {
	split, ok := g.bestCut(examples)
	if !ok {
		g.nodes[at].Shares = g.leaf(examples)
		return
	}
	split.Left = len(g.nodes)
	g.nodes[at] = split
	g.nodes = append(g.nodes, node{}, node{})
	below := split.partition(g.x, examples)
	g.grow(split.Left, examples[:below])
	g.grow(split.Left+1, examples[below:])
}

// exceeds returns 1 or 0. It compiles to no branch, which would be a coin toss.
func exceeds(value, cut float64) (one int) {
	if value > cut {
		one = 1
	}
	return one
}

// partition moves the examples that go left to the front, and counts them.
func (n node) partition(x vec.Mat, examples []int) (below int) {
	values := x.Row(n.Feature)
	for at, i := range examples {
		examples[at], examples[below] = examples[below], i
		below += 1 - exceeds(values[i], n.Cut)
	}
	return below
}

// bestCut returns the cut that leaves the least impurity, or false if the
// examples are few, of one label or all equal.
func (g *grower) bestCut(examples []int) (best node, ok bool) {
	if pure := g.visit(examples); pure || len(examples) <= g.Leaf {
		return best, false
	}
	tries, purest := int(g.Tries*math.Sqrt(float64(len(g.features)))), 0.0
	for drawn := 0; drawn < len(g.features) && tries > 0; drawn++ {
		other := drawn + g.rng.IntN(len(g.features)-drawn)
		g.features[drawn], g.features[other] = g.features[other], g.features[drawn]
		values := g.x.Row(g.features[drawn])
		lo, hi := values[examples[0]], values[examples[0]]
		for _, i := range examples {
			if v := values[i]; v < lo {
				lo = v
			} else if v > hi {
				hi = v
			}
		}
		if cut := lo + g.rng.Float64()*(hi-lo); cut < hi {
			tries--
			if purity := g.purity(values, cut, examples); purity > purest {
				best, purest = node{Feature: g.features[drawn], Cut: cut}, purity
			}
		}
	}
	return best, purest > 0
}

// Proba stores the trees' mean class shares or moments in dst, for each column of x.
func (f Forest) Proba(dst, x vec.Mat) {
	for class := range dst.Rows() {
		clear(dst.Row(class))
	}
	points := index.UpTo(x.Cols())
	for _, tree := range f {
		descend(dst, x, tree, 0, points, 1/float64(len(f)))
	}
}

// descend adds weight times the shares of the leaves that the points reach from a
// node. It recurses into the smaller side only, so any tree needs little stack.
func descend(dst, x vec.Mat, tree []node, at int, points []int, weight float64) {
	for tree[at].Shares == nil {
		n := &tree[at]
		below := n.partition(x, points)
		fewer, more, to := points[:below], points[below:], n.Left
		if at = n.Left + 1; len(fewer) > len(more) {
			fewer, more, to, at = more, fewer, at, to
		}
		if points = more; len(fewer) > 0 {
			descend(dst, x, tree, to, fewer, weight)
		}
	}
	for _, s := range tree[at].Shares {
		sums := dst.Row(s.Class)
		for _, i := range points {
			sums[i] += s.Part * weight
		}
	}
}

// Valid reports whether every path in a decoded forest leads to a leaf, by way of
// features and classes that exist.
func (f Forest) Valid(features, classes int) bool {
	for _, tree := range f {
		if len(tree) == 0 {
			return false
		}
		for at, n := range tree {
			if n.Shares == nil && (n.Left <= at || n.Left >= len(tree)-1 || n.Feature < 0 || n.Feature >= features) ||
				slices.ContainsFunc(n.Shares, func(s share) bool { return s.Class < 0 || s.Class >= classes }) {
				return false
			}
		}
	}
	return true
}
