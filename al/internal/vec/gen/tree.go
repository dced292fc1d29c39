package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The layout of a vec.Split, in bytes.
const featureField, cutField, leftField, rightField, splitBytes = 0, 8, 16, 24, 32

// leaves shows every split to every column, and moves those that stand at it. That is more
// work than following each column's path, but it has no branches and no scattered reads.
func (s isa) leaves() {
	s.kernel("leaves", "(dst []int, x []float64, xStep, count int, splits *int)", func() {
		xStep := step("xStep")
		s.columns(length("dst"), []int{6, 4, 1}, func(s strip) {
			places, here, one := s.zeros(), s.zero(), s.bits(1)
			split, x := Mem{Base: Load(Param("splits"), GP64())}, s.cursor(base("x"))
			repeat(integer("count"), func() {
				row := copyOf(split.Offset(featureField))
				IMULQ(xStep, row)
				ADDQ(x, row)
				field := func(offset int) vector { return s.apply(VBROADCASTSD, split.Offset(offset)) }
				cut, left, right := field(cutField), field(leftField), field(rightField)
				for i, value := range s.loads(Mem{Base: row}) {
					next := s.apply(VMOVAPD, left)
					s.replace(next, right, cut, less, value)
					s.replace(places[i], next, places[i], sameBits, here)
				}
				VPADDQ(one, here, here)
				ADDQ(U8(splitBytes), split.Base)
			})
			s.storeAll(places, s.in(base("dst")))
		})
	})
}
