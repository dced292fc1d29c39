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
	ones, weights   []float64 // the latter are the values of the node in hand
	runs            []run
	trial           trial
}

// run is the examples [lo, hi) of a node, which have one class, and the sum of their values.
type run struct {
	class, lo, hi int
	total         float64
}

func newGrower(s Settings, x, features vec.Mat, y targets) *grower {
	n := x.Rows()
	g := &grower{Settings: s, targets: y, x: x, features: features, examples: make([]int, n), spare: make([]int, n), ones: slices.Repeat([]float64{1}, n)}
	for lo := 0; lo < x.Cols(); lo += group {
		g.groups = append(g.groups, x.Slice(0, n, lo, min(lo+group, x.Cols())))
	}
	g.weights = slices.Clone(g.ones)
	return g
}

// tree returns one for all examples, which come in order of class, but those in the hand.
func (g *grower) tree(all, hand []int) tree {
	dealt, examples := g.spare, g.examples[:0]
	clear(dealt)
	for _, i := range hand {
		dealt[i] = 1
	}
	for _, i := range all {
		if dealt[i] == 0 {
			examples = append(examples, i)
		}
	}
	g.order, g.growing = index.UpTo(len(g.groups)), tree{Splits: g.growing.Splits[:0], Shares: g.growing.Shares[:0]}
	if root := g.grow(examples); root < 0 {
		g.growing.Splits = append(g.growing.Splits, vec.Split{Left: root, Right: root})
	}
	return tree{Splits: slices.Clone(g.growing.Splits), Shares: slices.Clone(g.growing.Shares)}
}

// grow adds the split or the leaf for some examples, and returns its number.
func (g *grower) grow(examples []int) int {
	if pure := g.visit(examples); pure || len(examples) <= g.Leaf {
		return g.leaf(len(examples))
	}
	split, ok := g.bestCut(examples)
	if !ok {
		return g.leaf(len(examples))
	}
	at, below := len(g.growing.Splits), g.partition(examples, split)
	g.growing.Splits = append(g.growing.Splits, split)
	split.Left, split.Right = g.grow(examples[:below]), g.grow(examples[below:])
	g.growing.Splits[at] = split
	return at
}

// visit takes a node in hand, and reports whether its examples have one label.
func (g *grower) visit(examples []int) (pure bool) {
	if g.runs = g.runs[:0]; g.values != nil {
		all, pure := run{hi: len(examples)}, true
		for at, i := range examples {
			g.weights[at] = g.values[i]
			all.total, pure = all.total+g.values[i], pure && g.values[i] == g.weights[0]
		}
		g.runs = append(g.runs, all)
		return pure
	}
	for lo, hi := 0, 0; lo < len(examples); lo = hi {
		class := g.classes[examples[lo]]
		for hi < len(examples) && g.classes[examples[hi]] == class {
			hi++
		}
		g.runs = append(g.runs, run{class, lo, hi, float64(hi - lo)})
	}
	return len(g.runs) == 1
}

// leaf adds one for the node in hand, and returns its number.
func (g *grower) leaf(size int) int {
	shares, n := g.growing.Shares, float64(size)
	first := len(shares)
	for _, r := range g.runs {
		shares = append(shares, share{Part: r.total / n, Class: int32(r.class)})
	}
	if g.values != nil {
		shares = append(shares, share{Part: vec.Dot(g.weights[:size], g.weights[:size]) / n, Class: 1})
	}
	shares[len(shares)-1].Last, g.growing.Shares = true, shares
	return ^first
}

// partition moves the examples that go left to the front, in order, and counts them.
func (g *grower) partition(examples []int, split vec.Split) (below int) {
	values, above := g.features.Row(split.Feature), g.spare
	for at, i := range examples {
		examples[below], above[at-below] = i, i
		below += 1 - vec.OneIf(values[i] > split.Cut)
	}
	copy(examples[below:], above)
	return below
}

// bestCut returns the cut of the node in hand that leaves the least squared error, or
// false if its examples are all equal.
func (g *grower) bestCut(examples []int) (best vec.Split, ok bool) {
	const tieBreak = 1e-9 / (1 << 32) // times 32 random bits
	tries, purest, n := int(g.Tries*math.Sqrt(float64(g.x.Cols()))), 0.0, float64(len(examples))
	for drawn := 0; drawn < len(g.order) && tries > 0; drawn++ {
		other := drawn + int(g.rng.Uint64()%uint64(len(g.order)-drawn))
		g.order[drawn], g.order[other] = g.order[other], g.order[drawn]
		x, t := g.groups[g.order[drawn]], &g.trial
		vec.Extremes(t.cuts[:x.Cols()], t.most[:x.Cols()], x, examples)
		for j := range x.Cols() {
			bits := g.rng.Uint64()
			t.cuts[j] += float64(uint32(bits>>32)) / (1 << 32) * (t.most[j] - t.cuts[j])
			t.luck[j] = 1 + tieBreak*float64(uint32(bits))
		}
		g.tally(x, examples)
		for j, size := range t.sizes[:x.Cols()] {
			if size == 0 {
				continue
			}
			tries--
			if purity := (1 + t.above[j]/size + t.below[j]/(n-size)) * t.luck[j]; purity > purest {
				best, purest = vec.Split{Feature: g.order[drawn]*group + j, Cut: t.cuts[j]}, purity
			}
		}
	}
	return best, purest > 0
}

// trial is a cut of each feature in a group.
type trial struct {
	cuts, most, luck [group]float64
	sizes            [group]float64 // the number of examples above
	above, below     [group]float64 // the squared length of the targets' sum on each side
	sums             [group]float64 // scratch
}

// tally fills in what the trial's cuts make of the node in hand.
func (g *grower) tally(x vec.Mat, examples []int) {
	t, width := &g.trial, x.Cols()
	t.sizes, t.above, t.below = [group]float64{}, [group]float64{}, [group]float64{}
	for _, r := range g.runs {
		vec.SumAbove(t.sums[:width], t.cuts[:width], g.weights[r.lo:r.hi], x, examples[r.lo:r.hi])
		for j, sum := range t.sums[:width] {
			t.sizes[j] += sum
			t.above[j] += sum * sum
			t.below[j] += (r.total - sum) * (r.total - sum)
		}
	}
	if g.values != nil {
		vec.SumAbove(t.sizes[:width], t.cuts[:width], g.ones[:len(examples)], x, examples)
	}
}
