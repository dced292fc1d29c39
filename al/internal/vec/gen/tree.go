package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A word has 16 bits for a column in each quarter of a block.
const quarters, words = 4, block / 4

// The layout of a vec.markedSplit, in bytes.
const rowField, cutField, hereField, leftField, rightField, splitBytes = 0, 8, 12, 16, 20, 24

// marks rounds to an integer by adding a large number, which leaves it in the low bits.
func (s isa) marks() {
	const (
		most    = 1<<15 - 1
		rounded = 0x433<<52 + 1<<15 // the bits of that number, whose 2¹⁵ keeps a sign out of the upper ones
		strays  = rounded&^(1<<15) ^ 0x8000_8000_8000_8000
	)
	s.kernel("marks", "(dst []uint64, x []float64, shift, scale float64)", func() {
		dst, x, shift, scale := base("dst"), base("x"), s.param("shift"), s.param("scale")
		lowest, highest, round, stray := s.constant(-most), s.constant(most), s.bits(rounded), s.bits(strays)
		s.wholeStrips(U32(words), s.widths(4)[0], func(s strip) {
			packed := make([]vector, s.vectors)
			for quarter := quarters - 1; quarter >= 0; quarter-- {
				for i, v := range s.loads(s.in(x).Offset(8 * words * quarter)) {
					VSUBPD(shift, v, v)
					VMULPD(scale, v, v)
					s.atLeast(v, lowest)
					VMINPD(highest, v, v)
					if VADDPD(round, v, v); packed[i] != nil {
						VXORPD(s.apply(VPSLLQ, U8(16), packed[i]), v, v)
					}
					packed[i] = v
				}
			}
			s.storeAll(s.with(VXORPD, stray, packed), s.in(dst))
		})
	})
}

// descend shows every split to every column, and moves those that stand at it. That is more
// work than following each column's path, but it has no branches and no scattered reads.
func (s isa) descend() {
	s.kernel("descend", "(places, marks []uint64, splits *int, count int)", func() {
		s.wholeStrips(U32(words), s.widths(8)[0], func(s strip) {
			places, marks := s.zeros(), s.cursor(base("marks"))
			split := Mem{Base: Load(Param("splits"), GP64())}
			repeat(integer("count"), func() {
				row := copyOf(split.Offset(rowField))
				ADDQ(marks, row)
				field := func(offset int) vector { return s.apply(VBROADCASTSS, split.Offset(offset)) }
				cut, here, left, right := field(cutField), field(hereField), field(leftField), field(rightField)
				for i, mark := range s.loads(Mem{Base: row}) {
					next := s.whereAbove(mark, cut, right, s.whereAbove(cut, mark, left, here))
					s.replaceEqual(places[i], here, next)
				}
				ADDQ(U8(splitBytes), split.Base)
			})
			s.storeAll(places, s.in(base("places")))
		})
	})
}

// addLeaves works on quads, which are four adjacent values.
func (s isa) addLeaves() {
	const quadBytes = 32
	s.kernel("addLeaves", "(sums, quads []float64, leaves []int)", func() {
		s, sums, leaves, end := strip{isa: s, vectors: 4 / s.lanes}, base("sums"), base("leaves"), copyOf(length("quads"))
		LEAQ(Mem{Base: base("quads"), Index: end, Scale: 8}, end)
		left := copyOf(length("leaves"))
		for _, count := range []int{8, 1} {
			consume(left, count, count, func() {
				for i := range count {
					offset := copyOf(Mem{Base: leaves, Disp: 8 * i})
					SHLQ(U8(5), offset)
					quad := s.loadAll(Mem{Base: end, Index: offset, Scale: 1})
					s.update(Mem{Base: sums, Disp: quadBytes * i}, func(j int, sum vector) { VADDPD(quad[j], sum, sum) })
				}
				ADDQ(U32(quadBytes*count), sums)
				ADDQ(U8(8*count), leaves)
			})
		}
	})
}
