package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// down runs body on the strip in each row of the matrix given by the arguments
// z, zStep and rows.
func (s strip) down(body func(row Mem)) {
	row, zStep := s.cursor(base("z")), step("zStep")
	repeat(integer("rows"), func() {
		body(Mem{Base: row})
		ADDQ(zStep, row)
	})
}

func (s isa) topTwo() {
	s.kernel("topTwo", "(first, second, z []float64, zStep, rows int)", func() {
		s.columns(length("first"), []int{4}, func(s strip) {
			lowest := func(int) vector { return s.constant(math.Inf(-1)) }
			first, second := s.each(lowest), s.each(lowest)
			s.down(func(row Mem) {
				for i, z := range s.loads(row) {
					VMAXPD(s.apply(VMINPD, z, first[i]), second[i], second[i])
					s.raise(first[i], z)
				}
			})
			for i := range first {
				VMINPD(first[i], second[i], second[i]) // hands on a NaN
			}
			s.storeAll(first, s.in(base("first")))
			s.storeAll(second, s.in(base("second")))
		})
	})
}

func (s isa) lower() {
	s.kernel("lower", "(least, z []float64, zStep, rows int)", func() {
		s.columns(length("least"), []int{4}, func(s strip) {
			at := s.in(base("least"))
			least := s.loadAll(at)
			s.down(func(row Mem) {
				for i, z := range s.loads(row) {
					s.lessen(least[i], z)
				}
			})
			s.storeAll(least, at)
		})
	})
}

func (s isa) deviations() {
	s.kernel("deviations", "(sums, squares, centre, z []float64, zStep, rows int)", func() {
		s.columns(length("sums"), []int{4, 2}, func(s strip) {
			sums, squares, centre := s.zeros(), s.zeros(), s.loadAll(s.in(base("centre")))
			s.down(func(row Mem) {
				for i, d := range s.loads(row) {
					VSUBPD(centre[i], d, d)
					VADDPD(d, sums[i], sums[i])
					s.multiplyAdd(squares[i], d, d)
				}
			})
			s.storeAll(sums, s.in(base("sums")))
			s.storeAll(squares, s.in(base("squares")))
		})
	})
}

// addKernels works in base 2, where the rounding of gamma·z, which is there
// anyway, is the only error of the range reduction.
func (s isa) addKernels() {
	s.kernel("addKernels", "(sums, shift, weights, z []float64, zStep, rows int, gamma float64)", func() {
		rate := s.apply(VMULPD, s.constant(math.Log2E), s.param("gamma"))
		s.columns(length("sums"), []int{4}, func(s strip) {
			sums, shift, weight := s.cursor(base("sums")), s.cursor(base("shift")), base("weights")
			s.down(func(row Mem) {
				floor, round := s.constant(-1023), s.constant(rounder)
				rs, powers := s.loadAll(Mem{Base: shift}), make([]vector, s.vectors)
				for i, z := range s.loads(row) {
					y := rs[i]
					VSUBPD(z, y, y)
					VMULPD(rate, y, y)
					VMAXPD(y, floor, y)
					powers[i] = s.apply(VADDPD, round, y)
					VSUBPD(s.apply(VSUBPD, round, powers[i]), y, y)
					VPSLLQ(exponent, powers[i], powers[i])
				}
				ps := s.polynomial(rs, exp2)
				s.addProducts(Mem{Base: sums}, ps, s.with(VMULPD, s.apply(VBROADCASTSD, Mem{Base: weight}), powers))
				ADDQ(U8(8), weight)
			})
		})
	})
}
