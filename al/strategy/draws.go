package strategy

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// committeeSize is the number of refits that stand in for a posterior.
const committeeSize = 10

// bagged returns n models, each fitted to the distinct rows of a bootstrap
// sample of the labels.
func bagged[M any](q Query, n int, fit func(learner.Learner, learner.Sample) (M, error)) ([]M, error) {
	rng, models := q.Rand(), make([]M, n)
	for m := range models {
		drawn := make([]bool, len(q.Rows))
		for range q.Rows {
			drawn[rng.IntN(len(drawn))] = true
		}
		kept := slices.DeleteFunc(index.UpTo(len(drawn)), func(i int) bool { return !drawn[i] })
		var err error
		if models[m], err = fit(q.Learner, q.Take(kept)); err != nil {
			return nil, err
		}
	}
	return models, nil
}

// draws returns plausible class probabilities for the rows, one matrix a draw
// and one column a row: n draws from the model's posterior if it has one, and
// otherwise the predictions of a bagged committee.
func (q Query) draws(rows []int, n int) ([]vec.Mat, error) {
	model, err := q.Model()
	if err != nil {
		return nil, err
	}
	if m, ok := model.(learner.LatentModel); ok {
		return posteriorDraws(q.Rand(), m.Posterior(q.Pool, rows), q.Classes, n)
	}
	models, err := bagged(q, committeeSize, fit)
	draws := make([]vec.Mat, len(models))
	for i := 0; i < len(models) && err == nil; i++ {
		draws[i], err = q.proba(models[i], rows)
	}
	return draws, err
}

// posteriorDraws returns softmax(mean + L·ε) for n standard normal ε, where L·Lᵀ
// is the covariance of each latent function.
func posteriorDraws(rng *rand.Rand, post learner.Posterior, classes, n int) ([]vec.Mat, error) {
	latents, rows := post.Mean.Dims()
	draws := make([]vec.Mat, n)
	for s := range draws {
		draws[s] = vec.New(classes, rows)
	}
	noise, f := vec.New(n, rows), vec.New(n, rows)
	for k := range latents {
		factor := vec.Of(post.Covariance(k))
		for i := range rows {
			factor.Row(i)[i] += 1e-6 * (1 + factor.At(i, i)) // equal rows make it singular
		}
		if !vec.Cholesky(factor) {
			return nil, errors.New("the model's posterior covariance is not positive definite")
		}
		for s := range n {
			for i := range rows {
				noise.Row(s)[i] = rng.NormFloat64()
			}
		}
		vec.Mul(f, noise, factor.T())
		for s, draw := range draws {
			copy(draw.Row(k), f.Row(s))
			vec.Axpy(draw.Row(k), 1, post.Mean.RawRowView(k))
		}
	}
	for _, draw := range draws {
		vec.Softmax(draw, nil)
	}
	return draws, nil
}

// meanOf returns the mean of matrices of one shape.
func meanOf(draws []vec.Mat) vec.Mat {
	mean := vec.New(draws[0].Rows(), draws[0].Cols())
	for _, draw := range draws {
		vec.Add(mean, 1/float64(len(draws)), draw)
	}
	return mean
}

// entropies returns the entropy of each column of probabilities, in nats.
func entropies(p vec.Mat) []float64 {
	h := make([]float64, p.Cols())
	vec.Entropy(h, p)
	return h
}
