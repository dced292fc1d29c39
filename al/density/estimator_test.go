package density_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/density"
)

var estimators = []density.Estimator{density.KDE{}, density.ULSIF{}, density.ULSIF{Relative: 0.3}, density.KLIEP{}, density.Classifier{}}

func forEachEstimator(t *testing.T, test func(t *testing.T, e density.Estimator)) {
	for _, e := range estimators {
		t.Run(fmt.Sprint(e), func(t *testing.T) { test(t, e) })
	}
}

func ratios(e density.Estimator, source, target, x mat.Matrix) []float64 {
	return must(must(e.FitRatio(source, target)).SourceOverTarget(x))
}

func meanError(a, b []float64) float64 { return floats.Distance(a, b, 1) / float64(len(a)) }

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func TestEstimatorsFindGaussianRatios(t *testing.T) {
	forEachEstimator(t, func(t *testing.T, e density.Estimator) {
		for _, c := range []struct {
			rows, cols int
			shift, sd  float64
		}{{1000, 1, 1, 1}, {400, 1, 0.5, 0.6}, {3000, 2, -0.5, 0.7}, {1000, 40, 1, 1}} {
			x := normal(3, 500, c.cols, 0, 1)
			want := make([]float64, 500)
			for i := range want {
				row := x.RawRowView(i)
				toTarget := floats.Dot(row, row)
				toSource := (toTarget - 2*c.shift*row[0] + c.shift*c.shift) / (c.sd * c.sd)
				want[i] = math.Exp((toTarget-toSource)/2) / math.Pow(c.sd, float64(c.cols))
				if u, ok := e.(density.ULSIF); ok {
					want[i] /= u.Relative*want[i] + 1 - u.Relative
				}
			}
			got := ratios(e, normal(1, c.rows, c.cols, c.shift, c.sd), normal(2, 800, c.cols, 0, 1), x)
			if off, flat := meanError(got, want), meanError(ones(500), want); off > flat/3 {
				t.Errorf("%+v: mean error %.3f, and the constant 1 has %.3f", c, off, flat)
			}
		}
	})
}

func TestEqualSamplesGiveOne(t *testing.T) {
	forEachEstimator(t, func(t *testing.T, e density.Estimator) {
		x := normal(1, 200, 3, 5, 2)
		near(t, "the same rows", ratios(e, x, x, x), ones(200), 1e-9)
	})
}

func TestRatiosVaryForAShiftAndSeldomByChance(t *testing.T) {
	const trials = 40
	forEachEstimator(t, func(t *testing.T, e density.Estimator) {
		varying := func(shift float64) (count int) {
			for seed := range uint64(trials) {
				target := normal(2*seed, 80, 2, 0, 1)
				if !slices.Equal(ratios(e, normal(2*seed+1, 60, 2, shift, 1), target, target), ones(80)) {
					count++
				}
			}
			return count
		}
		if chance, found := varying(0), varying(0.8); chance > 3 || found < trials-4 {
			t.Errorf("of %d ratios, %d vary without a shift and %d with one", trials, chance, found)
		}
	})
}

func TestAwkwardSamplesGiveUsableRatios(t *testing.T) {
	constant := func(rows int, v float64) *mat.Dense {
		return mat.NewDense(rows, 2, slices.Repeat([]float64{v}, 2*rows))
	}
	wild := normal(1, 50, 2, 0, 1)
	wild.Set(4, 1, 1e12)
	cases := map[string][2]*mat.Dense{
		"one row each":    {normal(1, 1, 2, 0, 1), normal(2, 1, 2, 0, 1)},
		"one source row":  {normal(1, 1, 2, 0, 1), normal(2, 50, 2, 0, 1)},
		"two target rows": {normal(1, 50, 2, 0, 1), normal(2, 2, 2, 9, 1)},
		"all equal":       {constant(9, 3), constant(20, 3)},
		"two points":      {constant(9, 3), constant(20, 4)},
		"constant source": {constant(30, 0), normal(2, 50, 2, 0, 1)},
		"a wild row":      {wild, normal(2, 50, 2, 1, 1)},
		"wide":            {normal(1, 12, 300, 0, 1), normal(2, 15, 300, 3, 2)},
	}
	for _, e := range append(estimators, density.KDE{Bandwidth: 0.01}, density.Coverage{}) {
		for name, c := range cases {
			_, cols := c[0].Dims()
			source, target := mat.DenseCopyOf(c[0]), mat.DenseCopyOf(c[1])
			r := must(e.FitRatio(source, target))
			for _, x := range []*mat.Dense{source, target, normal(3, 5, cols, 0, 1e6), normal(3, 5, cols, 0, 1e200)} {
				if got := must(r.SourceOverTarget(x)); floats.HasNaN(got) || floats.Min(got) <= 0 || floats.Max(got) > 1e4 {
					t.Errorf("%v, %s: %v", e, name, got)
				}
			}
			if !mat.Equal(source, c[0]) || !mat.Equal(target, c[1]) {
				t.Errorf("%v, %s: the samples changed", e, name)
			}
		}
	}
}

