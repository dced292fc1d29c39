package strategy_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// unevenPool has columns on very different scales, and repeats itself after the distinct rows.
func unevenPool(t testing.TB, rows, distinct, cols int) *learner.Pool {
	r, x := rand.New(rand.NewPCG(1, 2)), mat.NewDense(rows, cols, nil)
	x.Apply(func(i, j int, _ float64) float64 {
		if i >= distinct {
			return x.At(i-distinct, j)
		}
		return (r.NormFloat64() + 5) * math.Pow10(j%5)
	}, x)
	pool, err := learner.NewPool(x, 7)
	if err != nil {
		t.Fatal(err)
	}
	return pool
}

// coreSetQuery offers the unlabelled rows whose number is a multiple of every.
func coreSetQuery(pool *learner.Pool, labelled []int, every int) strategy.Query {
	var candidates []int
	for row := 0; row < pool.Len(); row += every {
		if !slices.Contains(labelled, row) {
			candidates = append(candidates, row)
		}
	}
	s := learner.Sample{Pool: pool, Rows: labelled, Labels: make([]int, len(labelled)), Classes: 2}
	return strategy.NewQuery(nil, s, candidates)
}

func bruteForceCoreSet(q strategy.Query, k int) []int {
	_, sd := q.Pool.Moments()
	centres, left := slices.Clone(q.Rows), q.Pool.First(len(q.Candidates), q.Candidates)
	for range min(k, len(left)) {
		best, widest := 0, -1.0
		for i, row := range left {
			nearest := math.Inf(1)
			for _, centre := range centres {
				sum := 0.0
				for j, v := range q.Pool.Row(row) {
					d := (v - q.Pool.Row(centre)[j]) / sd[j]
					sum += d * d
				}
				nearest = min(nearest, sum)
			}
			if nearest > widest {
				best, widest = i, nearest
			}
		}
		centres = append(centres, left[best])
		left = slices.Delete(left, best, best+1)
	}
	return centres[len(q.Rows):]
}

func TestCoreSetMatchesBruteForce(t *testing.T) {
	for _, c := range []struct{ rows, distinct, cols, every, k int }{
		{9000, 9000, 3, 1, 12}, {900, 900, 1, 1, 5}, {700, 700, 7, 3, 1},
		{900, 6, 2, 1, 9}, {300, 1, 2, 1, 2}, {30, 20, 4, 1, 50}, {30, 30, 4, 1, 0},
	} {
		pool := unevenPool(t, c.rows, c.distinct, c.cols)
		// The labels grow, stay and shrink on one pool, which keeps its distances.
		for _, labelled := range [][]int{nil, {3}, {8, 3, 21}, {8, 3, 21}, {8, 4, 21}, nil} {
			q := coreSetQuery(pool, labelled, c.every)
			got, err := strategy.CoreSet{}.Select(q, c.k)
			if want := bruteForceCoreSet(q, c.k); err != nil || !slices.Equal(got, want) {
				t.Errorf("%+v with labels on %v: got %v, %v, want %v", c, labelled, got, err, want)
			}
		}
	}
}

// With many labels, most rows are ruled out before they have met them all.
func TestCoreSetOverRoundsOfManyLabels(t *testing.T) {
	for _, distinct := range []int{2500, 90} {
		pool := unevenPool(t, 2500, distinct, 3)
		labelled := pool.First(80, nil)
		for _, k := range []int{1, 1, 6, 1, 12, 2} {
			q := coreSetQuery(pool, labelled, 1)
			got, err := strategy.CoreSet{}.Select(q, k)
			if want := bruteForceCoreSet(q, k); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%d distinct rows, %d labels: got %v, %v, want %v", distinct, len(labelled), got, err, want)
			}
			labelled = slices.Concat(labelled, got)
		}
	}
}

func BenchmarkCoreSetCold(b *testing.B) {
	pool := unevenPool(b, 1e6, 1e6, 16)
	q := coreSetQuery(pool, pool.First(200, nil), 1)
	for b.Loop() {
		var err error
		if q.Pool, err = learner.NewPool(pool.Matrix(), 7); err != nil {
			b.Fatal(err)
		}
		if _, err = (strategy.CoreSet{}).Select(q, 10); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleCoreSet() {
	pool, _ := learner.NewPool(mat.NewDense(6, 1, []float64{0, 1, 2, 4, 9, 10}), 1)
	sample := learner.Sample{Pool: pool, Rows: []int{0}, Labels: []int{0}, Classes: 2}
	fmt.Println(strategy.CoreSet{}.Select(strategy.NewQuery(nil, sample, []int{1, 2, 3, 4, 5}), 3))
	// Output: [5 3 2] <nil>
}
