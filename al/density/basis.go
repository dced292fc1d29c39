package density

import (
	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/vec"
)

// basis is Gaussian kernels ψⱼ, rescaled at every point to sum to 1. Unlike plain
// kernels they can express the ratio 1 exactly, and they do not fade to 0 beyond
// the samples.
type basis struct {
	Centres vec.Mat
	Gamma   float64 // 1/(2·variance)
}

// basisSize is the most kernels of [ULSIF] and [KLIEP].
const basisSize = 100

// basisWidths are the kernel widths to try, as multiples of the data's radius.
var basisWidths = []float64{1.5, 1, 0.6, 0.35, 0.2, 0.1}

// newBasis puts kernels at up to half of size points of each sample.
func newBasis(p pair, size int, sd float64) basis {
	p = p.head(size / 2)
	return basis{join(p.source, p.target).T(), 1 / (2 * sd * sd)}
}

func (b basis) size() int { return b.Centres.Rows() }

// at returns a row for each kernel and a column for each column of u.
func (b basis) at(u vec.Mat) vec.Mat {
	psi := vec.New(b.size(), u.Cols())
	b.store(psi, u)
	return psi
}

func (b basis) store(psi, u vec.Mat) {
	vec.SqDist(psi, b.Centres, u)
	vec.Scale(psi, -b.Gamma)
	vec.Softmax(psi, nil)
}

// valid bounds the number of kernels, since each takes a row of scratch memory.
func (b basis) valid(dims int) bool {
	const most = 1024
	return b.size() > 0 && b.size() <= most && b.Centres.Cols() == dims && b.Gamma >= 0
}

// kernelSum is the ratio Σ θⱼ·ψⱼ.
type kernelSum struct {
	Kernels basis
	Weights []float64 // θ
	Max     float64   // if it is positive, the sum is clipped to [0, Max]
}

func (k *kernelSum) store(dst []float64, u vec.Mat) {
	linear(dst, u, k.Weights, k.Kernels.store)
	if k.Max > 0 {
		clip(dst, 0, k.Max)
	}
}

func (k *kernelSum) valid(dims int) bool {
	return k.Kernels.valid(dims) && len(k.Weights) == k.Kernels.size()
}

// linear stores θ·φ for each column of u, where features stores φ.
func linear(dst []float64, u vec.Mat, theta []float64, features func(phi, u vec.Mat)) {
	phi := vec.Borrow(0, 0)
	defer phi.Release()
	for lo := 0; lo < len(dst); lo += vec.Block {
		hi := min(lo+vec.Block, len(dst))
		phi.Resize(len(theta), hi-lo)
		features(*phi, columns(u, lo, hi))
		vec.MulVec(dst[lo:hi], phi.T(), theta)
	}
}

// rowMeans returns the mean of each row of m.
func rowMeans(m vec.Mat) []float64 {
	means := make([]float64, m.Rows())
	for j := range means {
		means[j] = floats.Sum(m.Row(j)) / float64(m.Cols())
	}
	return means
}
