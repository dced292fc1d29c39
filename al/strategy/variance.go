package strategy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// Variance asks, for a numeric target, where the prediction interval is widest. It costs
// one prediction a row, and takes the k top scores for a batch, which may be near copies.
type Variance struct{}

// Select returns the k candidates with the widest intervals.
func (Variance) Select(q Query, k int) ([]int, error) {
	return q.HighestByEstimate(k, func(_ int, _, lower, upper float64) float64 { return upper - lower })
}

func (Variance) String() string { return "variance" }

// VarianceReduction is the default strategy for a numeric target. It asks about the row
// whose label would most lower the expected squared error over the pool (Cohn, 1996):
// the row i with the largest
//
//	Σⱼ sⱼ·S(i, j)² / (S(i, i) + noise),
//
// where S is the posterior covariance, and s the slope that takes the model's scale
// to the labels'. The squared error would have its square, which leans too hard on
// a guess at where the long tail lies.
//
// Each query of a batch lowers the covariances as its label would, and copies of a row
// come last. The rows i and j are drawn afresh in each round, so its cost does not grow
// with the pool.
//
// It needs a learner whose model is a [learner.LatentNumberModel], such as [learner.GP].
type VarianceReduction struct {
	// Shortlist is the number of rows that are weighed against each other, at a
	// cost of its square. 0 means 400, and more than 4,096 is an error.
	Shortlist int
}

const reductionShortlist = 400

// String returns "variance reduction", with the settings that differ from the default.
func (s VarianceReduction) String() string { return named("variance reduction", s) }

// Select implements [Strategy].
func (s VarianceReduction) Select(q Query, k int) ([]int, error) {
	if err := checkShortlist("VarianceReduction", s.Shortlist); err != nil {
		return nil, err
	}
	if k = min(k, len(q.Candidates)); k <= 0 {
		return nil, nil
	}
	model, err := q.NumberModel()
	if err != nil {
		return nil, err
	}
	m, ok := model.(learner.LatentNumberModel)
	if !ok {
		return nil, fmt.Errorf("the strategy VarianceReduction needs a learner whose model is a learner.LatentNumberModel, and that of %s is not: use learner.GP{}, or a strategy such as Greedy", name.Of(q.Learner))
	}
	size := cmp.Or(s.Shortlist, reductionShortlist)
	order := func(n int) []int { return q.Pool.First(len(q.Candidates), q.narrowed(n).Candidates) }
	return q.dealOut(k, size, order, false, func(rows []int, counts []float64) selector {
		post := m.Posterior(q.Pool, rows)
		if post.Slopes != nil {
			vec.Times(counts, counts, post.Slopes)
		}
		return &reducer{newBelief(post), counts}
	}), nil
}

// belief is the joint posterior of a numeric target's function at some rows.
type belief struct {
	covariance vec.Mat
	noise      float64
	taken      []bool
}

func newBelief(post learner.Posterior) belief {
	covariance := vec.Of(post.Covariance(0))
	return belief{covariance, max(post.Noise, 1e-12), make([]bool, covariance.Rows())}
}

func (b belief) variance(i int) float64 { return max(0, b.covariance.At(i, i)) }

// observe lowers the covariances as a label for row i would.
func (b belief) observe(i int) {
	column := slices.Clone(b.covariance.Row(i))
	vec.RankOne(b.covariance, -1/(b.variance(i)+b.noise), column, column)
}

// reducer chooses by the reduction in variance, summed with a weight for each row.
type reducer struct {
	belief
	weights []float64
}

func (r *reducer) best() int {
	scores, squares := make([]float64, len(r.taken)), make([]float64, len(r.taken))
	for i := range scores {
		vec.Times(squares, r.covariance.Row(i), r.covariance.Row(i))
		scores[i] = vec.Dot(r.weights, squares) / (r.variance(i) + r.noise)
	}
	return takeBest(scores, r.taken)
}
