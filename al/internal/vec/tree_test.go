package vec

import (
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

func TestLeavesAreWherePathsEnd(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for range 300 {
			x := random(t, r, 1+r.IntN(9), anySize(r))
			splits, got := randomTree(r, 1+anySize(r), x.rows), make([]int, x.cols)
			if x.cols > 0 {
				x.Row(splits[0].Feature)[0] = splits[0].Cut
			}
			Leaves(got, splits, x)
			for i, leaf := range got {
				at := 0
				for at >= 0 {
					s := splits[at]
					if at = s.Left; x.At(s.Feature, i) > s.Cut {
						at = s.Right
					}
				}
				if leaf != at {
					t.Fatalf("in a tree of %d splits, column %d of %d reaches %d, want %d", len(splits), i, x.cols, leaf, at)
				}
			}
		}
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
