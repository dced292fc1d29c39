package strategy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// Greedy is greedy sampling in inputs and target (Wu, Lin and Huang, 2019). For a
// numeric target, it asks about the row x with the largest
//
//	min over labelled i of ‖x − xᵢ‖·|ŷ(x) − yᵢ|
//
// on standardised inputs. A query counts as labelled with its prediction for the rest of
// its batch. Until two labels differ, it is [CoreSet]. In a large pool each round draws
// 4,096 candidates afresh. It is the default for a model without a posterior.
type Greedy struct{}

// Select implements [Strategy].
func (Greedy) Select(q Query, k int) ([]int, error) {
	model, err := q.NumberModel()
	if k = min(k, len(q.Candidates)); k <= 0 || err != nil {
		return nil, err
	}
	if len(q.Values) == 0 || slices.Min(q.Values) == slices.Max(q.Values) {
		return CoreSet{}.Select(q, k)
	}
	rows := q.Pool.First(len(q.Candidates), q.narrowed(max(q.window(), 4*k)).Candidates)
	estimates, err := q.estimates(model, rows)
	if err != nil {
		return nil, err
	}
	f, means, taken := newFrontier(q.Pool, rows), mat.Col(nil, learner.Mean, estimates), make([]bool, len(rows))
	var centre vec.Mat
	distances := vec.New(1, len(rows))
	approach := func(row int, value float64) {
		standardise(&centre, q.Pool, []int{row})
		vec.SqDist(distances, centre.T(), f.points)
		for i, square := range distances.Row(0) {
			f.least[i] = min(f.least[i], math.Sqrt(max(0, square))*math.Abs(means[i]-value))
		}
	}
	for i, row := range q.Rows {
		approach(row, q.Values[i])
	}
	queries := make([]int, k)
	for at := range queries {
		i := takeBest(f.least, taken)
		queries[at] = rows[i]
		approach(rows[i], means[i])
	}
	return queries, nil
}

func (Greedy) String() string { return "greedy" }
