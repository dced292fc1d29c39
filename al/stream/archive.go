package stream

import (
	"math/rand/v2"
	"slices"
)

// archive rescues a stream that is sorted by class. There the online model ends
// up believing in the last class alone. But every point had a known chance p of
// being asked about, so the answers, weighted by 1/p and shuffled, stand for the
// whole stream whatever its order. It is given only the answers deep in a run of
// one class: nearly all of a sorted stream's, and few of any other's.
type archive struct {
	answers []answer // a uniform sample of all the answers
	offered int
	weights []float64 // of the model fitted to them; nil if out of date
}

type answer struct {
	z      []float64
	label  bool
	weight float64
}

const archiveSize = 2048

func (a *archive) add(z []float64, label bool, weight float64, coin *rand.Rand) {
	a.offered++
	a.weights = nil
	if len(a.answers) < archiveSize {
		a.answers = append(a.answers, answer{slices.Clone(z), label, weight})
	} else if i := coin.IntN(a.offered); i < archiveSize {
		a.answers[i] = answer{append(a.answers[i].z[:0], z...), label, weight}
	}
}

// refit returns the weights of a model fitted to the answers, with the columns
// standardised as they are after n points.
func (a *archive) refit(standard *prior, n int) []float64 {
	if a.weights != nil {
		return a.weights
	}
	fresh, model := newPrior(standard.origin)
	fresh.sum, fresh.sumSq = standard.sum, standard.sumSq
	fresh.follow(&model, n)
	// Scale the weights to sum to the effective sample size, or they would swamp the prior.
	var sum, sumSq float64
	for _, row := range a.answers {
		sum, sumSq = sum+row.weight, sumSq+row.weight*row.weight
	}
	for _, i := range newCoin(0).Perm(len(a.answers)) {
		row := a.answers[i]
		model.learn(model.logit(row.z), model.prepare(row.z), row.label, row.weight*sum/sumSq)
	}
	a.weights = model.mean
	return a.weights
}
