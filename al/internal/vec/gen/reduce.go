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

func (s isa) softmax() {
	s.kernel("softmax", "(sums, largest, z []float64, zStep, rows int)", func() {
		s.columns(length("sums"), []int{4}, func(s strip) {
			sums, largest := Mem{Base: s.cursor(base("sums"))}, Mem{Base: s.cursor(base("largest"))}
			s.storeAll(s.zeros(), sums)
			s.down(func(row Mem) {
				zs := s.loadAll(row)
				for i, shift := range s.loads(largest) {
					VSUBPD(shift, zs[i], zs[i])
				}
				zs = s.exps(zs)
				s.storeAll(zs, row)
				s.update(sums, func(i int, sum vector) { VADDPD(zs[i], sum, sum) })
			})
			one, factors := s.constant(1), s.loadAll(sums)
			for _, sum := range factors {
				VDIVPD(sum, one, sum)
			}
			s.down(func(row Mem) { s.update(row, func(i int, v vector) { VMULPD(factors[i], v, v) }) })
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

func (s isa) widen() {
	s.kernel("widen", "(least, most, z []float64, zStep, rows int)", func() {
		s.columns(length("least"), []int{4, 2}, func(s strip) {
			low, high := s.in(base("least")), s.in(base("most"))
			least, most := s.loadAll(low), s.loadAll(high)
			s.down(func(row Mem) {
				for i, z := range s.loads(row) {
					VMINPD(least[i], z, least[i])
					s.raise(most[i], z)
				}
			})
			s.storeAll(least, low)
			s.storeAll(most, high)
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
				ys := s.loadAll(Mem{Base: shift})
				for i, z := range s.loads(row) {
					VSUBPD(z, ys[i], ys[i])
					VMULPD(rate, ys[i], ys[i])
				}
				s.addProducts(Mem{Base: sums}, s.powers(ys), s.all(s.take(weight)))
			})
		})
	})
}

// powers returns 2^y for each y, which must be below 1023. It overwrites them.
func (s strip) powers(ys []vector) []vector {
	floor, round, wholes := s.constant(-1023), s.constant(rounder), make([]vector, len(ys))
	for i, y := range ys {
		VMAXPD(y, floor, y)
		wholes[i] = s.apply(VADDPD, round, y)
		VSUBPD(s.apply(VSUBPD, round, wholes[i]), y, y)
		VPSLLQ(exponent, wholes[i], wholes[i])
	}
	ps := s.polynomial(ys, exp2)
	for i, p := range ps {
		VMULPD(wholes[i], p, p)
	}
	return ps
}

// addGaussians takes a tile of centres and columns from their products to the sums without leaving the registers.
func (s isa) addGaussians() {
	width := 2
	if s.is(avx512) {
		width = 4
	}
	s.kernel("addGaussians", "(sums, terms, points, offsets []float64, sumsStep, termsStep, pointsStep, m, n, k int)", func() {
		termsStep, pointsStep, next := step("termsStep"), step("pointsStep"), copyOf(U32(8))
		left, centre := AllocLocal(8), AllocLocal(8)
		s.columns(length("offsets"), []int{width}, func(s strip) {
			MOVQ(copyOf(integer("n")), left)
			MOVQ(base("terms"), centre)
			for _, rows := range []int{4, 1} {
				consume(left, rows, rows, func() {
					terms := newRowSet(centre, next, rows)
					tile := s.tile(terms, rows, termsStep, "points", pointsStep, s.multiplyAdd)
					for j, offset := range s.loads(s.in(base("offsets"))) {
						for _, row := range tile {
							VADDPD(offset, row[j], row[j])
						}
					}
					for i, row := range tile {
						offset := s.apply(VBROADCASTSD, terms.row(i))
						for _, y := range row {
							VADDPD(offset, y, y)
						}
						tile[i] = s.powers(row)
					}
					row, sumsStep := s.cursor(base("sums")), step("sumsStep")
					repeat(integer("m"), func() {
						terms.advance(termsStep)
						sums := s.loadAll(Mem{Base: row})
						for i := range rows {
							weight := s.apply(VBROADCASTSD, terms.row(i))
							for j, sum := range sums {
								s.multiplyAdd(sum, weight, tile[i][j])
							}
						}
						s.storeAll(sums, Mem{Base: row})
						ADDQ(sumsStep, row)
					})
					ADDQ(U8(8*rows), centre)
				})
			}
		})
	})
}
