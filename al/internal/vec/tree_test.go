package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

// randomTree turns a random leaf into a split, so many times. No two leaves are equal.
func randomTree(r *rand.Rand, size, features int) []Split {
	splits := make([]Split, size)
	var leaves []*int
	for at := range splits {
		splits[at] = Split{r.IntN(features), 2*r.Float64() - 1, ^(2 * at), ^(2*at + 1)}
		if at == 0 {
			leaves = append(leaves, new(int))
		}
		chosen := r.IntN(len(leaves))
		*leaves[chosen], leaves[chosen] = at, &splits[at].Left
		leaves = append(leaves, &splits[at].Right)
	}
	return splits
}

// Besides ordinary values, the features have those that marks cannot tell apart.
func TestLeavesAreWherePathsEnd(t *testing.T) {
	kinds := []func(v float64) float64{
		func(v float64) float64 { return v },
		func(v float64) float64 { return 1.7e18 + 1e3*v },
		func(v float64) float64 { return math.Exp(40 * v) },
		func(v float64) float64 { return math.Round(2 * v) },
		func(v float64) float64 { return v * math.MaxFloat64 },
		func(v float64) float64 { return v * 1e-320 },
		func(v float64) float64 { return math.Log(max(0, v+0.9)) },
		func(v float64) float64 { return math.Sqrt(v + 0.9) },
	}
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 200 {
			x, kind := random(t, r, 1+r.IntN(9), anySize(r)*(1+r.IntN(3))), kinds[r.IntN(len(kinds))]
			for j := range x.rows {
				for i, v := range x.Row(j) {
					x.Row(j)[i] = kind(v)
				}
			}
			trees := [][]Split{randomTree(r, 1+anySize(r), x.rows), randomTree(r, 1+4*anySize(r), x.rows), randomTree(r, 1, x.rows)}
			for _, splits := range trees {
				for at, s := range splits {
					splits[at].Cut = kind(s.Cut)
					if cut := splits[at].Cut; x.cols > 0 {
						x.Row(s.Feature)[r.IntN(x.cols)] = []float64{cut, math.Nextafter(cut, math.Inf(1)), math.NaN(), math.Inf(1), math.Inf(-1)}[r.IntN(5)]
					}
				}
			}
			visits := 0
			NewRouter(trees).Leaves(x, func(tree int, leaves []int) {
				visits++
				for i := range x.cols {
					if want := follow(trees[tree], x, i); leaves[i] != want {
						t.Fatalf("in a tree of %d splits, column %d of %d reaches %d, want %d", len(trees[tree]), i, x.cols, leaves[i], want)
					}
				}
			})
			if visits != len(trees) {
				t.Fatalf("%d of %d trees were visited", visits, len(trees))
			}
		}
	})
}

func follow(splits []Split, x Mat, column int) (at int) {
	for at >= 0 {
		s := splits[at]
		if at = s.Left; x.At(s.Feature, column) > s.Cut {
			at = s.Right
		}
	}
	return at
}

func TestSumsOfLeaves(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 50 {
			x := random(t, r, 1+r.IntN(9), anySize(r))
			dst, trees, outputs := random(t, r, 1+r.IntN(10), x.cols), make([][]Split, r.IntN(4)), []Mat{}
			for k := range trees {
				trees[k] = randomTree(r, 1+anySize(r), x.rows)
				outputs = append(outputs, random(t, r, (dst.rows+Quad-1)/Quad, Quad*2*len(trees[k])))
			}
			NewRouter(trees).Sum(dst, x, outputs)
			check(t, "Sum", dst, 0, func(j, i int) float64 {
				return sum(len(trees), func(k int) float64 { return outputs[k].At(j/Quad, outputs[k].cols+Quad*follow(trees[k], x, i)+j%Quad) })
			})
		}
	})
}

func TestLeavesBeyondSixteenBits(t *testing.T) {
	onEveryPath(t, func(t *testing.T, _ *rand.Rand) {
		NewRouter([][]Split{{{0, 1, -1 << 20, -1}}}).Leaves(New(1, Block), func(_ int, leaves []int) {
			if leaves[0] != -1<<20 {
				t.Errorf("the leaf is %d", leaves[0])
			}
		})
	})
}

func TestATreeThatMightNotEndIsInvalid(t *testing.T) {
	for name, splits := range map[string][]Split{
		"no split":          nil,
		"a loop":            {{0, 0, 1, -1}, {0, 0, -2, 1}},
		"a missing split":   {{0, 0, -1, 1}},
		"a missing feature": {{2, 0, -1, -2}},
		"a negative one":    {{-1, 0, -1, -2}},
	} {
		if ValidTree(splits, 2) {
			t.Errorf("a tree with %s is valid", name)
		}
	}
}
