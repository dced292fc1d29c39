package vec

import (
	"math"
	"slices"
	"sync"
)

// Split is an inner node of a decision tree. A point goes Right if its Feature is above the
// Cut, and otherwise Left: to a later split, or to a leaf, which is any negative number.
// The names of the fields are part of the model file's format.
type Split struct {
	Feature     int
	Cut         float64
	Left, Right int
}

// ValidTree reports whether there is a split, and every path from it leads to a leaf by way of features that exist.
func ValidTree(splits []Split, features int) bool {
	for at, s := range splits {
		if uint(s.Feature) >= uint(features) || min(uint(s.Left), uint(s.Right)) <= uint(at) || max(s.Left, s.Right) >= len(splits) {
			return false
		}
	}
	return len(splits) > 0
}

// Router takes points to the leaves of some trees.
//
// Vectors hold four times as many marks as values. A mark is a value's position on a ruler of
// 2¹⁶ steps across the cuts of its feature. It never falls as the value rises, so a mark above or
// below a cut's settles the split. The few points that meet an equal mark go on by their values,
// which makes the result exact.
type Router struct {
	trees  [][]Split
	marked [][]markedSplit // nil for a tree that no vector path takes
	lowest []int           // each tree's lowest leaf
	rulers []ruler         // of the features in use
}

// A word has the marks or the places of four columns, one from each quarter of a block.
const (
	words    = Block / 4
	mostMark = 1<<15 - 1
)

// The work of the vector paths grows with all of a tree's splits, so they take only small trees.
const splitsPerLane, mostLanes = 24, 32

type ruler struct {
	feature      int
	shift, scale float64
}

// mark returns what the kernel marks does. NaN has the lowest, as it is above no cut.
func (r ruler) mark(v float64) int {
	if v = (v - r.shift) * r.scale; v >= -mostMark {
		return int(math.RoundToEven(min(v, mostMark)))
	}
	return -mostMark
}

// markedSplit is a split as the assembly reads it, with two copies of each 16-bit number.
type markedSplit struct {
	row                    int // the offset of its feature's marks, in bytes
	cut, here, left, right uint32
}

// NewRouter returns one for valid trees, which must not change.
func NewRouter(trees [][]Split) *Router {
	r := &Router{trees: trees, marked: make([][]markedSplit, len(trees)), lowest: make([]int, len(trees))}
	rulerOf := r.measure()
	twice := func(v int) uint32 { return uint32(uint16(v)) * (1<<16 + 1) }
	for t, splits := range trees {
		need(ValidTree(splits, math.MaxInt))
		for _, s := range splits {
			r.lowest[t] = min(r.lowest[t], s.Left, s.Right)
		}
		if len(splits) > splitsPerLane*mostLanes || r.lowest[t] < math.MinInt16 {
			continue
		}
		r.marked[t] = make([]markedSplit, len(splits))
		for at, s := range splits {
			j := rulerOf[s.Feature]
			r.marked[t][at] = markedSplit{8 * words * j, twice(r.rulers[j].mark(s.Cut)), twice(at), twice(s.Left), twice(s.Right)}
		}
	}
	return r
}

// measure makes a ruler for each feature in use, and returns their numbers by feature.
func (r *Router) measure() (rulerOf []int) {
	var least, most []float64
	for _, splits := range r.trees {
		for _, s := range splits {
			for len(rulerOf) <= s.Feature {
				rulerOf = append(rulerOf, -1)
			}
			j := rulerOf[s.Feature]
			if j < 0 {
				j, rulerOf[s.Feature] = len(least), len(least)
				r.rulers, least, most = append(r.rulers, ruler{feature: s.Feature}), append(least, s.Cut), append(most, s.Cut)
			}
			if !(least[j] <= s.Cut && s.Cut <= most[j]) { // seldom, and min and max are slow
				least[j], most[j] = min(least[j], s.Cut), max(most[j], s.Cut)
			}
		}
	}
	for j := range r.rulers { // the end marks are left for the values beyond every cut
		r.rulers[j].shift, r.rulers[j].scale = least[j]/2+most[j]/2, min((mostMark-1)/(most[j]/2-least[j]/2), math.MaxFloat64)
	}
	return rulerOf
}

type routerScratch struct {
	marks  []uint64
	places [words]uint64
	leaves []int
}

var routerScratches = sync.Pool{New: func() any { return new(routerScratch) }}

