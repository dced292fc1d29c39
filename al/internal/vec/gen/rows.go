package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const rowArguments = "x []float64, rows []int, xStep int"

// listed returns what runs a body on the strip in each of the next so many rows of x that the argument rows names.
func (s strip) listed() func(count Op, body func(row Mem)) {
	x, next, xStep := s.cursor(base("x")), base("rows"), step("xStep")
	return func(count Op, body func(row Mem)) {
		repeat(count, func() {
			row := copyOf(Mem{Base: next})
			IMULQ(xStep, row)
			ADDQ(x, row)
			body(Mem{Base: row})
			ADDQ(U8(8), next)
		})
	}
}

// take broadcasts the number that next points to, and moves next on.
func (s isa) take(next reg.Register) vector {
	defer ADDQ(U8(8), next)
	return s.apply(VBROADCASTSD, Mem{Base: next})
}

func (s isa) sumRows() {
	s.kernel("sumRows", "(dst, weights, "+rowArguments+")", func() {
		s.columns(length("dst"), []int{6, 4, 2}, func(s strip) {
			sums, weights := s.zeros(), base("weights")
			s.listed()(length("rows"), func(row Mem) {
				weight := s.take(weights)
				for i, x := range s.loads(row) {
					s.multiplyAdd(sums[i], weight, x)
				}
			})
			s.storeAll(sums, s.in(base("dst")))
		})
	})
}

// The layout of a vec.Run, in bytes.
const lenField, totalField, runBytes = 0, 8, 24

func (s isa) tryCuts() {
	s.kernel("tryCuts", "(scores, cuts, values, "+rowArguments+", runs *int, count int, size float64)", func() {
		s.columns(length("cuts"), []int{2}, func(s strip) {
			cuts, one := s.placeCuts(), s.constant(1)
			sizes, above, below := s.zeros(), s.zeros(), s.zeros()
			run, values, next := Mem{Base: Load(Param("runs"), GP64())}, base("values"), s.listed()
			repeat(integer("count"), func() {
				sums := s.zeros()
				next(run.Offset(lenField), func(row Mem) {
					value := s.take(values)
					for i, x := range s.loads(row) {
						counted := s.zero()
						s.replace(counted, one, cuts[i], less, x)
						VADDPD(counted, sizes[i], sizes[i])
						s.multiplyAdd(sums[i], counted, value)
					}
				})
				total := s.apply(VBROADCASTSD, run.Offset(totalField))
				for i, sum := range sums {
					s.multiplyAdd(above[i], sum, sum)
					VSUBPD(sum, total, sum)
					s.multiplyAdd(below[i], sum, sum)
				}
				ADDQ(U8(runBytes), run.Base)
			})
			for i, score := range above {
				VDIVPD(sizes[i], score, score)
				VADDPD(one, score, score)
				VADDPD(s.apply(VDIVPD, s.apply(VSUBPD, sizes[i], s.param("size")), below[i]), score, score)
				s.atLeast(score, s.zero())
			}
			s.storeAll(above, s.in(base("scores")))
		})
	})
}

// placeCuts turns the argument cuts from shares of the listed rows' range into values, and returns them.
func (s strip) placeCuts() []vector {
	least, most := s.each(func(int) vector { return s.constant(math.Inf(1)) }), s.each(func(int) vector { return s.constant(math.Inf(-1)) })
	s.listed()(length("rows"), func(row Mem) {
		for i, x := range s.loads(row) {
			VMINPD(least[i], x, least[i])
			VMAXPD(most[i], x, most[i])
		}
	})
	cuts := s.loadAll(s.in(base("cuts")))
	for i, cut := range cuts {
		VMULPD(s.apply(VSUBPD, least[i], most[i]), cut, cut)
		VADDPD(least[i], cut, cut)
	}
	s.storeAll(cuts, s.in(base("cuts")))
	return cuts
}
