package strategy

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// Highest returns the k candidates with the highest score, best first and with
// ties in pool order. With it, a strategy of your own is only its score:
//
//	func (Outlying) Select(q strategy.Query, k int) ([]int, error) {
//		return q.Highest(k, func(row int) float64 { return floats.Norm(q.Pool.Row(row), 2) })
//	}
//
// It calls score concurrently. A score of NaN is an error.
func (q Query) Highest(k int, score func(row int) float64) ([]int, error) {
	return q.rank(k, nil, func() blockScorer {
		return func(scores []float64, rows []int) error {
			for i, row := range rows {
				scores[i] = score(row)
			}
			return nil
		}
	})
}

// HighestByProba is like [Query.Highest] for a score that also reads the
// model's class probabilities for the row. score must not keep p.
func (q Query) HighestByProba(k int, score func(row int, p []float64) float64) ([]int, error) {
	return q.rankByLogits(k, func() logitScorer {
		p := make([]float64, q.Classes)
		return func(scores []float64, rows []int, z vec.Mat) {
			vec.Softmax(z, nil)
			for i, row := range rows {
				for c := range p {
					p[c] = z.At(c, i)
				}
				scores[i] = score(row, p)
			}
		}
	})
}

// HighestByEstimate is like [Query.Highest] for a score that also reads the row's
// predicted number, and the ends of its 90% interval.
func (q Query) HighestByEstimate(k int, score func(row int, mean, lower, upper float64) float64) ([]int, error) {
	model, err := q.NumberModel()
	if err != nil {
		return nil, err
	}
	return q.rank(k, nil, func() blockScorer {
		return func(scores []float64, rows []int) error {
			e, err := q.estimates(model, rows)
			for i := 0; i < len(rows) && err == nil; i++ {
				scores[i] = score(rows[i], e.At(i, learner.Mean), e.At(i, learner.Lower), e.At(i, learner.Upper))
			}
			return err
		}
	})
}

// blockScorer scores up to vec.Block rows. Each goroutine has its own.
type blockScorer func(scores []float64, rows []int) error

// logitScorer is a blockScorer that is given the rows' logits, one column a
// row, and may overwrite them.
type logitScorer func(scores []float64, rows []int, z vec.Mat)

// chunk is the number of rows that is worth a goroutine.
const chunk = 32 * vec.Block

// rank returns the k candidates with the highest scores. Equal scores go by the
// higher tie, if that is not nil, and then by pool order.
func (q Query) rank(k int, tie func(row int) float64, newScorer func() blockScorer) ([]int, error) {
	var (
		mu      sync.Mutex
		leaders []*top.Best
		failure error
	)
	parallel.Workers(len(q.Candidates), chunk, func() func(lo, hi int) {
		best, score, scores := top.New(k), newScorer(), make([]float64, vec.Block)
		mu.Lock()
		defer mu.Unlock()
		leaders = append(leaders, best)
		return func(lo, hi int) {
			for ; lo < hi; lo += vec.Block {
				rows := q.Candidates[lo:min(lo+vec.Block, hi)]
				err := score(scores[:len(rows)], rows)
				if err == nil {
					err = q.offer(best, rows, scores, tie)
				}
				if err != nil {
					mu.Lock()
					failure = err
					mu.Unlock()
					return
				}
			}
		}
	})
	if failure != nil {
		return nil, failure
	}
	for _, other := range leaders[1:] {
		for _, e := range other.Entries() {
			leaders[0].Offer(e)
		}
	}
	return leaders[0].Rows(), nil
}

func (q Query) offer(best *top.Best, rows []int, scores []float64, tie func(row int) float64) error {
	floor := best.Floor()
	for i, score := range scores[:len(rows)] {
		if score < floor {
			continue
		}
		if math.IsNaN(score) {
			return fmt.Errorf("row %d has a score of NaN, which cannot be ranked", rows[i])
		}
		e := top.Entry{Score: score, Rank: q.Pool.Rank(rows[i]), Row: rows[i]}
		if tie != nil {
			e.Tie = tie(e.Row)
		}
		best.Offer(e)
		floor = best.Floor()
	}
	return nil
}

// rankByLogits ranks the candidates by a function of the model's logits. If the
// model has a density, equal scores go to the row farthest from the labels.
func (q Query) rankByLogits(k int, newScorer func() logitScorer) ([]int, error) {
	model, err := q.Model()
	if err != nil {
		return nil, err
	}
	var tie func(row int) float64
	if m, ok := model.(learner.DensityModel); ok {
		tie = func(row int) float64 { return -m.LabelDensity(row) }
	}
	return q.rank(k, tie, func() blockScorer {
		score, scratch := newScorer(), make([]float64, q.Classes*vec.Block)
		return func(scores []float64, rows []int) error {
			z, err := q.logits(scratch, model, rows)
			if err == nil {
				score(scores, rows, z)
			}
			return err
		}
	})
}

// logits returns the logits of up to vec.Block pool rows, one column a row,
// stored in scratch.
func (q Query) logits(scratch []float64, model learner.Model, rows []int) (vec.Mat, error) {
	z := vec.Wrap(scratch, q.Classes, len(rows))
	if m, ok := model.(pooled.Model); ok {
		return z, m.BlockLogits(z, q.Pool, rows)
	}
	logits, err := model.Logits(q.Pool.Inputs(rows))
	if err != nil {
		return z, err
	}
	if logits == nil || logits.RawMatrix().Rows != len(rows) || logits.RawMatrix().Cols != q.Classes {
		return z, errors.New("the model of " + name.Of(q.Learner) + " must return one logit for each row and class")
	}
	vec.Copy(z, vec.Of(logits).T())
	return z, nil
}

// estimates is like logits for a numeric target, but has a row for each of the rows.
func (q Query) estimates(model learner.NumberModel, rows []int) (*mat.Dense, error) {
	return learner.Estimates(model, q.Pool.Inputs(rows))
}
