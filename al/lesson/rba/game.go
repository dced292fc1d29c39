// Package rba serves the tutorial that derives robust bias-aware prediction. It
// solves a small game by brute force, with none of the formulas that it is to check.
package rba

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/querist-al/querist/al/lesson"
)

// Game is played on a few equally likely inputs. A predictor and an adversary each
// give the chance of class 1 at every input, and the predictor pays the log loss.
type Game struct {
	corners [][]float64 // of the adversary's set
}

// NewGame returns the game in which the adversary may play any q whose means are
// each within slack of the truth's. The function means must be linear in q.
func NewGame(means func(q []float64) []float64, truth []float64, slack float64) (Game, error) {
	const mostUnknowns = 12
	target := means(truth)
	n, k := len(truth), len(target)
	if n == 0 || k == 0 || n+k > mostUnknowns {
		return Game{}, fmt.Errorf("brute force takes up to %d inputs and features in all, and one of each, not %d and %d", mostUnknowns, n, k)
	}
	// The unknowns are q and the k mismatches. All are bounded, and k equations tie them.
	equations, bounds := mat.NewDense(k, n+k, nil), make([][2]float64, n+k)
	for i := range n {
		unit := make([]float64, n)
		unit[i], bounds[i] = 1, [2]float64{0, 1}
		equations.SetCol(i, means(unit))
	}
	for j := range k {
		equations.Set(j, n+j, 1)
		bounds[n+j] = [2]float64{-slack, slack}
	}
	var g Game
	for _, free := range combin.Combinations(n+k, k) {
		for high := range 1 << n {
			point, ok := corner(equations, target, bounds, free, high)
			if ok && !slices.ContainsFunc(g.corners, func(c []float64) bool { return floats.EqualApprox(c, point[:n], 1e-9) }) {
				g.corners = append(g.corners, point[:n])
			}
		}
	}
	if g.corners == nil {
		return g, errors.New("the adversary has no move: the truth must hold chances, some rows must be labelled, and the slack must not be negative")
	}
	return g, nil
}

// corner puts all but the free unknowns at the bounds that the bits of high choose,
// and solves for the rest. It reports whether those are within their bounds.
func corner(equations *mat.Dense, target []float64, bounds [][2]float64, free []int, high int) ([]float64, bool) {
	point, square := make([]float64, len(bounds)), mat.NewDense(len(free), len(free), nil)
	rest := slices.Clone(target)
	for i := range point {
		if at := slices.Index(free, i); at >= 0 {
			square.SetCol(at, mat.Col(nil, i, equations))
			continue
		}
		point[i], high = bounds[i][high&1], high>>1
		floats.AddScaled(rest, -point[i], mat.Col(nil, i, equations))
	}
	var solved mat.VecDense
	ok := solved.SolveVec(square, mat.NewVecDense(len(rest), rest)) == nil
	for at, i := range free {
		point[i] = min(max(solved.AtVec(at), bounds[i][0]), bounds[i][1])
		ok = ok && math.Abs(point[i]-solved.AtVec(at)) < 1e-12
	}
	return point, ok
}

// loss returns the mean log loss of predicting p where the chances are q.
func loss(q, p []float64) (mean float64) {
	for i := range q {
		mean += stat.CrossEntropy([]float64{q[i], 1 - q[i]}, []float64{p[i], 1 - p[i]}) / float64(len(q))
	}
	return mean
}

// Worst returns the adversary's best reply to p. The loss is linear in q, so it is a corner.
func (g Game) Worst(p []float64) []float64 {
	return slices.MaxFunc(g.corners, func(a, b []float64) int { return cmp.Compare(loss(a, p), loss(b, p)) })
}

// Minimax searches all predictions for the smallest worst-case loss. It smooths
// the maximum over the corners into a log-sum-exp, and sharpens that step by step.
func (g Game) Minimax() []float64 {
	chance := func(logOdds float64) float64 { return 1 / (1 + math.Exp(-min(max(logOdds, -30), 30))) }
	z := make([]float64, len(g.corners[0]))
	for sharpness := 10.0; sharpness < 1e8; sharpness *= 4 {
		minimise(z, func(grad, z []float64) float64 {
			p := lesson.Each(z, chance)
			scores := lesson.Each(g.corners, func(corner []float64) float64 { return sharpness * loss(corner, p) })
			q, _ := g.blend(scores)
			floats.Scale(1/float64(len(p)), floats.SubTo(grad, p, q))
			return floats.LogSumExp(scores) / sharpness
		})
	}
	return lesson.Each(z, chance)
}

// MaxEntropy searches the adversary's set, as blends of its corners, for the largest entropy.
func (g Game) MaxEntropy() []float64 {
	scores := make([]float64, len(g.corners))
	minimise(scores, func(grad, scores []float64) float64 {
		q, weights := g.blend(scores)
		slope := lesson.Each(q, func(p float64) float64 { return math.Log(p/(1-p)) / float64(len(q)) })
		for c, corner := range g.corners {
			grad[c] = weights[c] * (floats.Dot(slope, corner) - floats.Dot(slope, q))
		}
		return -loss(q, q)
	})
	q, _ := g.blend(scores)
	return q
}

// blend returns the mean of the corners with weights softmax(scores), and those weights.
func (g Game) blend(scores []float64) (q, weights []float64) {
	total := floats.LogSumExp(scores)
	q, weights = make([]float64, len(g.corners[0])), lesson.Each(scores, func(s float64) float64 { return math.Exp(s - total) })
	for c, corner := range g.corners {
		floats.AddScaled(q, weights[c], corner)
	}
	return q, weights
}

// minimise moves x to the minimum of a smooth f, which also stores its gradient.
func minimise(x []float64, f func(grad, x []float64) float64) {
	unused := make([]float64, len(x))
	problem := optimize.Problem{
		Func: func(x []float64) float64 { return f(unused, x) },
		Grad: func(grad, x []float64) { f(grad, x) },
	}
	// The search ends in an error when it meets rounding, and still gives its best point.
	if result, _ := optimize.Minimize(problem, x, &optimize.Settings{MajorIterations: 2000}, &optimize.LBFGS{}); result != nil {
		copy(x, result.X)
	}
}
