package vec

// Split is an inner node of a decision tree. A point goes Right if its Feature is above the
// Cut, and otherwise Left: to a later split, or to a leaf, which is any negative number.
// The assembly knows the order of the fields, whose names are part of the model file's format.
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

// Leaves stores the leaf that each column of x reaches from the first split. The tree must be valid.
func Leaves(dst []int, splits []Split, x Mat) {
	need(len(dst) == x.cols && x.flat() && ValidTree(splits, x.rows))
	kernel.leaves(dst, x.data, x.rowStep, splits)
}

type leavesKernel = func(dst []int, x []float64, xStep int, splits []Split)

// smallTrees keeps from the assembly, whose work grows with all of a tree's splits, the
// trees that are too large for vectors of so many lanes.
func smallTrees(assembly func(dst []int, x []float64, xStep, count int, splits *int), lanes int) leavesKernel {
	const splitsPerLane = 24
	return func(dst []int, x []float64, xStep int, splits []Split) {
		if len(splits) > splitsPerLane*min(lanes, len(dst)) {
			leavesGo(dst, x, xStep, splits)
			return
		}
		assembly(dst, x, xStep, len(splits), &splits[0].Feature)
	}
}

// leavesGo takes all columns down a level at a time, so that no step waits for the one before.
func leavesGo(dst []int, x []float64, xStep int, splits []Split) {
	clear(dst)
	for lo := 0; lo < len(dst); lo += Block {
		columns, places, x := counting, dst[lo:min(lo+Block, len(dst))], x[lo:]
		for moving := len(places); moving > 0; {
			still := 0
			for _, i := range columns[:moving] {
				s := &splits[places[i]]
				places[i] = s.Left + (s.Right-s.Left)&-OneIf(x[s.Feature*xStep+i] > s.Cut)
				columns[uint(still)%Block] = i
				still += OneIf(places[i] >= 0)
			}
			moving = still
		}
	}
}
