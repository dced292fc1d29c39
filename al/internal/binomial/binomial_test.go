package binomial_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/internal/binomial"
)

func ExampleInterval() {
	fmt.Println(binomial.Interval(0, 10))
	fmt.Println(binomial.Interval(81, 263))
	fmt.Println(binomial.Interval(0, 0))
	// Output:
	// 0.000 (0.000 to 0.308)
	// 0.308 (0.253 to 0.368)
	// NaN
}

func TestCoverageIsNeverBelow95Percent(t *testing.T) {
	for _, n := range []int{1, 7, 60} {
		for p := 0.005; p < 1; p += 0.03 {
			covered := 0.0
			for k := range n + 1 {
				if !binomial.Interval(k, n).Excludes(p) {
					covered += distuv.Binomial{N: float64(n), P: p}.Prob(float64(k))
				}
			}
			if covered < 0.95 {
				t.Errorf("n = %d, p = %.3f: coverage %.4f", n, p, covered)
			}
		}
	}
}

func TestLargeCountsGiveTheNormalInterval(t *testing.T) {
	for _, n := range []float64{1e6, 1e8} {
		got, want := binomial.Fractional(0.3*n, n), 1.96*math.Sqrt(0.3*0.7/n)
		if math.Abs((0.3-got.Low)/want-1) > 0.01 || math.Abs((got.High-0.3)/want-1) > 0.01 {
			t.Errorf("n = %g: %g to %g, want 0.3 ± %g", n, got.Low, got.High, want)
		}
	}
}
