package strategy

import (
	"cmp"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

// Committee is query by committee (Seung, Opper and Sompolinsky, 1992), with
// members bagged from the labels (Abe and Mamitsuka, 1998). It asks where their
// votes have the largest entropy. A member splits its vote among tied classes.
// For a numeric target, it asks where their predictions have the largest variance.
// It costs Members fits, and as many predictions a row.
type Committee struct {
	Members int // 0 means 10
}

// Select returns the k candidates on which the committee disagrees most.
func (c Committee) Select(q Query, k int) ([]int, error) {
	size := max(cmp.Or(c.Members, committeeSize), 1)
	if q.Numeric {
		return q.mostDisputed(size, k)
	}
	members, err := bagged(q, size, fit)
	if err != nil {
		return nil, err
	}
	return q.rank(k, nil, func() blockScorer {
		scratch, tally := make([]float64, q.Classes*vec.Block), make([]float64, q.Classes*vec.Block)
		return func(scores []float64, rows []int) error {
			clear(tally)
			votes := vec.Wrap(tally, q.Classes, len(rows))
			for _, member := range members {
				z, err := q.logits(scratch, member, rows)
				if err != nil {
					return err
				}
				vote(votes, z, 1/float64(len(members)))
			}
			vec.Entropy(scores, votes)
			return nil
		}
	})
}

// mostDisputed returns the k candidates whose predicted numbers vary most among so many members.
func (q Query) mostDisputed(size, k int) ([]int, error) {
	members, err := bagged(q, size, fitNumbers)
	if err != nil {
		return nil, err
	}
	return q.rank(k, nil, func() blockScorer {
		return func(scores []float64, rows []int) error {
			means := mat.NewDense(len(rows), size, nil)
			for m, member := range members {
				estimates, err := q.estimates(member, rows)
				if err != nil {
					return err
				}
				means.SetCol(m, mat.Col(nil, learner.Mean, estimates))
			}
			for i := range rows {
				scores[i] = stat.PopVariance(means.RawRowView(i), nil)
			}
			return nil
		}
	})
}

// vote shares weight among the largest logits of each column.
func vote(votes, z vec.Mat, weight float64) {
	var first, second, ties [vec.Block]float64
	vec.TopTwo(first[:z.Cols()], second[:z.Cols()], z)
	for k := range z.Rows() {
		for i, logit := range z.Row(k) {
			if logit == first[i] {
				ties[i]++
			}
		}
	}
	for k := range z.Rows() {
		count := votes.Row(k)
		for i, logit := range z.Row(k) {
			if logit == first[i] {
				count[i] += weight / ties[i]
			}
		}
	}
}

func (c Committee) String() string { return named("committee", c) }
