package audit

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/metric"
)

// estimateFormat is that of a numeric target's Predicted: the mean, and the ends of its interval.
const estimateFormat = "%g (%g to %g)"

// DrawNumbers is like [Draw] for a numeric target, where every row has the same chance.
func DrawNumbers(rng *rand.Rand, rows []int, n int, estimate func(rows []int) (*mat.Dense, error)) (sample Sample, err error) {
	drawn := index.Draw(rng, rows, n)
	estimates, err := estimate(drawn)
	if err != nil {
		return nil, err
	}
	for i, row := range drawn {
		e := estimates.RawRowView(i)
		predicted := fmt.Sprintf(estimateFormat, e[response.Mean], e[response.Lower], e[response.Upper])
		sample = append(sample, Row{Row: row, Predicted: predicted, Chance: float64(n) / float64(len(rows))})
	}
	return sample, nil
}

// Evaluate measures the labelled rows of a sample from [DrawNumbers]. It returns nil if there are none.
func (s Sample) Evaluate() *metric.Evaluation {
	var truth, estimates []float64
	for _, r := range s {
		var mean, lower, upper float64
		_, unread := fmt.Sscanf(r.Predicted, estimateFormat, &mean, &lower, &upper)
		if value, err := strconv.ParseFloat(r.Given, 64); err == nil && unread == nil {
			truth, estimates = append(truth, value), append(estimates, mean, lower, upper)
		}
	}
	if truth == nil {
		return nil
	}
	outcomes, err := metric.FromEstimates(truth, mat.NewDense(len(truth), response.Parts, estimates))
	if err != nil { // the journal has been edited
		return nil
	}
	return metric.Evaluate(outcomes)
}
