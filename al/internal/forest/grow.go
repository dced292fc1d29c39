package forest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

// Settings describe how a forest is grown.
type Settings struct {
	Trees int
	// A split is the best of random cuts of Tries·√d of the d features, or of up to 15 more,
	// since features are tried 16 at a time.
	Tries float64
	Leaf  int // a node with at most so many examples is not split
	// Folds, if above 0, must divide Trees. Each run of so many trees deals the
	// examples out afresh, and each of its trees does without one hand.
	Folds int
}

// group is the number of adjacent features that are tried together, in vector registers.
const group = 16

// Grow returns a forest for the labelled columns of x, of which it needs one, or
// Folds. It also returns their mean class shares in the trees that did without them.
func (s Settings) Grow(x vec.Mat, labels []int, classes int, seed uint64) (f Forest, heldOut vec.Mat) {
	return s.grow(x, targets{classes: labels}, classes, seed)
}

// GrowNumbers is like [Settings.Grow] for values, which should be standardised. In
// place of two classes' shares, its trees give the mean of the values and of their squares.
func (s Settings) GrowNumbers(x vec.Mat, values []float64, seed uint64) (f Forest, heldOut vec.Mat) {
	return s.grow(x, targets{classes: make([]int, len(values)), values: values}, Moments, seed)
}

// targets gives each example a vector that is 0 but for one class, where it has its value,
// or 1 if values is nil. The squared error of such vectors is the Gini impurity for classes, so
// one criterion serves them and numbers alike.
type targets struct {
	classes []int
	values  []float64
}

func (s Settings) grow(x vec.Mat, y targets, outputs int, seed uint64) (f Forest, heldOut vec.Mat) {
	n, rows := x.Cols(), vec.Clone(x.T())
	byClass := index.UpTo(n)
	slices.SortStableFunc(byClass, func(i, j int) int { return y.classes[i] - y.classes[j] })
	f, hands := make(Forest, s.Trees), s.deal(n, seed)
	parallel.Workers(s.Trees, 1, func() func(t, _ int) {
		g := newGrower(s, rows, x, y)
		return func(t, _ int) {
			g.rng.Seed(seed, uint64(t))
			f[t] = g.tree(byClass, hands[t])
		}
	})
	if f.derive(outputs); s.Folds == 0 {
		return f, heldOut
	}
	heldOut = vec.New(outputs, n)
	f.vote(heldOut, x, func(t int) []int { return hands[t] })
	vec.Scale(heldOut, float64(s.Folds)/float64(s.Trees))
	return f, heldOut
}

// deal returns those of n examples that each tree does without.
func (s Settings) deal(n int, seed uint64) [][]int {
	hands, dealer := make([][]int, s.Trees), rand.New(rand.NewPCG(seed, uint64(s.Trees)))
	for first := 0; s.Folds > 0 && first < s.Trees; first += s.Folds {
		order := dealer.Perm(n)
		for fold := range s.Folds {
			hands[first+fold] = order[fold*n/s.Folds : (fold+1)*n/s.Folds]
		}
	}
	return hands
}

// grower grows one tree after another. Each node's examples stay in order of class.
type grower struct {
	Settings
	targets
	x        vec.Mat // a row for each example
	features vec.Mat // the same, transposed
	rng      rand.PCG

	groups  []vec.Mat // of x's columns
	order   []int     // of the groups, shuffled as they are drawn
	growing tree

	examples, spare []int
	wentLeft        []int     // before each place in the node last split
	weights         []float64 // the values of the node in hand, or ones
	runs            []vec.Run // a stack of those of the nodes on the path, and their siblings

	cuts, luck, scores [group]float64
}

// node is some examples, and a run for each of their classes.
type node struct {
	examples []int
	runs     []vec.Run
}

func newGrower(s Settings, x, features vec.Mat, y targets) *grower {
	n := x.Rows()
	g := &grower{Settings: s, targets: y, x: x, features: features, weights: slices.Repeat([]float64{1}, n)}
	g.examples, g.spare, g.wentLeft = make([]int, n), make([]int, n), make([]int, n+1)
	for lo := 0; lo < x.Cols(); lo += group {
		g.groups = append(g.groups, x.Slice(0, n, lo, min(lo+group, x.Cols())))
	}
	return g
}

// tree returns one for all examples, which come in order of class, but those in the hand.
func (g *grower) tree(all, hand []int) tree {
	dealt, size := g.spare, 0
	clear(dealt)
	for _, i := range hand {
		dealt[i] = 1
	}
	for _, i := range all {
		g.examples[size] = i
		size += 1 - dealt[i]
	}
	g.runs = g.runs[:0]
	for _, i := range g.examples[:size] {
		if len(g.runs) == 0 || g.runs[len(g.runs)-1].Class != g.classes[i] {
			g.runs = append(g.runs, vec.Run{Class: g.classes[i]})
		}
		g.runs[len(g.runs)-1].Len++
	}
	g.order, g.growing = index.UpTo(len(g.groups)), tree{Splits: g.growing.Splits[:0], Shares: g.growing.Shares[:0]}
	if root := g.grow(node{g.examples[:size], g.runs}); root < 0 {
		g.growing.Splits = append(g.growing.Splits, vec.Split{Left: root, Right: root})
	}
	return tree{Splits: slices.Clone(g.growing.Splits), Shares: slices.Clone(g.growing.Shares)}
}

