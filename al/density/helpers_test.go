package density_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/density"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// normal returns rows of N(0, sd²·I), moved by shift in the first column.
func normal(seed uint64, rows, cols int, shift, sd float64) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 7))
	x := mat.NewDense(rows, cols, nil)
	for i := range rows {
		row := x.RawRowView(i)
		for j := range row {
			row[j] = sd * rng.NormFloat64()
		}
		row[0] += shift
	}
	return x
}

func first(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func at(r *density.PoolRatio, rows []int) []float64 {
	values := make([]float64, len(rows))
	r.Rows(values, rows)
	return values
}

// near compares to an absolute tolerance below 1, and a relative one above.
func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i, w := range want {
		if diff := math.Abs(got[i] - w); got[i] != w && (math.IsNaN(diff) || diff > tolerance*max(1, math.Abs(w))) {
			t.Fatalf("%s: value %d is %.15g, want %.15g", what, i, got[i], w)
		}
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
