// Package forest grows extremely randomised trees (Geurts, Ernst and Wehenkel,
// 2006). As in package vec, a block has a column for each row of the table.
package forest

import (
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
)

// Forest is a set of trees. It does not change once it is grown. The fields of
// its trees are part of the model file's format.
type Forest []tree

type tree struct {
	Splits []vec.Split
	// The leaf ^i has the Shares from i up to the next that is the Last.
	Shares []share

	derived *derived // of the whole forest, in its first tree
}

// derived is what predictions need of a forest, and files leave out.
type derived struct {
	router  *vec.Router
	outputs func() []vec.Mat // as vec.Router.Sum takes them
}

// share is a class's part of the examples in a leaf, or one of the moments of their values.
type share struct {
	Part  float64
	Class int32
	Last  bool
}

// Moments is the number of outputs of a forest for numbers: the mean, and the mean square.
const Moments = 2

// Variance returns that of the values in the leaves that a point reached, from a block of moments.
func Variance(moments vec.Mat, point int) float64 {
	return max(0, moments.At(1, point)-moments.At(0, point)*moments.At(0, point))
}

// Proba stores the trees' mean class shares or moments in dst, for each column of x.
func (f Forest) Proba(dst, x vec.Mat) {
	if len(f) > 0 && dst.Rows() <= vec.MostSummed() {
		f[0].derived.router.Sum(dst, x, f[0].derived.outputs())
	} else {
		all := index.UpTo(x.Cols())
		f.vote(dst, x, func(int) []int { return all })
	}
	vec.Scale(dst, 1/float64(max(1, len(f))))
}

// vote stores in dst the sum of the shares that each tree gives its own columns of x.
func (f Forest) vote(dst, x vec.Mat, own func(tree int) []int) {
	n := x.Cols()
	sums, unfinished := make([]float64, dst.Rows()*n), make([]int, n)
	if len(f) > 0 {
		f[0].derived.router.Leaves(x, func(t int, leaves []int) {
			for columns := own(t); len(columns) > 0; {
				columns = unfinished[:f[t].addNextShares(sums, leaves, columns, unfinished)]
			}
		})
	}
	vec.Copy(dst, vec.Wrap(sums, dst.Rows(), n))
}

// addNextShares adds one share of each column's leaf to the sums, and moves the leaf on. It lists and counts the
// columns that have more. A loop over each leaf's shares would end in a branch that the processor cannot guess.
func (t *tree) addNextShares(sums []float64, leaves, columns, unfinished []int) (count int) {
	for _, i := range columns {
		s := &t.Shares[^leaves[i]]
		sums[int(s.Class)*len(leaves)+i] += s.Part
		leaves[i]--
		unfinished[count] = i
		count += vec.OneIf(!s.Last)
	}
	return count
}

// dense returns the outputs of each leaf, with those that are 0, as vec.Router.Sum takes them.
func (t *tree) dense(outputs int) vec.Mat {
	m := vec.New((outputs+vec.Quad-1)/vec.Quad, vec.Quad*len(t.Shares))
	for i, s := range slices.Backward(t.Shares) {
		at := m.Cols() + vec.Quad*^i
		for q := 0; !s.Last && q < m.Rows(); q++ {
			copy(m.Row(q)[at:], m.Row(q)[at-vec.Quad:at])
		}
		m.Row(int(s.Class) / vec.Quad)[at+int(s.Class)%vec.Quad] += s.Part
	}
	return m
}

// derive readies a forest with so many outputs for use.
func (f Forest) derive(outputs int) {
	if len(f) == 0 {
		return
	}
	splits := make([][]vec.Split, len(f))
	for t := range f {
		splits[t] = f[t].Splits
	}
	f[0].derived = &derived{vec.NewRouter(splits), sync.OnceValue(func() (all []vec.Mat) {
		for t := range f {
			all = append(all, f[t].dense(outputs))
		}
		return all
	})}
}

// Restore readies a decoded forest for use. It fails unless every path leads to a leaf, by
// way of features and classes that exist.
func (f Forest) Restore(features, classes int) (ok bool) {
	ok = !slices.ContainsFunc(f, func(t tree) bool {
		return !vec.ValidTree(t.Splits, features) || len(t.Shares) == 0 || !t.Shares[len(t.Shares)-1].Last ||
			slices.ContainsFunc(t.Splits, func(s vec.Split) bool { return ^min(s.Left, s.Right) >= len(t.Shares) }) ||
			slices.ContainsFunc(t.Shares, func(s share) bool { return s.Class < 0 || int(s.Class) >= classes })
	})
	if ok {
		f.derive(classes)
	}
	return ok
}
