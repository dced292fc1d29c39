package learner

import (
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// LatentModel is a model that knows how unsure it is of its logits, and how a
// label for one row would move those of another. [GP] gives one.
//
// Its belief is a set of independent Gaussian latent functions f on the scale
// of logits, so that one draw of them gives the probabilities softmax(f). There
// is a function for each class, except that two classes share one: it is the
// logit of class 0, and that of class 1 is fixed at 0.
type LatentModel interface {
	Model
	// Posterior returns the joint belief at one or more rows of the pool that the
	// model was fitted on. Its cost is quadratic in their number, which should be
	// a few thousand at most. It may be called concurrently.
	Posterior(pool *Pool, rows []int) Posterior
}

// Posterior is the joint distribution of the latent functions at some rows.
type Posterior struct {
	// Mean and Variance have a row for each function and a column for each of
	// the rows asked about.
	Mean, Variance *mat.Dense
	// Noise is the variance of the noise between a function and a label, were
	// the link a probit. For classes, 0 stands for π²/3, the logistic's.
	Noise float64
	// Covariance returns a new matrix of function k's covariances among the rows.
	Covariance func(k int) *mat.Dense
	// Slopes say, for a numeric target, how fast each row's label rises with the
	// function at its mean. Nil stands for 1 throughout.
	Slopes []float64
}

func posteriorOf(p pooled.Posterior) Posterior {
	covariance := func(k int) *mat.Dense {
		var m vec.Mat
		p.Covariance(&m, k)
		return vec.Clone(m).Dense()
	}
	return Posterior{p.Mean.Dense(), p.Variance.Dense(), p.Noise, covariance, p.Slopes}
}
