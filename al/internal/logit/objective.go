package logit

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
)

// faint is the scale a below which a row's loss is so near −ln π that dividing it
// by a would drown the other rows. Such a row counts only its excess over that.
const faint = 1e-3

// objective evaluates J and its derivatives. Vectors such as θ are stored class
// by class, and the derivatives are those at the last θ given to value.
type objective struct {
	Problem
	n, classes, width int
	lambda            []float64
	mass              []float64 // λ summed over the classes
	weight            []float64 // c/n
	bend              []float64 // c·a/n, a row's share of the Hessian
	offset            float64   // what value leaves out of J for the faint rows
	tolerance         float64   // a fall in J too small to pursue
	trial             []float64 // a point on the line search
	pull              []float64 // λ·θ
	*scratch
}

// scratch is the memory that one fit hands on to the next.
type scratch struct {
	proba, residual vec.Mat // class by example
	examples        vec.Mat // φ with one row for each example
	scaled, hessian vec.Mat
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newObjective(p Problem) *objective {
	o := &objective{Problem: p, n: len(p.Labels), classes: p.Lambda.Rows(), width: p.Lambda.Cols()}
	o.scratch = scratches.Get().(*scratch)
	o.proba.Resize(o.classes, o.n)
	o.residual.Resize(o.classes, o.n)
	o.lambda = make([]float64, o.classes*o.width)
	vec.Copy(o.matrix(o.lambda), p.Lambda)
	o.trial, o.pull = make([]float64, len(o.lambda)), make([]float64, len(o.lambda))
	o.mass = make([]float64, o.width)
	for k := range o.classes {
		floats.Add(o.mass, p.Lambda.Row(k))
	}

	o.weight = slices.Repeat([]float64{1 / float64(o.n)}, o.n)
	if p.Weight != nil {
		vec.Times(o.weight, o.weight, p.Weight)
	}
	o.tolerance = 1e-12 * floats.Sum(o.weight)
	o.bend = slices.Clone(o.weight)
	for i, a := range p.Scale {
		o.bend[i] *= a
		if a < faint {
			o.offset -= o.weight[i] / a * math.Log(o.share(p.Labels[i]))
		}
	}
	return o
}

// share returns π for a class.
func (o *objective) share(class int) float64 {
	if o.Base == nil {
		return 1 / float64(o.classes)
	}
	return o.Base[class]
}

func (o *objective) release() { scratches.Put(o.scratch) }

func (o *objective) matrix(v []float64) vec.Mat { return vec.Wrap(v, o.classes, o.width) }

// spread returns Σᵢ (cᵢ·aᵢ/n)·φᵢⱼ² for each feature j, which bounds the
// diagonal of the loss's Hessian.
func (o *objective) spread() []float64 {
	sums, weighted := make([]float64, o.width), o.residual.Row(0)
	for j := range sums {
		vec.Times(weighted, o.bend, o.Features.Row(j))
		sums[j] = vec.Dot(weighted, o.Features.Row(j))
	}
	return sums
}

func (o *objective) finite() bool {
	return floats.Sum(o.spread())+floats.Sum(o.lambda) < math.Inf(1)
}

// chunk returns how many of count items, each costing so many multiply-adds,
// are worth a goroutine.
func chunk(count, cost int) int { return min(count, max(64, min(2048, (1<<22)/cost)&^63)) }

// value returns J(θ) − offset.
func (o *objective) value(theta []float64) float64 {
	size := chunk(o.n, len(theta))
	if size == o.n {
		return o.loss(theta, 0, o.n) + o.penalty(theta)
	}
	losses := make([]float64, (o.n+size-1)/size)
	parallel.Chunks(o.n, size, func(lo, hi int) { losses[lo/size] = o.loss(theta, lo, hi) })
	return floats.Sum(losses) + o.penalty(theta)
}

func (o *objective) penalty(theta []float64) float64 {
	vec.Times(o.pull, o.lambda, theta)
	if o.L1 {
		return floats.Norm(o.pull, 1)
	}
	return vec.Dot(o.pull, theta) / 2
}

// loss returns the loss of examples [lo, hi) and stores their probabilities.
func (o *objective) loss(theta []float64, lo, hi int) (sum float64) {
	z := o.proba.Slice(0, o.classes, lo, hi)
	vec.Mul(z, o.matrix(theta), o.Features.Slice(0, o.width, lo, hi))
	if o.Scale != nil {
		for k := range o.classes {
			vec.Times(z.Row(k), z.Row(k), o.Scale[lo:hi])
		}
		for i, a := range o.Scale[lo:hi] {
			if a < faint {
				sum += o.weight[lo+i] / a * o.excessLoss(z, i, o.Labels[lo+i])
			}
		}
	}
	AddBase(z, o.Base)
	own, logSum := o.residual.Row(0)[lo:hi], o.residual.Row(1)[lo:hi]
	for i, y := range o.Labels[lo:hi] {
		own[i] = z.At(y, i)
	}
	vec.Softmax(z, logSum)
	for i, w := range o.weight[lo:hi] {
		if o.Scale == nil {
			sum += w * (logSum[i] - own[i])
		} else if a := o.Scale[lo+i]; a >= faint {
			sum += w / a * (logSum[i] - own[i])
		}
	}
	return sum
}

// AddBase adds ln π to each column of scores. Equal shares, given as nil, add nothing.
func AddBase(scores vec.Mat, base []float64) {
	for k, share := range base {
		vec.Affine(scores.Row(k), scores.Row(k), 1, math.Log(share))
	}
}

// excessLoss returns −ln softmax(ln π + z)[y] + ln π[y] for column i of z, to full
// relative precision however small the scores are.
func (o *objective) excessLoss(z vec.Mat, i, y int) float64 {
	top, sum := math.Inf(-1), 0.0
	for k := range z.Rows() {
		top = max(top, z.At(k, i))
	}
	for k := range z.Rows() {
		sum += o.share(k) * math.Expm1(z.At(k, i)-top)
	}
	return math.Log1p(sum) + top - z.At(y, i)
}

// lossGradient stores (1/n)·Σᵢ cᵢ·(P(k|xᵢ) − [yᵢ = k])·φᵢⱼ.
func (o *objective) lossGradient(grad []float64) {
	for k := range o.classes {
		vec.Times(o.residual.Row(k), o.proba.Row(k), o.weight)
	}
	for i, y := range o.Labels {
		o.residual.Row(y)[i] -= o.weight[i]
	}
	parallel.Chunks(o.width, chunk(o.width, o.classes*o.n), func(lo, hi int) {
		vec.Mul(o.matrix(grad).Slice(0, o.classes, lo, hi), o.residual, o.Features.Range(lo, hi).T())
	})
}

// gradient stores the gradient of J under the squared penalty.
func (o *objective) gradient(grad, theta []float64) {
	o.lossGradient(grad)
	vec.AddTimes(grad, o.lambda, theta)
}

// descend moves θ, where J is now value, along a step on which J's slope is
// −promise, and returns the new J. It returns false, with θ as it was, if J does
// not fall, which means that rounding hides what is left to gain.
func (o *objective) descend(theta, step []float64, value, promise float64) (float64, bool) {
	at := func(length float64) float64 { return o.value(floats.AddScaledTo(o.trial, theta, length, step)) }
	for length := 1.0; length > 1e-12; length /= 2 {
		next := at(length)
		if !(next < value-1e-4*length*promise) {
			continue
		}
		// A quadratic falls by half the promise. Where classes are nearly separable
		// J falls by more, and a longer step saves several Hessians.
		if !o.L1 && value-next > 0.58*promise {
			longer := at(2 * length)
			if longer < next {
				next = longer
			} else {
				at(length)
			}
		}
		copy(theta, o.trial)
		return next, true
	}
	return value, false
}
