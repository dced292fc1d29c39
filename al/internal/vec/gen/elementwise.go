package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// transform emits dst[i] = f(x[i]) for the arguments of those names.
func (s isa) transform(widths []int, f func(strip, []vector) []vector) {
	dst, x := base("dst"), base("x")
	s.columns(length("dst"), widths, func(s strip) {
		s.storeAll(f(s, s.loadAll(s.in(x))), s.in(dst))
	})
}

// combine emits dst[i] = x[i] ∘ y[i].
func (s isa) combine(instruction func(...Op)) {
	y := base("y")
	s.transform([]int{4, 1}, func(s strip, xs []vector) []vector {
		for i, v := range s.loads(s.in(y)) {
			instruction(v, xs[i], xs[i])
		}
		return xs
	})
}

// accumulate emits dst[i] += x[i]·factor[i].
func (s isa) accumulate(factors func(strip) []vector) {
	dst, x := base("dst"), base("x")
	s.columns(length("dst"), []int{4, 1}, func(s strip) { s.addProducts(s.in(dst), s.loadAll(s.in(x)), factors(s)) })
}

func (s isa) elementwise() {
	s.kernel("axpy", "(dst, x []float64, alpha float64)", func() {
		alpha := s.param("alpha")
		s.accumulate(func(s strip) []vector { return s.all(alpha) })
	})
	s.kernel("times", "(dst, x, y []float64)", func() { s.combine(VMULPD) })
	s.kernel("over", "(dst, x, y []float64)", func() { s.combine(VDIVPD) })
	s.kernel("affine", "(dst, x []float64, scale, shift float64)", func() {
		scale, shift := s.param("scale"), s.param("shift")
		s.transform([]int{4, 1}, func(s strip, xs []vector) []vector {
			s.horner(xs, s.all(scale), func() vector { return s.apply(VMOVAPD, shift) })
			return xs
		})
	})
	s.kernel("addTimes", "(dst, x, y []float64)", func() {
		y := base("y")
		s.accumulate(func(s strip) []vector { return s.loadAll(s.in(y)) })
	})
}

// with emits an instruction on one operand and each of xs, into new vectors.
func (s strip) with(instruction func(...Op), operand Op, xs []vector) []vector {
	return s.each(func(i int) vector { return s.apply(instruction, operand, xs[i]) })
}

// polynomial evaluates at each x, highest power first. Taking the vectors in
// step hides the latency of Horner's rule.
func (s strip) polynomial(xs []vector, coefficients []float64) []vector {
	ps := s.each(func(int) vector { return s.constant(coefficients[0]) })
	for _, value := range coefficients[1:] {
		s.horner(ps, xs, func() vector { return s.constant(value) })
	}
	return ps
}

// exp2 interpolates 2^r at the 11 Chebyshev nodes of [−½, ½], to a relative
// error of 4e-16. One node is 0, so exp(0) is exactly 1.
var exp2 = []float64{
	7.072585949269224e-09, 1.0208690299958306e-07, 1.321544258792169e-06, 1.5252657260200837e-05,
	0.0001540353044173605, 0.0013333558230164974, 0.009618129107606888, 0.05550410866444772,
	0.24022650695910097, 0.69314718055995, 1,
}

// Adding rounder to y rounds it to an integer n and leaves n + 1023 in the low
// bits, which a shift turns into 2^n: 0 for n = −1023 and +Inf for n = 1024.
const rounder = 3<<51 + 1023

func (s isa) exp() {
	s.kernel("exp", "(dst, x []float64, scale float64)", func() {
		scale := s.param("scale")
		s.transform([]int{4}, func(s strip, xs []vector) []vector { return s.exps(s.with(VMULPD, scale, xs)) })
	})
}

// exps returns e^x for each x. It overwrites them.
func (s strip) exps(xs []vector) []vector {
	const log2eHigh = 0x1.71547652b82fep0
	lowest, highest := s.constant(-1023*math.Ln2), s.constant(1024*math.Ln2)
	for _, x := range xs {
		VMAXPD(x, lowest, x)
		VMINPD(x, highest, x)
	}
	powers := s.each(func(int) vector { return s.constant(rounder) })
	round, high, low := s.constant(rounder), s.constant(log2eHigh), s.constant(math.Log2E-log2eHigh)
	for i, x := range xs {
		s.multiplyAdd(powers[i], high, x)
		xs[i] = s.apply(VSUBPD, powers[i], round)
		s.multiplyAdd(xs[i], high, x)
		s.multiplyAdd(xs[i], low, x)
		VPSLLQ(exponent, powers[i], powers[i])
	}
	ps := s.polynomial(xs, exp2)
	return s.each(func(i int) vector { return s.apply(VMULPD, powers[i], ps[i]) })
}

// log writes x = 2^n·(1 + f) with 1 + f in [√½, √2), and sums the series
// ln(1 + f) = 2·atanh(t) = f − t·(f − 2t²/3 − 2t⁴/5 − …) for t = f/(2 + f).
func (s isa) log() {
	var series []float64
	for k := 19.0; k >= 3; k -= 2 {
		series = append(series, 2/k)
	}
	one, root := math.Float64bits(1), math.Float64bits(math.Sqrt2/2)
	s.kernel("log", "(dst, x []float64)", func() {
		s.transform([]int{2}, func(s strip, xs []vector) []vector {
			replace := func(dst []vector, value func(i int) vector, predicate U8, y vector) {
				for i, x := range xs {
					s.replace(dst[i], value(i), x, predicate, y)
				}
			}
			always := func(value float64) func(int) vector {
				v := s.constant(value)
				return func(int) vector { return v }
			}
			// Scale subnormals up. The other special values ride on n.
			normals, biases := s.each(func(int) vector { return s.constant(1) }), s.each(func(int) vector { return s.constant(1<<52 + 1023) })
			replace(normals, always(1<<54), less, s.constant(0x1p-1022))
			replace(biases, always(1<<52+1023+54), less, s.constant(0x1p-1022))
			normals = s.with(VPADDQ, s.bits(one-root), s.each(func(i int) vector { return s.apply(VMULPD, normals[i], xs[i]) }))
			ns := s.with(VORPD, s.constant(1<<52), s.with(VPSRLQ, exponent, normals))
			for i, n := range ns {
				VSUBPD(biases[i], n, n)
			}
			replace(ns, always(math.Inf(-1)), equal, s.zero())
			replace(ns, func(i int) vector { return xs[i] }, equal, s.constant(math.Inf(1)))
			replace(ns, always(math.NaN()), notAtLeast, s.zero())

			normals = s.with(VPADDQ, s.bits(root), s.with(VANDPD, s.bits(1<<52-1), normals))
			unit := s.constant(1)
			fs := s.with(VSUBPD, unit, normals)
			ts := s.each(func(i int) vector { return s.apply(VDIVPD, s.apply(VADDPD, unit, normals[i]), fs[i]) })
			squares := s.each(func(i int) vector { return s.apply(VMULPD, ts[i], ts[i]) })
			ps, ln2 := s.polynomial(squares, series), s.constant(math.Ln2)
			for i, f := range fs {
				inner := s.apply(VMOVAPD, f)
				VFNMADD231PD(ps[i], squares[i], inner)
				VFNMADD231PD(inner, ts[i], f)
				s.multiplyAdd(f, ln2, ns[i])
			}
			return fs
		})
	})
}
