package density

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// KLIEP is the Kullback–Leibler importance estimation procedure (Sugiyama and
// others 2008). It fits r = Σ θⱼ·ψⱼ, on the kernels of [ULSIF] and with θ ≥ 0, by
// maximising
//
//	(mean of ln r over the source) − (mean of r over the target) − λ·Σ(θⱼ − ln θⱼ).
//
// At λ = 0 this is the original problem, in which r has mean 1 over the target. The
// penalty draws θ towards 1, and keeps it finite where the target has no rows. The
// kernels' width and λ are selected as [Estimator] describes.
type KLIEP struct{}

// String returns a name for legends.
func (KLIEP) String() string { return "KLIEP" }

// FitRatio implements [Estimator].
func (e KLIEP) FitRatio(source, target mat.Matrix) (Ratio, error) {
	return family{
		name: e.String(), candidates: byWidth(basisWidths[1:], e.fit), penalties: []float64{1, 0.1, 0.01}, rows: fitRows,
	}.fitRatio(source, target)
}

func (KLIEP) fit(p pair, sd float64) func(penalty float64) function {
	const steps, tolerance = 50, 1e-3
	b := newBasis(p, basisSize, sd)
	source, mass := b.at(p.source), rowMeans(b.at(p.target))
	theta := slices.Repeat([]float64{1}, b.size()) // each penalty starts where the last one ended
	inverse, pull := make([]float64, source.Cols()), make([]float64, b.size())
	share := slices.Repeat([]float64{1 / float64(source.Cols())}, source.Cols())
	return func(penalty float64) function {
		lambda := penalty / float64(p.fewest())
		// Expectation-maximisation: each step keeps θ positive and improves the objective.
		for range steps {
			vec.MulVec(inverse, source.T(), theta)
			floats.DivTo(inverse, share, inverse)
			vec.MulVec(pull, source, inverse)
			var change float64
			for j, old := range theta {
				theta[j] = (old*pull[j] + lambda) / (mass[j] + lambda)
				change = max(change, theta[j]/old, old/theta[j])
			}
			if change < 1+tolerance {
				break
			}
		}
		return function{KernelSum: &kernelSum{Kernels: b, Weights: slices.Clone(theta)}}
	}
}