// grow adds the split or the leaf for a node, and returns its number.
func (g *grower) grow(n node) int {
	if pure := g.visit(n); pure || len(n.examples) <= g.Leaf {
		return g.leaf(n)
	}
	split, ok := g.bestCut(n)
	if !ok {
		return g.leaf(n)
	}
	at, stacked := len(g.growing.Splits), len(g.runs)
	g.growing.Splits = append(g.growing.Splits, split)
	below := g.partition(n.examples, g.features.Row(split.Feature), split.Cut)
	lefts, rights := g.divide(n.runs)
	left, right := g.grow(node{n.examples[:below], lefts}), g.grow(node{n.examples[below:], rights})
	g.growing.Splits[at].Left, g.growing.Splits[at].Right, g.runs = left, right, g.runs[:stacked]
	return at
}

// visit takes a node in hand and totals its runs. It reports whether its examples have one label.
func (g *grower) visit(n node) (pure bool) {
	if g.values == nil {
		for k, r := range n.runs {
			n.runs[k].Total = float64(r.Len)
		}
		return len(n.runs) == 1
	}
	total, pure := 0.0, true
	for at, i := range n.examples {
		g.weights[at] = g.values[i]
		total, pure = total+g.values[i], pure && g.values[i] == g.weights[0]
	}
	n.runs[0].Total = total
	return pure
}

// leaf adds one for the node in hand, and returns its number.
func (g *grower) leaf(n node) int {
	shares, size := g.growing.Shares, len(n.examples)
	first := len(shares)
	for _, r := range n.runs {
		shares = append(shares, share{Part: r.Total / float64(size), Class: int32(r.Class)})
	}
	if g.values != nil {
		shares = append(shares, share{Part: vec.Dot(g.weights[:size], g.weights[:size]) / float64(size), Class: 1})
	}
	shares[len(shares)-1].Last, g.growing.Shares = true, shares
	return ^first
}

// partition moves the examples that go left to the front, in order, and counts them.
// Like divide and bestCut, it avoids branches that the processor cannot guess.
func (g *grower) partition(examples []int, values []float64, cut float64) (below int) {
	wentLeft, above := g.wentLeft[1:][:len(examples)], g.spare
	for at, i := range examples {
		examples[below], above[at-below] = i, i
		below += 1 - vec.OneIf(values[i] > cut)
		wentLeft[at] = below
	}
	copy(examples[below:], above)
	return below
}

// divide stacks the runs of both sides of the last partition.
func (g *grower) divide(runs []vec.Run) (lefts, rights []vec.Run) {
	stacked := len(g.runs)
	g.runs = slices.Grow(g.runs, 2*len(runs))[:stacked+2*len(runs)]
	lefts, rights = g.runs[stacked:], g.runs[stacked+len(runs):]
	var l, r, start int
	for _, run := range runs {
		count := g.wentLeft[start+run.Len] - g.wentLeft[start]
		lefts[l], rights[r] = vec.Run{Len: count, Class: run.Class}, vec.Run{Len: run.Len - count, Class: run.Class}
		l, r, start = l+vec.OneIf(count > 0), r+vec.OneIf(count < run.Len), start+run.Len
	}
	return lefts[:l], rights[:r]
}

// bestCut returns the cut of the node in hand that leaves the least squared error, or
// false if its examples are all equal.
func (g *grower) bestCut(n node) (best vec.Split, ok bool) {
	const tieBreak = 1e-9 / (1 << 32) // times 32 random bits
	tries := int(g.Tries * math.Sqrt(float64(g.x.Cols())))
	var purest uint64 // the bits of a score, which order as it does
	for drawn := 0; drawn < len(g.order) && tries > 0; drawn++ {
		other := drawn + int(g.rng.Uint64()%uint64(len(g.order)-drawn))
		g.order[drawn], g.order[other] = g.order[other], g.order[drawn]
		x := g.groups[g.order[drawn]]
		cuts, scores := g.cuts[:x.Cols()], g.scores[:x.Cols()]
		for j := range cuts {
			bits := g.rng.Uint64() // for a share of the feature's range, which TryCuts turns into a value
			cuts[j], g.luck[j] = float64(uint32(bits>>32))/(1<<32), 1+tieBreak*float64(uint32(bits))
		}
		vec.TryCuts(scores, cuts, x, n.examples, g.weights[:len(n.examples)], n.runs)
		winner := -1
		for j, score := range scores {
			bits := math.Float64bits(score * g.luck[j])
			winner += (j - winner) & -vec.OneIf(bits > purest) // j if it is purer
			purest, tries = max(purest, bits), tries-vec.OneIf(bits > 0)
		}
		if winner >= 0 {
			best = vec.Split{Feature: g.order[drawn]*group + winner, Cut: cuts[winner]}
		}
	}
	return best, purest > 0
}
