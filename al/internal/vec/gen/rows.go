package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const rowArguments = "x []float64, rows []int, xStep int"

// listed runs body on the strip in each row of x that the argument rows names.
func (s strip) listed(body func(row Mem)) {
	x, next, xStep := s.cursor(base("x")), base("rows"), step("xStep")
	repeat(length("rows"), func() {
		row := copyOf(Mem{Base: next})
		IMULQ(xStep, row)
		ADDQ(x, row)
		body(Mem{Base: row})
		ADDQ(U8(8), next)
	})
}

// sumListed stores in dst the sums that add makes of the listed rows and their weights.
func (s strip) sumListed(add func(i int, sum, weight, x vector)) {
	sums, next := s.zeros(), base("weights")
	s.listed(func(row Mem) {
		weight := s.apply(VBROADCASTSD, Mem{Base: next})
		for i, x := range s.loads(row) {
			add(i, sums[i], weight, x)
		}
		ADDQ(U8(8), next)
	})
	s.storeAll(sums, s.in(base("dst")))
}

func (s isa) sumRows() {
	s.kernel("sumRows", "(dst, weights, "+rowArguments+")", func() {
		s.columns(length("dst"), []int{6, 4, 2}, func(s strip) {
			s.sumListed(func(_ int, sum, weight, x vector) { s.multiplyAdd(sum, weight, x) })
		})
	})
}

func (s isa) sumAbove() {
	s.kernel("sumAbove", "(dst, cuts, weights, "+rowArguments+")", func() {
		s.columns(length("dst"), []int{4, 2}, func(s strip) {
			cuts := s.loadAll(s.in(base("cuts")))
			s.sumListed(func(i int, sum, weight, x vector) {
				counted := s.zero()
				s.replace(counted, weight, cuts[i], less, x)
				VADDPD(counted, sum, sum)
			})
		})
	})
}

func (s isa) extremes() {
	s.kernel("extremes", "(least, most, "+rowArguments+")", func() {
		s.columns(length("least"), []int{4, 2}, func(s strip) {
			least, most := s.each(func(int) vector { return s.constant(math.Inf(1)) }), s.each(func(int) vector { return s.constant(math.Inf(-1)) })
			s.listed(func(row Mem) {
				for i, x := range s.loads(row) {
					VMINPD(least[i], x, least[i])
					VMAXPD(most[i], x, most[i])
				}
			})
			s.storeAll(least, s.in(base("least")))
			s.storeAll(most, s.in(base("most")))
		})
	})
}