func TestDisjointSamplesKeepTheDirection(t *testing.T) {
	forEachEstimator(t, func(t *testing.T, e density.Estimator) {
		got := ratios(e, normal(1, 100, 2, 0, 1), normal(2, 100, 2, 12, 1), mat.NewDense(2, 2, []float64{0, 0, 12, 0}))
		if got[0] < 3 || got[1] > 0.05 {
			t.Errorf("got %g at the source and %g at the target", got[0], got[1])
		}
	})
}

func TestEstimatesIgnoreRowOrderUnitsAndCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	// disguise reverses the rows, changes the units and adds a constant column.
	disguise := func(x *mat.Dense) *mat.Dense {
		n, _ := x.Dims()
		out := mat.NewDense(n, 3, nil)
		for i := range n {
			out.SetRow(n-1-i, []float64{1e3*x.At(i, 0) + 1e6, x.At(i, 1) / 50, 8})
		}
		return out
	}
	forEachEstimator(t, func(t *testing.T, e density.Estimator) {
		source, target := normal(1, 80, 2, 1.5, 1), normal(2, 300, 2, 0, 1)
		runtime.GOMAXPROCS(1)
		want := ratios(e, source, target, target)
		runtime.GOMAXPROCS(3)
		near(t, "three cores", ratios(e, source, target, target), want, 0)
		slices.Reverse(want)
		near(t, "disguised", ratios(e, disguise(source), disguise(target), disguise(target)), want, 1e-5)
	})
}

func TestGivenBandwidthDividesTwoDensities(t *testing.T) {
	source, target, x := normal(1, 30, 2, 1, 1), normal(2, 70, 2, 0, 1), normal(3, 20, 2, 0, 1)
	want := bruteLogDensity(source, x, 0.8)
	for i, below := range bruteLogDensity(target, x, 0.8) {
		want[i] = math.Exp(want[i] - below)
	}
	near(t, "ratio", ratios(density.KDE{Bandwidth: 0.8}, source, target, x), want, 1e-11)
}

func TestEstimatorsExplainBadInput(t *testing.T) {
	good, bad := normal(1, 20, 2, 0, 1), normal(2, 20, 2, 0, 1)
	bad.Set(6, 1, math.NaN())
	for _, e := range append(estimators, density.KDE{Bandwidth: 1}, density.Coverage{}) {
		for want, samples := range map[string][2]mat.Matrix{
			"source has no rows": {nil, good}, "target has no rows": {good, &mat.Dense{}},
			"row 6, column 1 of the target": {good, bad}, "target has 20": {good, good.T()},
		} {
			_, err := e.FitRatio(samples[0], samples[1])
			failsWith(t, err, want)
		}
		r := must(e.FitRatio(good, good))
		_, err := r.SourceOverTarget(bad)
		failsWith(t, err, "row 6, column 1")
		_, err = r.SourceOverTarget(good.T())
		failsWith(t, err, "has 20 columns")
	}
	_, err := density.ULSIF{Relative: 1}.FitRatio(good, good)
	failsWith(t, err, "Relative")
	_, err = density.Func(func(x []float64) float64 { return x[1] * x[1] }).SourceOverTarget(bad)
	failsWith(t, err, "NaN for row 6")
	_, err = density.Func(nil).SourceOverTarget(good)
	failsWith(t, err, "nil")
}
