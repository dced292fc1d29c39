package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

// onEveryPath runs a test once for each path that the processor has.
func onEveryPath(t *testing.T, test func(*testing.T, *rand.Rand)) {
	defer func() { kernel = paths[0] }()
	for _, kernel = range paths {
		t.Run(Path(), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// sizes straddle the widths of vectors, strips, panels and blocks.
var sizes = []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 47, 64, 65, 97, 257}

func anySize(r *rand.Rand) int { return sizes[r.IntN(len(sizes))] }

// random returns values in [−1, 1), framed by a margin that the test's end checks:
// a stray write changes it, and a stray read spoils a result.
func random(t testing.TB, r *rand.Rand, rows, cols int) Mat {
	const margin, untouched = 9, 1e100
	frame := New(rows+2, cols+margin)
	Affine(frame.data, frame.data, 0, untouched)
	m := frame.Slice(1, rows+1, 1, cols+1)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = 2*r.Float64() - 1
		}
	}
	t.Cleanup(func() {
		count := 0
		for _, v := range frame.data {
			if v != untouched {
				count++
			}
		}
		if count != rows*cols {
			t.Errorf("%d writes outside a %d×%d matrix", count-rows*cols, rows, cols)
		}
	})
	return m
}

func randomSlice(t testing.TB, r *rand.Rand, n int) []float64 { return new(random(t, r, 1, n)).Row(0) }

// anyLayout is like random, but returns a transposed view half the time.
func anyLayout(t testing.TB, r *rand.Rand, rows, cols int) Mat {
	if r.IntN(2) == 0 {
		return random(t, r, cols, rows).T()
	}
	return random(t, r, rows, cols)
}

func tabulate(rows, cols int, f func(i, j int) float64) Mat {
	m := New(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = f(i, j)
		}
	}
	return m
}

func clone(m Mat) Mat { return tabulate(m.rows, m.cols, m.At) }

func sum(n int, f func(int) float64) (total float64) {
	for i := range n {
		total += f(i)
	}
	return total
}

// near reports whether the error is within tolerance·max(|want|, floor). NaN is near NaN.
func near(got, want, tolerance, floor float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || (math.IsNaN(got) && math.IsNaN(want))
	}
	return math.Abs(got-want) <= tolerance*max(math.Abs(want), floor)
}

func check(t *testing.T, what string, got Mat, tolerance float64, want func(i, j int) float64) {
	t.Helper()
	for i := range got.rows {
		for j := range got.cols {
			if w := want(i, j); !near(got.At(i, j), w, tolerance, 1) {
				t.Fatalf("%s, %d×%d: element %d, %d is %v, want %v", what, got.rows, got.cols, i, j, got.At(i, j), w)
			}
		}
	}
}

func checkSlice(t *testing.T, what string, got []float64, tolerance float64, want func(i int) float64) {
	t.Helper()
	check(t, what, Wrap(got, len(got), 1), tolerance, func(i, _ int) float64 { return want(i) })
}
