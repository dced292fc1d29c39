package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The float32 kernels work on whole blocks, and so need no masks.
const block = 256

func (s isa) narrow() {
	s.kernel("narrow", "(dst []float32, x []float64, shift, scale float64)", func() {
		dst, x, shift, scale := base("dst"), base("x"), s.param("shift"), s.param("scale")
		s.wholeStrips(U32(block), s.widths(4)[0], func(s strip) {
			var singles []vector
			for pair := range slices.Chunk(s.loadAll(s.in(x)), 2) {
				for _, v := range pair {
					VSUBPD(shift, v, v)
					VMULPD(scale, v, v)
				}
				singles = append(singles, s.narrowed(pair[0], pair[1]))
			}
			s.isa = s.single()
			s.storeAll(singles, s.in(dst))
		})
	})
}

// exp2Single interpolates 2^r at the 6 Chebyshev nodes of [−½, ½], to a relative error of 1.1e-7.
var exp2Single = []float64{0.00133908634, 0.00967603192, 0.0555035711, 0.240221075, 0.693147188, 1.00000008}

// kernelSums keeps a tile of squared distances in registers until they are summed as kernels.
func (s isa) kernelSums() {
	vectors := 4
	if s.is(avx2) {
		vectors = 2
	}
	s.kernel("kernelSums", "(sums, centres, points []float32, n, k int)", func() {
		centreStep := copyOf(integer("k"))
		SHLQ(U8(2), centreStep)
		s.wholeStrips(U32(block), vectors, func(s strip) {
			left, centre, sums := copyOf(integer("n")), base("centres"), Mem{Base: s.cursor(base("sums"))}
			s.storeAll(s.zeros(), sums)
			for _, rows := range []int{4, 1} {
				consume(left, rows, rows, func() {
					squares := s.tile(newRowSet(centre, centreStep, rows), rows, U8(4), "points", U32(4*block), s.addSquare)
					for _, row := range squares {
						s.addPowers(sums, row)
						ADDQ(centreStep, centre)
					}
				})
			}
		})
	})
}

// addPowers adds 2^−min(d, 120) to the strip at sums, and overwrites ds.
func (s strip) addPowers(sums Mem, ds []vector) {
	limit, round := s.constant(120), s.constant(3<<22+127) // as rounder does for float64
	powers := s.each(func(i int) vector {
		VMINPS(ds[i], limit, ds[i])
		power := s.apply(VSUBPS, ds[i], round)
		VSUBPS(ds[i], s.apply(VSUBPS, power, round), ds[i])
		return s.apply(VPSLLD, U8(23), power)
	})
	s.addProducts(sums, s.polynomial(ds, exp2Single), powers)
}
