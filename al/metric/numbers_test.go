package metric_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/metric"
)

func ExampleFromEstimates() {
	outcomes, _ := metric.FromEstimates([]float64{3, -0.5, 2, 7}, mat.NewDense(4, 3, []float64{
		2.5, 2, 3,
		0, -1, 1,
		2, 1, 3,
		8, 7.5, 8.5,
	}))
	for _, m := range []metric.Metric{metric.RMSE, metric.MAE, metric.R2, metric.Coverage, metric.Width, metric.Error, metric.LogLoss, metric.F1} {
		fmt.Printf("%s %.4f\n", m.Name, m.Of(outcomes))
	}
	// Output:
	// RMSE 0.6124
	// MAE 0.5000
	// R² 0.9486
	// Coverage 0.7500
	// Interval width 1.5000
	// Error NaN
	// Log loss NaN
	// F1 NaN
}

func TestIntervalsOfNumericErrorsCover(t *testing.T) {
	const trials = 400
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{15, 100} {
		missed := map[string]int{}
		for range trials {
			errs := make([]float64, n) // Laplace's, whose tails are heavier than the normal's
			for i := range errs {
				errs[i] = rng.ExpFloat64() - rng.ExpFloat64()
			}
			outcomes, err := metric.FromEstimates(errs, mat.NewDense(n, 3, nil))
			if err != nil {
				t.Fatal(err)
			}
			r := metric.Evaluate(outcomes).Regression
			for name, miss := range map[string]bool{"RMSE": r.RMSE.Excludes(math.Sqrt2), "MAE": r.MAE.Excludes(1), "bias": r.Bias.Excludes(0)} {
				if miss {
					missed[name]++
				}
			}
		}
		for name, count := range missed {
			if count > trials/12 {
				t.Errorf("on %d rows, the interval of the %s missed in %d of %d trials", n, name, count, trials)
			}
		}
	}
}
