package density

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/vec"
)

// ULSIF is unconstrained least-squares importance fitting (Kanamori, Hido and
// Sugiyama 2009). It fits r = Σ θⱼ·ψⱼ by minimising
//
//	½·(mean of r² over the target) − (mean of r over the source) + ½·λ·‖θ − 1‖²,
//
// which is, up to a constant and the penalty, half the squared error under the
// target. The ψⱼ are up to 100 Gaussian kernels at rows of both samples, rescaled
// to sum to 1. Their width and λ are selected as [Estimator] describes.
type ULSIF struct {
	// Relative is the α of RuLSIF (Yamada and others 2011), at least 0 and below 1.
	// The result is then source / (α·source + (1 − α)·target), which is smoother
	// than the plain ratio and never exceeds 1/α.
	Relative float64
}

// String returns a name for legends.
func (e ULSIF) String() string {
	if e.Relative == 0 {
		return "uLSIF"
	}
	return fmt.Sprintf("RuLSIF (α %g)", e.Relative)
}

// FitRatio implements [Estimator].
func (e ULSIF) FitRatio(source, target mat.Matrix) (Ratio, error) {
	if valid := e.Relative >= 0 && e.Relative < 1; !valid {
		return nil, fmt.Errorf("ULSIF.Relative is %g: it must be at least 0 and below 1", e.Relative)
	}
	return family{
		name: e.String(), candidates: byWidth(basisWidths, e.fit), penalties: []float64{3, 0.3, 0.03, 0.003},
		rows: fitRows, relative: e.Relative,
	}.fitRatio(source, target)
}

func (e ULSIF) fit(p pair, sd float64) func(penalty float64) function {
	b, alpha := newBasis(p, basisSize, sd), e.Relative
	source, target := b.at(p.source), b.at(p.target)
	moments := vec.New(b.size(), b.size())
	vec.MulAdd(moments, (1-alpha)/float64(target.Cols()), target, target.T())
	if alpha > 0 {
		vec.MulAdd(moments, alpha/float64(source.Cols()), source, source.T())
	}
	means := rowMeans(source)
	return func(penalty float64) function {
		lambda := penalty / float64(p.fewest())
		factor, theta := vec.Clone(moments), make([]float64, b.size())
		for j := range theta {
			factor.Row(j)[j] += lambda
			theta[j] = means[j] + lambda
		}
		if !vec.Cholesky(factor) {
			return one // which predicts nothing, and so is not selected
		}
		vec.SolveVec(factor, theta)
		return function{KernelSum: &kernelSum{Kernels: b, Weights: theta, Max: 1 / alpha}}
	}
}
