package strategy

import (
	"cmp"

	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
)

// InformationDensity asks about rows that are both uncertain and typical: the
// largest entropy × similarity^Beta (Settles and Craven, 2008). Similarity is the
// mean of exp(−‖z − z′‖²/d) over the first 256 rows z′ in pool order, for d
// standardised inputs. That costs 256 kernels a row once, and then one
// prediction a row each round.
type InformationDensity struct {
	Beta float64 // 0 means 1
}

// Select returns the k candidates with the largest weighted entropy.
func (s InformationDensity) Select(q Query, k int) ([]int, error) {
	weights, err := pooled.Derive(q.Pool, s, func() ([]float64, error) { return q.similarities(cmp.Or(s.Beta, 1)), nil })
	if err != nil {
		return nil, err
	}
	return q.rankByLogits(k, func() logitScorer {
		return func(scores []float64, rows []int, z vec.Mat) {
			vec.Softmax(z, nil)
			vec.Entropy(scores, z)
			for i, row := range rows {
				scores[i] *= weights[row]
			}
		}
	})
}

// similarities returns every pool row's summed similarity, to the power beta.
func (q Query) similarities(beta float64) []float64 {
	var centres vec.Mat
	standardise(&centres, q.Pool, q.Pool.First(256, nil))
	logs := make([]float64, q.Pool.Len())
	eachBlock(q.Pool, func(lo int, block vec.Mat) {
		vec.LogKernelSums(logs[lo:lo+block.Cols()], centres.T(), block, nil, 1/float64(q.Pool.Dim()))
	})
	vec.Exp(logs, logs, beta)
	return logs
}

func (s InformationDensity) String() string { return named("information density", s) }
