package forest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querist-al/querist/al/internal/vec"
)

func TestForestLearnsABoxAmongNoise(t *testing.T) {
	const known, all = 300, 800
	rng, x, labels := rand.New(rand.NewPCG(1, 1)), vec.New(20, all), make([]int, all)
	for i := range all {
		for j := range x.Rows() {
			x.Row(j)[i] = rng.Float64()
		}
		if x.At(3, i) > 0.4 && x.At(7, i) < 0.6 {
			labels[i] = 2
		}
	}
	p, wrong := vec.New(3, all), 0
	f, _ := Settings{Trees: 64, Tries: 3}.Grow(x.Slice(0, 20, 0, known), labels[:known], 3, 1)
	f.Proba(p, x)
	for i, label := range labels {
		if own := p.At(label, i); i < known && own != 1 || math.Abs(p.At(0, i)+p.At(2, i)-1) > 1e-12 {
			t.Fatalf("column %d of class %d has the shares %g, %g and %g", i, label, p.At(0, i), p.At(1, i), p.At(2, i))
		} else if own < 0.5 {
			wrong++
		}
	}
	if wrong > 15 {
		t.Errorf("%d of %d new columns are wrong", wrong, all-known)
	}
}

func TestEqualExamplesShareALeaf(t *testing.T) {
	p := vec.New(2, 1)
	f, _ := Settings{Trees: 64, Tries: 3}.Grow(vec.New(2, 4), []int{0, 1, 1, 1}, 2, 1)
	f.Proba(p, vec.New(2, 1))
	if p.At(1, 0) != 0.75 {
		t.Errorf("three of four equal examples gave the share %g", p.At(1, 0))
	}
}

// Each example is a class of its own, which no tree that did without it can know.
func TestHeldOutSharesNeverSawTheLabel(t *testing.T) {
	const n = 10
	x, labels := vec.New(1, n), make([]int, n)
	for i := range n {
		x.Row(0)[i], labels[i] = float64(i), i
	}
	_, heldOut := Settings{Trees: 16, Tries: 3, Folds: 4}.Grow(x, labels, n, 1)
	for i := range n {
		sum := 0.0
		for class := range n {
			sum += heldOut.At(class, i)
		}
		if heldOut.At(i, i) != 0 || math.Abs(sum-1) > 1e-12 {
			t.Errorf("example %d gives its own class %g, of %g in all", i, heldOut.At(i, i), sum)
		}
	}
}

// Each of 40 equal features would give the same tree, so none may be preferred.
func TestTiesBetweenFeaturesAreBrokenAtRandom(t *testing.T) {
	x, used := vec.New(40, 2), make([]int, 40)
	for j := range x.Rows() {
		x.Row(j)[1] = 1
	}
	f, _ := Settings{Trees: 4000, Tries: 10}.Grow(x, []int{0, 1}, 2, 1)
	for _, tree := range f {
		used[tree.Splits[0].Feature]++
	}
	if slices.Min(used) < 60 || slices.Max(used) > 140 {
		t.Errorf("the features were used %v times, want about 100 each", used)
	}
}

func TestNumbersGiveTheMomentsOfTheirLeaf(t *testing.T) {
	x, moments := vec.Wrap([]float64{0, 0, 1e9, 1e9}, 1, 4), vec.New(Moments, 4)
	f, _ := Settings{Trees: 8, Tries: 1}.GrowNumbers(x, []float64{-3, -1, 1, 5}, 1)
	f.Proba(moments, x)
	if moments.At(0, 0) != -2 || Variance(moments, 0) != 1 || moments.At(0, 3) != 3 || Variance(moments, 3) != 4 || !f.Restore(1, Moments) {
		t.Errorf("the means are %v and the mean squares %v", moments.Row(0), moments.Row(1))
	}
}

// Forests of few and of many classes add up their leaves in different ways.
func TestSharesAreThoseOfTheLeaves(t *testing.T) {
	for _, classes := range []int{2, 5, vec.MostSummed(), vec.MostSummed() + 1} {
		rng, x, labels := rand.New(rand.NewPCG(1, 1)), vec.New(3, 300), make([]int, 300)
		for i := range labels {
			labels[i], x.Row(0)[i], x.Row(1)[i], x.Row(2)[i] = rng.IntN(classes), rng.Float64(), 1.7e9+float64(i), float64(i%2)
		}
		f, _ := Settings{Trees: 8, Tries: 1, Leaf: 6}.Grow(x.Slice(0, 3, 0, 100), labels[:100], classes, 1)
		got := vec.New(classes, x.Cols())
		f.Proba(got, x)
		for i := range labels {
			want := make([]float64, classes)
			for _, tree := range f {
				at := 0
				for at >= 0 {
					s := tree.Splits[at]
					at = []int{s.Left, s.Right}[vec.OneIf(x.At(s.Feature, i) > s.Cut)]
				}
				for at, last := ^at, false; !last; at++ {
					want[tree.Shares[at].Class] += tree.Shares[at].Part / 8
					last = tree.Shares[at].Last
				}
			}
			for class, share := range want {
				if got.At(class, i) != share {
					t.Fatalf("column %d has %g of class %d in %d, want %g", i, got.At(class, i), class, classes, share)
				}
			}
		}
	}
}
