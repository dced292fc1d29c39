// Package pooled holds what makes the library's own methods quick on a pool: a
// cache that lives as long as the pool, and ways to score its rows by the block.
package pooled

import (
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/memo"
	"github.com/querist-al/querist/al/internal/vec"
)

// Pool is a *learner.Pool, for the packages below learner.
type Pool interface {
	Len() int
	Matrix() *mat.Dense
	Gather(rows []int) *mat.Dense
	Inputs(rows []int) mat.Matrix
	Moments() (mean, sd []float64)
	First(k int, rows []int) []int
	Seed() uint64

	derived() *memo.Cache
}

// Cache is embedded in a pool to hold what [Derive] builds.
type Cache struct{ values memo.Cache } //nolint:unused // used through Pool, which no type here implements

func (c *Cache) derived() *memo.Cache { return &c.values } //nolint:unused // as above

// Derive returns what build returns, and calls it only once for each key in the
// life of the pool. The key must hold every setting that build reads, and be of a
// type of the caller's own. A value that changes after it is built needs its own lock.
func Derive[K comparable, V any](p Pool, key K, build func() (V, error)) (V, error) {
	return memo.Get(p.derived(), key, build)
}

// latestKept is enough for a campaign's own model and the four others of its status.
const latestKept = 5

// Latest is like [Derive], but keeps only a few values of each type: those of the latest keys.
func Latest[V any](p Pool, key string, build func() (V, error)) (V, error) {
	type entry struct {
		key   string
		value V
	}
	slot, _ := Derive(p, (*entry)(nil), func() (*atomic.Value, error) { return new(atomic.Value), nil })
	kept, _ := slot.Load().([]*entry) // newest first
	latest := &entry{key: key}
	if at := slices.IndexFunc(kept, func(e *entry) bool { return e.key == key }); at >= 0 {
		latest, kept = kept[at], slices.Concat(kept[:at], kept[at+1:])
	} else {
		var err error
		if latest.value, err = build(); err != nil {
			return latest.value, err
		}
	}
	slot.Store(append([]*entry{latest}, kept[:min(len(kept), latestKept-1)]...))
	return latest.value, nil
}

// Model is a model that scores rows of the pool that it was fitted on without a copy of them.
type Model interface {
	// BlockLogits stores the logits of up to vec.Block rows in the columns of dst.
	// It is called concurrently.
	BlockLogits(dst vec.Mat, p Pool, rows []int) error
}

// LatentModel is a model whose latent means cost far less than its whole posterior.
type LatentModel interface {
	// BlockMeans is like BlockLogits for the latent means, with a row for each class.
	BlockMeans(dst vec.Mat, p Pool, rows []int)
	// BlockPosterior is like Posterior, but can reuse the memory of its covariances.
	BlockPosterior(p Pool, rows []int) Posterior
}

// Posterior is like learner.Posterior.
type Posterior struct {
	Mean, Variance vec.Mat
	Noise          float64
	Covariance     func(dst *vec.Mat, k int) // resizes dst
	Slopes         []float64
}

// Logits is a function as a [Model]. A public type embeds it, under an alias, to
// have the ability without showing it.
type Logits func(dst vec.Mat, p Pool, rows []int) error

// BlockLogits implements [Model].
func (f Logits) BlockLogits(dst vec.Mat, p Pool, rows []int) error { return f(dst, p, rows) }
