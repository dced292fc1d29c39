package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The float32 kernels work on whole blocks, or whole runs of keys, and so need no masks.
const block, keyColumns = 256, 64

func (s isa) narrow() {
	s.kernel("narrow", "(dst []float32, x []float64, shift, scale float64)", func() {
		dst, x, shift, scale := base("dst"), base("x"), s.param("shift"), s.param("scale")
		s.wholeStrips(length("dst"), s.widths(4)[0], func(s strip) {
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

// squares covers so many columns of the argument points with strips. For each, start returns
// what is done with each tile of squared distances to the centres, while it is in registers.
func (s isa) squares(columns int, start func(strip) func(tile [][]vector)) {
	vectors := 4
	if s.is(avx2) {
		vectors = 2
	}
	centreStep := copyOf(integer("k"))
	SHLQ(U8(2), centreStep)
	s.wholeStrips(U32(columns), vectors, func(s strip) {
		left, centre, use := copyOf(integer("n")), base("centres"), start(s)
		for _, rows := range []int{4, 1} {
			consume(left, rows, rows, func() {
				use(s.tile(newRowSet(centre, centreStep, rows), rows, U8(4), "points", U32(4*columns), s.addSquare))
				for range rows {
					ADDQ(centreStep, centre)
				}
			})
		}
	})
}

func (s isa) kernelSums() {
	s.kernel("kernelSums", "(sums, centres, points []float32, n, k int)", func() {
		s.squares(block, func(s strip) func([][]vector) {
			sums := Mem{Base: s.cursor(base("sums"))}
			s.storeAll(s.zeros(), sums)
			return func(tile [][]vector) {
				for _, row := range tile {
					s.addPowers(sums, row)
				}
			}
		})
	})
}

// nearest passes each new key down the ranks, where it swaps with every greater one.
func (s isa) nearest() {
	const bothLanes, numberBits = 1<<32 + 1, 1<<10 - 1
	s.kernel("nearest", "(keys []uint32, centres, points []float32, n, k, ranks int)", func() {
		s.squares(keyColumns, func(s strip) func([][]vector) {
			eachRank := func(body func(at Mem)) {
				at := s.cursor(base("keys"))
				repeat(integer("ranks"), func() {
					body(Mem{Base: at})
					ADDQ(U32(4*keyColumns), at)
				})
			}
			last, number := s.bits(math.MaxUint64), s.zero()
			eachRank(func(at Mem) { s.storeAll(s.all(last), at) })
			return func(tile [][]vector) {
				kept, one := s.bits(^uint64(numberBits*bothLanes)), s.bits(bothLanes)
				for _, row := range tile {
					for _, key := range row {
						VANDPD(kept, key, key)
						VORPD(number, key, key)
					}
					VPADDQ(one, number, number)
				}
				eachRank(func(at Mem) {
					held := s.loadAll(at)
					for _, row := range tile {
						for i, key := range row {
							least := s.apply(VPMINUD, key, held[i])
							VPMAXUD(key, held[i], key)
							held[i] = least
						}
					}
					s.storeAll(held, at)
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
