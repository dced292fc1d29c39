package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

// curvatureRows is the number of labels that stand for all in a basis's Hessian.
const curvatureRows = 4096

// likeliestCurvatures returns one curvature of each row's loss for all functions: that of
// its likeliest class, by a rough guess p at its probabilities.
func likeliestCurvatures(p vec.Mat) []float64 {
	first, second := make([]float64, p.Cols()), make([]float64, p.Cols())
	vec.TopTwo(first, second, p)
	for i, best := range first {
		first[i] = 0.02 + best*(1-best)
	}
	return first
}

// basisPrecision returns the lower triangle of the Hessian in the basis's coefficients.
func basisPrecision(prior vec.Mat, cross []vec.Mat, curvatures []float64) vec.Mat {
	n := min(len(curvatures), curvatureRows)
	weighted, roots := vec.New(prior.Rows(), n), make([]float64, n)
	for i := range roots {
		roots[i] = math.Sqrt(curvatures[i] * float64(len(curvatures)) / float64(n))
	}
	for b, block := range cross[:min(len(cross), curvatureRows/vec.Block)] {
		lo, hi := b*vec.Block, b*vec.Block+block.Cols()
		for j := range block.Rows() {
			vec.Times(weighted.Row(j)[lo:hi], block.Row(j), roots[lo:hi])
		}
	}
	h := vec.Clone(prior)
	parallel.Chunks(h.Rows(), 128, func(lo, hi int) {
		vec.MulAdd(h.Slice(lo, hi, 0, hi), 1, weighted.Range(lo, hi), weighted.Range(0, hi).T())
	})
	return h
}

// basisPart returns the coefficients of a basis, with cross between it and each block of labelled rows.
func basisPart(functions int, prior, covariance vec.Mat, cross []vec.Mat) *part {
	return &part{
		x: vec.New(functions, prior.Rows()),
		forward: func(logits, alpha vec.Mat) {
			parallel.Chunks(logits.Cols(), vec.Block, func(lo, hi int) {
				vec.MulAdd(logits.Slice(0, functions, lo, hi), 1, alpha, cross[lo/vec.Block])
			})
		},
		backward: func(residuals vec.Mat) vec.Mat {
			sums := make([]vec.Mat, len(cross))
			parallel.Chunks(residuals.Cols(), vec.Block, func(lo, hi int) {
				sums[lo/vec.Block] = vec.Product(cross[lo/vec.Block], residuals.Slice(0, functions, lo, hi).T())
			})
			for _, sum := range sums[1:] {
				vec.Add(sums[0], 1, sum)
			}
			return vec.Clone(sums[0].T())
		},
		pull:         func(alpha vec.Mat) vec.Mat { return vec.Product(alpha, prior) },
		precondition: func(gradient vec.Mat) vec.Mat { return vec.Product(gradient, covariance) },
	}
}

// slopePart returns the slopes of l, which must combine the labelled rows' vectors, with a prior variance.
func slopePart(l sparse.Linear, variance float64, vectors []sparse.Vector, curvatures []float64) *part {
	diagonal := slices.Repeat([]float64{1 / variance}, l.Slopes.Rows())
	for i, v := range vectors {
		for _, e := range v {
			diagonal[l.Rows[e.Index]] += curvatures[i] * float64(e.Value*e.Value)
		}
	}
	return &part{
		x: l.Slopes,
		forward: func(logits, slopes vec.Mat) {
			sparse.Linear{Rows: l.Rows, Slopes: slopes}.AddValues(logits, 1, vectors)
		},
		backward: func(residuals vec.Mat) vec.Mat { return sparse.Combine(residuals, vectors).Slopes },
		pull: func(slopes vec.Mat) vec.Mat {
			slopes = vec.Clone(slopes)
			vec.Scale(slopes, 1/variance)
			return slopes
		},
		precondition: func(gradient vec.Mat) vec.Mat {
			step := vec.Clone(gradient)
			for term, curvature := range diagonal {
				floats.Scale(1/curvature, step.Row(term))
			}
			return step
		},
	}
}
