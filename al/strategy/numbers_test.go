package strategy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/learner"
)

// numberQuery has 40 rows, of which the first 10 are labelled.
func numberQuery(l learner.Learner) Query {
	rng, x := rand.New(rand.NewPCG(5, 6)), mat.NewDense(40, 2, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	s := learner.Sample{Pool: must(learner.NewPool(x, 0)), Rows: index.UpTo(10), Numeric: true}
	for _, row := range s.Rows {
		s.Values = append(s.Values, math.Sin(x.At(row, 0))+x.At(row, 1))
	}
	return NewQuery(l, s, index.UpTo(40)[10:])
}

func TestVarianceReductionIsGreedyOnTheSummedVariance(t *testing.T) {
	q := numberQuery(learner.GP{})
	post := must(q.NumberModel()).(learner.LatentNumberModel).Posterior(q.Pool, q.Candidates)
	covariance := post.Covariance(0)
	left := func(asked []int) (sum float64) {
		known, cross := mat.NewDense(len(asked), len(asked), nil), mat.NewDense(len(asked), len(q.Candidates), nil)
		for a, i := range asked {
			cross.SetRow(a, covariance.RawRowView(i))
			known.SetRow(a, index.Take(covariance.RawRowView(i), asked))
			known.Set(a, a, known.At(a, a)+post.Noise)
		}
		var solved mat.Dense
		if err := solved.Solve(known, cross); err != nil {
			t.Fatal(err)
		}
		for j, slope := range post.Slopes {
			sum += slope * (covariance.At(j, j) - mat.Dot(cross.ColView(j), solved.ColView(j)))
		}
		return sum
	}
	var want []int
	for range 4 {
		rest := index.Without(index.UpTo(len(q.Candidates)), want)
		sums := make([]float64, len(rest))
		for k, i := range rest {
			sums[k] = left(append(slices.Clone(want), i))
		}
		want = append(want, rest[floats.MinIdx(sums)])
	}
	if got := must(VarianceReduction{}.Select(q, 4)); !slices.Equal(got, index.Take(q.Candidates, want)) {
		t.Errorf("it chose %v, want %v", got, index.Take(q.Candidates, want))
	}
}

func TestGreedyAndVarianceFollowTheirFormulas(t *testing.T) {
	q := numberQuery(learner.Ridge{})
	estimates := must(learner.Estimates(must(q.NumberModel()), q.Pool.Matrix()))
	_, sd := q.Pool.Moments()
	for s, score := range map[Strategy]func(row int) float64{
		Variance{}: func(row int) float64 { return estimates.At(row, learner.Upper) - estimates.At(row, learner.Lower) },
		Greedy{}: func(row int) float64 {
			least, x := math.Inf(1), q.Pool.Row(row)
			for i, value := range q.Values {
				other := q.Pool.Row(q.Rows[i])
				least = min(least, math.Hypot((x[0]-other[0])/sd[0], (x[1]-other[1])/sd[1])*math.Abs(estimates.At(row, learner.Mean)-value))
			}
			return least
		},
	} {
		if got, want := must(s.Select(q, 1)), must(q.Highest(1, score)); got[0] != want[0] {
			t.Errorf("%v chooses %v, want %v", s, got, want)
		}
	}
}

func TestExpectedImprovementIsItsIntegral(t *testing.T) {
	for _, lead := range []float64{3, 0, -2, -15.9, -16.1, -40} {
		const step = 1e-3
		want := 0.0
		for gain := step / 2; gain < 30; gain += step {
			want += step * gain * distuv.Normal{Mu: lead, Sigma: 2}.Prob(gain)
		}
		if got := logImprovement(lead, 2); math.Abs(got-math.Log(want)) > 2e-3 {
			t.Errorf("with a lead of %g, its log is %g, want %g", lead, got, math.Log(want))
		}
	}
}
