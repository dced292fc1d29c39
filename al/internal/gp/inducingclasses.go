package gp

import (
	"sync"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	// The most basis rows for classes, and for numbers, which can be known more closely.
	classBasis, numberBasis = 512, 1024
	// crossValues bounds basis × labels: with many labels the basis shrinks,
	// though never below minBasis.
	crossValues = 1 << 25
	minBasis    = 128

	// One label in so many, up to mostTrials, is left out at first, to show how sure the mode may be.
	trialPeriod, mostTrials = 5, 1024

	// The words of a basis are few of those that many labels have, so each phrase gets a slope of its own. Its
	// variance is this many times the kernel's on words, whose worth the first labels were too few to show.
	phraseVariance   = 8
	mostPhraseSlopes = 1 << 21
)

// extend turns the model of the first labels into that of them all. It keeps the kernel. The mean is the
// posterior mode under a softmax likelihood, among expansions on a bounded basis plus a slope for each
// phrase. The functions share the covariance of one Laplace approximation on the basis.
func (m *Latent) extend(pool pooled.Pool, rows, labels []int) error {
	n, k, functions := len(rows), m.mean.Kernel, latents(m.classes)
	p := m.guess(pool, rows)
	basis := m.Points(pool, chooseBasis(rows, classBasis, func(i int) float64 { return p.At(labels[i], i) }))
	cross, phrases := make([]vec.Mat, (n+vec.Block-1)/vec.Block), make([][]sparse.Vector, len(m.space.geometry.Texts))
	for column := range phrases {
		phrases[column] = make([]sparse.Vector, n)
	}
	parallel.Chunks(n, vec.Block, func(lo, hi int) {
		points := m.Points(pool, rows[lo:hi])
		cross[lo/vec.Block] = geometry.Gram(k, basis, points)
		for column := range phrases {
			copy(phrases[column][lo:], points.Sparse[2*column+1])
		}
	})

	prior, curvatures := basisGram(k, basis), likeliestCurvatures(p)
	precision, covariance := basisPrecision(prior, cross, curvatures), vec.New(basis.Len(), basis.Len())
	if !vec.Cholesky(precision) {
		return errIndefinite
	}
	vec.Inverse(covariance, precision)
	fit := mode{labels, []*part{basisPart(functions, prior, covariance, cross)}, vec.New(m.classes, n)}
	weights, slopes := m.wordWeights(), map[int]sparse.Linear{}
	for column, vectors := range phrases {
		if b := 2*column + 1; weights[b] > 0 {
			vectors = sparse.Commonest(vectors, mostPhraseSlopes/functions/len(phrases))
			slopes[b] = sparse.Combine(vec.New(functions, n), vectors)
			fit.parts = append(fit.parts, slopePart(slopes[b], phraseVariance*(weights[b-1]+weights[b]), vectors, curvatures))
		}
	}
	trials := min(n/trialPeriod, mostTrials)
	fit.descend(trials)
	m.trials = vec.Clone(fit.logits.Slice(0, m.classes, 0, trials))
	fit.descend(0)

	m.mean = geometry.Expand(k, basis, fit.parts[0].x)
	for b, own := range slopes {
		m.mean.Words[b] = m.mean.Words[b].Plus(1/weights[b], own)
	}
	gain := precision // whose memory is free now
	m.gains = sync.OnceValue(func() []vec.Mat {
		vec.Cholesky(prior) // its jitter makes it definite, and the precision showed it finite
		vec.Inverse(gain, prior)
		vec.Add(gain, -1, covariance)
		return []vec.Mat{gain}
	})
	return nil
}

// guess returns the present model's probabilities at all the labelled rows, and gives heldOut those that it lacks.
func (m *Latent) guess(pool pooled.Pool, rows []int) vec.Mat {
	p := vec.New(m.classes, len(rows))
	parallel.Chunks(len(rows), vec.Block, func(lo, hi int) {
		m.Means(p.Slice(0, m.classes, lo, hi), m.Points(pool, rows[lo:hi]))
	})
	first := m.heldOut
	m.heldOut = vec.Clone(p)
	vec.Copy(m.heldOut.Slice(0, m.classes, 0, first.Cols()), first)
	vec.Softmax(p, nil)
	return p
}

// basisGram returns the kernel on a basis, with a jitter, since equal rows make it singular.
func basisGram(k geometry.Kernel, basis geometry.Points) vec.Mat {
	gram := geometry.Gram(k, basis, basis)
	for i := range basis.Len() {
		gram.Row(i)[i] += 1e-5 * (1 + gram.At(i, i))
	}
	return gram
}

// chooseBasis returns half its rows from the front, which is a uniform sample,
// and half from those that are least known, by a positive measure of each one's position.
func chooseBasis(rows []int, most int, known func(i int) float64) []int {
	size := max(minBasis, min(most, crossValues/len(rows)))
	best := top.New(size)
	for i, row := range rows {
		e := top.Entry{Rank: uint64(i), Row: row}
		if i >= size/2 {
			e.Score = -known(i)
		}
		best.Offer(e)
	}
	return best.Rows()
}