// Leaves calls visit for each tree in turn, with the leaf that each column of x reaches from
// its first split. Visit may change the leaves, but not keep them. It is safe for concurrent use.
func (r *Router) Leaves(x Mat, visit func(tree int, leaves []int)) {
	need(x.flat() && !slices.ContainsFunc(r.rulers, func(r ruler) bool { return r.feature >= x.rows }))
	work := routerScratches.Get().(*routerScratch)
	defer routerScratches.Put(work)
	var moving [Block]int
	blocks := (x.cols + Block - 1) / Block
	work.marks, work.leaves = work.marks[:0], slices.Grow(work.leaves[:0], blocks*Block)[:blocks*Block]
	for t, splits := range r.trees {
		for b := range blocks {
			leaves, n := (*[Block]int)(work.leaves[b*Block:][:Block]), min(Block, x.cols-b*Block)
			count := n
			if marked := r.marked[t]; marked != nil && len(marked)*Block <= splitsPerLane*kernel.markLanes*n {
				if len(work.marks) == 0 {
					work.marks = r.appendMarks(work.marks, x)
				}
				kernel.descend(work.places[:], work.marks[b*len(r.rulers)*words:], &marked[0].row, len(marked))
				count = unpack(leaves, &moving, &work.places, n)
			} else {
				clear(leaves[:n])
				copy(moving[:], counting[:n])
			}
			walk(leaves, &moving, count, splits, x.data[b*Block:], x.rowStep)
		}
		visit(t, work.leaves[:x.cols])
	}
}

// Quad is the number of outputs that [Router.Sum] adds up at a time.
const Quad = 4

// MostSummed returns the most outputs for which [Router.Sum] is quicker than finding the few that are not 0 at a leaf.
func MostSummed() int {
	if kernel.markLanes == 0 {
		return Quad
	}
	return 3 * Quad
}

// Sum stores in each column of dst the sum of the outputs of the leaves that the column of x
// reaches. Row q of a tree's outputs has, for each leaf, the [Quad] for the rows of dst from q·Quad.
// As a leaf is negative, it counts them from the end.
func (r *Router) Sum(dst, x Mat, outputs []Mat) {
	quads := (dst.rows + Quad - 1) / Quad
	need(dst.cols == x.cols && len(outputs) == len(r.trees))
	sums := Borrow(quads, Quad*x.cols)
	defer sums.Release()
	clear(sums.data)
	r.Leaves(x, func(t int, leaves []int) {
		need(outputs[t].rows == quads && r.lowest[t] >= -outputs[t].cols/Quad)
		for q := range quads {
			kernel.addLeaves(sums.Row(q), outputs[t].Row(q), leaves)
		}
	})
	for q := range quads {
		part := dst.Range(q*Quad, min(dst.rows, (q+1)*Quad))
		Copy(part, Wrap(sums.Row(q), x.cols, Quad).T().Range(0, part.rows))
	}
}

// addLeavesGo adds to quad i of sums the one of quads that leaves[i] counts from the end.
func addLeavesGo(sums, quads []float64, leaves []int) {
	for i, leaf := range leaves {
		to, from := (*[Quad]float64)(sums[Quad*i:]), (*[Quad]float64)(quads[len(quads)+Quad*leaf:])
		to[0], to[1], to[2], to[3] = to[0]+from[0], to[1]+from[1], to[2]+from[2], to[3]+from[3]
	}
}

// appendMarks appends the words of each ruler, for each block of x in turn.
func (r *Router) appendMarks(marks []uint64, x Mat) []uint64 {
	padded := Borrow(1, Block)
	defer padded.Release()
	for lo := 0; lo < x.cols; lo += Block {
		for _, ruler := range r.rulers {
			values := x.Row(ruler.feature)[lo:]
			if len(values) < Block {
				copy(padded.data, values)
				values = padded.data
			}
			marks = append(marks, make([]uint64, words)...)
			kernel.marks(marks[len(marks)-words:], values, ruler.shift, ruler.scale)
		}
	}
	return marks
}

// unpack stores each column's place, and lists and counts those of the first n that are not at a leaf.
func unpack(dst, moving *[Block]int, places *[words]uint64, n int) (count int) {
	const signs = 0x8000_8000_8000_8000
	for w, word := range places {
		dst[w], dst[w+words], dst[w+2*words], dst[w+3*words] = int(int16(word)), int(int16(word>>16)), int(int16(word>>32)), int(int16(word>>48))
		if word&signs == signs {
			continue
		}
		for i := w; i < n; i += words {
			moving[count] = i
			count += OneIf(dst[i] >= 0)
		}
	}
	return count
}

// walk takes the first so many of the moving columns from their places to their leaves. They
// go down a level at a time, so that no step waits for the one before.
func walk(places, moving *[Block]int, count int, splits []Split, x []float64, xStep int) {
	for count > 0 {
		still := 0
		for _, i := range moving[:count] {
			s := &splits[places[i]]
			places[i] = s.Left + (s.Right-s.Left)&-OneIf(x[s.Feature*xStep+i] > s.Cut)
			moving[uint(still)%Block] = i
			still += OneIf(places[i] >= 0)
		}
		count = still
	}
}
