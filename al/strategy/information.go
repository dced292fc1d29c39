package strategy

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// Information is the default strategy. It shortlists rows whose two
// likeliest classes are close, and asks about the one whose label would say
// most about the rest of them: the row i with the largest
//
//	Σ_c (1 + v_c(i))^0.6 · h_c(i) · Σ_j h_c(j) · S_c(i, j)²,   h_c = p_c·(1 − p_c)/(1 + v_c),
//
// where S_c is the posterior covariance of latent function c, v_c its variance
// on the probit scale, and p_c the class's probability. The first factor leans
// towards rows that the model knows little of. With no labels the query is a row
// in the thick of the pool, so it needs no warm start.
//
// A batch is diverse: each query lowers the covariances as its label would, and
// copies of a row come last. In a large pool each round draws its candidates
// afresh, so a round's cost does not grow with the pool: 4,096 of them up to 256
// columns, and from there fewer in proportion, down to 1,024.
//
// Uncertainty does not lead to a rare class far from every border. So in a pool of
// over 2,048 rows, one label in 16 goes to the candidate farthest from all
// labels, and one in 3 while some class has none, unless there is text or an embedding.
//
// With two classes, one label in 4 after the first 10 goes to a random candidate,
// once both classes have a label. That shows the model how noisy the labels are.
//
// It needs a learner whose model is a [learner.LatentModel], such as [learner.GP].
type Information struct {
	// Shortlist is the number of rows that are weighed against each other, at a
	// cost of its square. 0 means 150, or 400 with text or an embedding. More than
	// 4,096 is an error.
	Shortlist int
	// Independent takes the highest scores as a batch, however alike the rows.
	Independent bool
}

const (
	defaultShortlist = 150
	textShortlist    = 400
	maxShortlist     = 4096
	maxExplorations  = 64 // in a batch
	// A round scores as many candidates as have windowValues, within limits.
	windowValues, smallestWindow, largestWindow = 1 << 20, 1024, 4096
	// Until this many labels, a single class is taken as no guide to the margins.
	openingLabels = 10
)

// String returns "information", with the settings that differ from the default.
func (s Information) String() string { return named("information", s) }

// Select implements [Strategy].
func (s Information) Select(q Query, k int) ([]int, error) {
	if err := checkShortlist("Information", s.Shortlist); err != nil {
		return nil, err
	}
	if k = min(k, len(q.Candidates)); k <= 0 {
		return nil, nil
	}
	model, err := q.Model()
	if err != nil {
		return nil, err
	}
	m, ok := model.(learner.LatentModel)
	if !ok {
		return nil, fmt.Errorf("the strategy Information needs a learner whose model is a learner.LatentModel, and that of %s is not: use learner.GP{}, or a strategy such as Margin", name.Of(q.Learner))
	}

	q = q.narrowed(max(q.window(), 4*k))
	others := q.farthest(min(q.explorations(k), maxExplorations))
	q.Candidates = index.Without(q.Candidates, others)
	checks := q.sample(min(q.spotChecks(k), k-len(others)))
	q.Candidates, others = index.Without(q.Candidates, checks), append(others, checks...)
	return append(s.informative(q, m, k-len(others)), others...), nil
}

func (q Query) window() int {
	return max(smallestWindow, min(largestWindow, windowValues/q.Pool.Dim()))
}

// informative returns k candidates by their scores.
func (s Information) informative(q Query, m learner.LatentModel, k int) []int {
	if k == 0 {
		return nil
	}
	size := cmp.Or(s.Shortlist, defaultShortlist)
	if q.hasDirections() {
		size = cmp.Or(s.Shortlist, textShortlist)
	}
	order := func(n int) []int { return q.shortlisted(m, n) }
	return q.dealOut(k, size, order, s.Independent, func(rows []int, counts []float64) selector {
		return newShortlist(q.posterior(m, rows), q.Classes, counts, k > 1)
	})
}

// shortlisted returns the candidates with a sample of n in front, and the rest by margin:
// the difference between their two highest latent means. The sample is systematic, in
// proportion to p·(1 − p) for the logit of the margin. The n least margins would lie along
// one thin border in a large pool, and hide the uncertain rows on either side of it.
func (q Query) shortlisted(m learner.LatentModel, n int) []int {
	margins := make([]float64, len(q.Candidates))
	if len(q.Rows) >= openingLabels || slices.ContainsFunc(q.Labels, func(c int) bool { return c != q.Labels[0] }) {
		parallel.Workers(len(margins), 4*vec.Block, func() func(lo, hi int) {
			means, second := make([]float64, q.Classes*vec.Block), make([]float64, vec.Block)
			return func(lo, hi int) {
				for ; lo < hi; lo += vec.Block {
					n := min(vec.Block, hi-lo)
					block := vec.Wrap(means, q.Classes, n)
					q.latentMeans(block, m, q.Candidates[lo:lo+n])
					vec.TopTwo(margins[lo:lo+n], second[:n], block)
					vec.Axpy(margins[lo:lo+n], -1, second[:n])
				}
			}
		})
	}
	order := q.ascending(margins)
	weights := margins
	vec.Exp(weights, margins, -1)
	for i, odds := range weights {
		weights[i] = odds / ((1 + odds) * (1 + odds))
	}
	passed, stride, taken := 0.0, floats.Sum(weights)/float64(n), 0
	for at, i := range order {
		if order[at] = q.Candidates[i]; taken < n && passed >= float64(taken)*stride {
			order[taken], order[at] = order[at], order[taken]
			taken++
		}
		passed += weights[i]
	}
	return order
}

// ascending returns the positions of the candidates by their margins in float32, and then in pool
// order. It packs the three into integers, which sort several times as fast.
func (q Query) ascending(margins []float64) []int {
	keys, positions := make([]uint64, len(margins)), uint64(1)<<bits.Len(uint(len(margins)))-1
	for i, margin := range margins {
		keys[i] = (uint64(math.Float32bits(float32(margin)))<<32|q.Pool.Rank(q.Candidates[i])>>32)&^positions | uint64(i)
	}
	slices.Sort(keys)
	order := make([]int, len(keys))
	for at, key := range keys {
		order[at] = int(key & positions)
	}
	return order
}

// posterior returns the model's at the rows.
func (q Query) posterior(m learner.LatentModel, rows []int) pooled.Posterior {
	if quick, ok := m.(pooled.LatentModel); ok {
		return quick.BlockPosterior(q.Pool, rows)
	}
	post := m.Posterior(q.Pool, rows)
	return pooled.Posterior{
		Mean: vec.Of(post.Mean), Variance: vec.Of(post.Variance), Noise: post.Noise,
		Covariance: func(dst *vec.Mat, k int) { *dst = vec.Of(post.Covariance(k)) },
	}
}

// latentMeans stores the latent means at the rows in dst, with a row for each class.
func (q Query) latentMeans(dst vec.Mat, m learner.LatentModel, rows []int) {
	if quick, ok := m.(pooled.LatentModel); ok {
		quick.BlockMeans(dst, q.Pool, rows)
		return
	}
	means := vec.Of(m.Posterior(q.Pool, rows).Mean)
	clear(dst.Row(q.Classes - 1)) // the second of two classes has no function
	vec.Copy(dst.Range(0, means.Rows()), means)
}
