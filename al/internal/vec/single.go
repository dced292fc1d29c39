package vec

import (
	"math"
	"sync"
)

// SingleKernels computes the [LogKernelSums] of equal weights in float32, which
// takes under half the time. Each is within [SingleTolerance] of the true value:
// a column for which that is not certain is done again in float64.
type SingleKernels struct {
	centres Mat
	gamma   float64

	// In the coordinates (x − origin)·scale, a kernel is 2^−‖x − centre‖².
	origin []float64
	scale  float64
	narrow []float32 // the centres in them

	floor float64 // the least log sum that is certain
	spare sync.Pool
}

// SingleTolerance bounds the absolute error of [SingleKernels.LogSums].
const SingleTolerance = 1e-4

// singleRun is how many kernels are added up in float32.
const singleRun = 256

// NewSingleKernels prepares the rows of centres, of which there must be one.
func NewSingleKernels(centres Mat, gamma float64) *SingleKernels {
	s := &SingleKernels{centres: Clone(centres), gamma: gamma, scale: math.Sqrt(gamma * math.Log2E)}
	s.origin, _ = Moments(s.centres)
	radius := 0.0
	for c := range centres.rows {
		square := 0.0
		for j, v := range s.centres.Row(c) {
			v = (v - s.origin[j]) * s.scale
			s.narrow, square = append(s.narrow, float32(v)), square+v*v
		}
		radius = max(radius, math.Sqrt(square))
	}
	s.floor = math.Log(float64(centres.rows)) - math.Ln2*certainDepth(centres.cols, radius)
	s.spare.New = func() any { return new(make([]float32, (centres.cols+1)*Block)) }
	return s
}

// certainDepth returns the greatest −log₂ of a mean kernel at which the tolerance
// holds, for centres of k coordinates within a radius of the origin.
//
// With ε = 2⁻²⁴, rounding moves a squared distance d by at most ε·((k+4)·d + 4·radius·√d).
// That is concave in d, whose mean over the centres, weighted by their kernels, is at
// most the depth. A depth below 1 counts as 1, which covers the terms in ε².
func certainDepth(k int, radius float64) float64 {
	const (
		budget  = (SingleTolerance*(1<<24) - singleRun - 16) / math.Ln2 // less the sum's and the power's errors
		deepest = 90                                                    // beside which the kernels' floor of 2⁻¹²⁰ is nothing
	)
	root := budget / (2*radius + math.Sqrt(4*radius*radius+float64(k+4)*budget))
	if !(root >= 1) {
		return math.Inf(-1)
	}
	return min(root*root, deepest)
}

// LogSums stores a log sum for each of up to [Block] columns, and returns how
// many needed float64. It is safe for concurrent use.
func (s *SingleKernels) LogSums(dst []float64, block Mat) (redone int) {
	k := s.centres.cols
	need(len(dst) == block.cols && block.cols <= Block && block.rows == k)
	work := s.spare.Get().(*[]float32)
	defer s.spare.Put(work)
	sums, points := (*work)[:Block], (*work)[Block:]
	narrow(points, Block, block, s.origin, s.scale)
	clear(dst)
	for c := 0; c < s.centres.rows; c += singleRun {
		kernel.kernelSums(sums, s.narrow[c*k:], points, min(singleRun, s.centres.rows-c), k)
		for i, sum := range sums[:len(dst)] {
			dst[i] += float64(sum)
		}
	}
	Log(dst, dst)

	var inexact []int
	for i, v := range dst {
		if !(v >= s.floor) {
			inexact = append(inexact, i)
		}
	}
	if len(inexact) > 0 {
		exact := make([]float64, len(inexact))
		LogKernelSums(exact, s.centres, Take(Clone(block), inexact), nil, s.gamma)
		for at, i := range inexact {
			dst[i] = exact[at]
		}
	}
	return len(inexact)
}

// narrow stores (block[j][i] − shifts[j])·scale in rows of dst, whose width is a multiple of
// keyColumns and may exceed the block's. Nil stands for no shifts.
func narrow(dst []float32, width int, block Mat, shifts []float64, scale float64) {
	if block.cols < width || !block.flat() {
		padded := Borrow(block.rows, width)
		defer padded.Release()
		clear(padded.data)
		Copy(padded.columns(0, block.cols), block)
		block = *padded
	}
	for j := range block.rows {
		shift := 0.0
		if shifts != nil {
			shift = shifts[j]
		}
		kernel.narrow(dst[j*width:][:width], block.data[j*block.rowStep:], shift, scale)
	}
}

// narrowGo sets dst[i] = (x[i] − shift)·scale.
func narrowGo(dst []float32, x []float64, shift, scale float64) {
	for i, v := range x[:len(dst)] {
		dst[i] = float32((v - shift) * scale)
	}
}

// kernelSumsGo sets sums[i] to Σ 2^−‖centre − column i‖² over n centres, where points
// is k rows of a block's width. A kernel below 2⁻¹²⁰ may count as that.
func kernelSumsGo(sums, centres, points []float32, n, k int) {
	var total, powers [Block]float64
	for c := range n {
		var squares [Block]float32
		for j, at := range centres[c*k:][:k] {
			for i, v := range points[j*Block:][:Block] {
				squares[i] += (v - at) * (v - at)
			}
		}
		for i, v := range &squares {
			powers[i] = float64(v)
		}
		expGo(powers[:], powers[:], -math.Ln2)
		axpyGo(total[:], powers[:], 1)
	}
	narrowGo(sums[:Block], total[:], 0, 1)
}
