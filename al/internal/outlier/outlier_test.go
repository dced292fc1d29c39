package outlier

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querist-al/querist/al/internal/vec"
)

func draw(n int, value func(rng *rand.Rand) float64) []float64 {
	rng, values := rand.New(rand.NewPCG(1, uint64(n))), make([]float64, n)
	for i := range values {
		values[i] = value(rng)
	}
	return values
}

func sometimes(share float64, value func(*rand.Rand) float64) func(*rand.Rand) float64 {
	return func(rng *rand.Rand) float64 {
		if rng.Float64() < share {
			return value(rng)
		}
		return 0
	}
}

func lognormal(rng *rand.Rand) float64 { return math.Exp(2 * rng.NormFloat64()) }

var honest = map[string]func(*rand.Rand) float64{
	"normal":          (*rand.Rand).NormFloat64,
	"offset":          func(rng *rand.Rand) float64 { return 1e12 + rng.NormFloat64() },
	"huge":            func(rng *rand.Rand) float64 { return math.MaxFloat64 * (2*rng.Float64() - 1) },
	"lognormal":       lognormal,
	"Pareto":          func(rng *rand.Rand) float64 { return 1 / rng.Float64() },
	"p-values":        func(rng *rand.Rand) float64 { return math.Pow(10, -300*rng.Float64()) },
	"powers of ten":   func(rng *rand.Rand) float64 { return math.Pow10(rng.IntN(5)) },
	"a rare flag":     sometimes(0.005, func(*rand.Rand) float64 { return 1 }),
	"rare amounts":    sometimes(0.03, lognormal),
	"rare and narrow": sometimes(0.03, func(rng *rand.Rand) float64 { return 1000 + rng.Float64() }),
	"two clusters":    func(rng *rand.Rand) float64 { return rng.NormFloat64() + 1e6*float64(rng.IntN(5)/4) },
	"up to 99":        func(rng *rand.Rand) float64 { return float64(rng.IntN(100)) },
}

func TestHonestColumnsAreLeftAlone(t *testing.T) {
	for name, value := range honest {
		for _, n := range []int{5, 500, 20_000} {
			values := draw(n, value)
			if f := Learn(values); f.Low != slices.Min(values) || f.High != slices.Max(values) {
				t.Errorf("%s, %d values from %g to %g: %+v", name, n, slices.Min(values), slices.Max(values), f)
			}
		}
	}
}

func TestDirtIsFoundInAnyOrder(t *testing.T) {
	for name, dirt := range map[string][]float64{
		"one absurd value": {1e9},
		"nines":            {9999, -9999, 9999},
		"common nines":     slices.Repeat([]float64{-999}, 2000),
		"another sentinel": append(slices.Repeat([]float64{888}, 100), 1e30),
		"slips":            {512.5, -730.25, 4100, 12345},
	} {
		clean := draw(1000, (*rand.Rand).NormFloat64)
		values := slices.Concat(clean, dirt)
		for _, ordered := range [][]float64{values, slices.Sorted(slices.Values(values))} {
			f := Learn(ordered)
			if f.Low != slices.Min(clean) || f.High != slices.Max(clean) {
				t.Errorf("%s: %+v", name, f)
			}
			if got := f.Apply(dirt[0]); name == "slips" && got != f.High || name != "slips" && !math.IsNaN(got) {
				t.Errorf("%s: %g became %g", name, dirt[0], got)
			}
			x := vec.Wrap(ordered, len(ordered), 1)
			if low, high := Extremes(x); !Suspects(x, low, high)[0] {
				t.Errorf("%s: the column is not suspected", name)
			}
		}
	}
}

func TestKeepsAgreesWithApply(t *testing.T) {
	f := Fence{Low: -10, High: 20, Reach: 2000, Sentinels: []float64{-70}, Closed: true}
	for low := -150.0; low < 0; low += 7 {
		for high := 0.0; high < 2500; high += 49 {
			kept := true
			for v := low; v <= high; v++ {
				kept = kept && f.Apply(v) == v
			}
			if f.Keeps(low, high) != kept {
				t.Fatalf("from %g to %g, Keeps is %t", low, high, !kept)
			}
		}
	}
}

func ExampleLearn() {
	ages := Learn([]float64{21, 25, 28, 33, 37, 62, 66, 69, 73, 78, -999, 2300})
	fmt.Println(ages.Apply(104), ages.Apply(-999), ages.Apply(2300))
	// Output: 104 NaN 78
}
