package strategy

import (
	"cmp"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// shortlist is the joint posterior at some rows.
type shortlist struct {
	functions int
	// covariance returns that of a latent function. Unless they are kept, each overwrites the last.
	covariance func(c int) vec.Mat
	curvatures vec.Mat   // p·(1 − p), with a row for each class
	noise      float64   // the variance of the probit's noise, in logits
	counts     []float64 // how many candidates each row stands for
	taken      []bool
}

const (
	// sharpness makes up for the underconfident probabilities of a GP with few labels.
	sharpness     = 1.5
	variancePower = 0.6 // in the score's first factor
)

// newShortlist keeps the covariances if it is to choose more than one row.
func newShortlist(post pooled.Posterior, classes int, counts []float64, keep bool) *shortlist {
	functions, n := post.Mean.Rows(), post.Mean.Cols()
	s := &shortlist{functions: functions, curvatures: vec.New(classes, n), noise: cmp.Or(post.Noise, math.Pi*math.Pi/3), counts: counts, taken: make([]bool, n)}
	covariances, scales := make([]vec.Mat, functions), make([]float64, n)
	s.covariance = func(c int) vec.Mat {
		if !keep {
			post.Covariance(&covariances[0], c)
			return covariances[0]
		}
		if covariances[c].Rows() == 0 {
			post.Covariance(&covariances[c], c)
		}
		return covariances[c]
	}
	for c := range functions {
		vec.Axpy(scales, 1/float64(functions), post.Variance.Row(c))
	}
	for i, variance := range scales {
		scales[i] = sharpness / math.Sqrt(1+variance/s.noise)
	}
	for c := range functions {
		vec.Times(s.curvatures.Row(c), post.Mean.Row(c), scales)
	}
	vec.Softmax(s.curvatures, nil)
	for c := range functions {
		for i, p := range s.curvatures.Row(c) {
			s.curvatures.Row(c)[i] = p * (1 - p)
		}
	}
	return s
}

// best takes the remaining row with the highest score.
func (s *shortlist) best() int {
	n := len(s.taken)
	scores, own, targets, squares := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for c := range s.functions {
		covariance := s.covariance(c)
		for i, curvature := range s.curvatures.Row(c) {
			total := 1 + max(0, covariance.At(i, i))/s.noise
			own[i], targets[i] = total, s.counts[i]*curvature/total
		}
		vec.Log(own, own)
		vec.Exp(own, own, variancePower-1)
		vec.Times(own, own, s.curvatures.Row(c))
		for i := range n {
			vec.Times(squares, covariance.Row(i), covariance.Row(i))
			scores[i] += own[i] * vec.Dot(targets, squares)
		}
	}
	return takeBest(scores, s.taken)
}

// observe lowers the covariances as a label for row i is expected to, whatever
// it turns out to be: it says most of the classes that are least certain there.
func (s *shortlist) observe(i int) {
	for c := range s.functions {
		covariance := s.covariance(c)
		column, precision := slices.Clone(covariance.Row(i)), 4*s.curvatures.At(c, i)/s.noise
		vec.RankOne(covariance, -precision/(1+precision*max(0, column[i])), column, column)
	}
}
