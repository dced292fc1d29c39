package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gather transposes four rows by two columns at a time, or by four on NEON, and so needs
// at least that many. An uneven end is met by stepping back over work already done.
func (s isa) gather() {
	columns := 2
	if s.is(neon) {
		columns = 4
	}
	s.kernel("gather", "(dst, x, shift, scale []float64, rows []int, dstStep, xStep int)", func() {
		shift, scale, dstStep := base("shift"), base("scale"), step("dstStep")
		overlapping(length("rows"), 4, func(i reg.Register) {
			var from [4]reg.Register
			for r := range from {
				from[r] = copyOf(Mem{Base: base("rows"), Index: i, Scale: 8, Disp: 8 * r})
				IMULQ(integer("xStep"), from[r])
				LEAQ(Mem{Base: base("x"), Index: from[r], Scale: 8}, from[r])
			}
			dst := local(strip{isa: s, column: i}.cursor(base("dst")))
			overlapping(length("shift"), columns, func(j reg.Register) {
				if !s.is(neon) { // where the distance has not been tuned
					// Each step reads a cache line's worth. Most calls take consecutive rows, so ask for one ahead.
					ahead := copyOf(j)
					SHLQ(U8(5), ahead)
					PREFETCHT0(Mem{Base: from[0], Index: ahead, Scale: 1, Disp: 1536})
				}
				s, to := strip{s, 4 / s.lanes, j, nil}, copyOf(j)
				IMULQ(dstStep, to)
				ADDQ(dst, to)
				shifts, scales := s.pairs(s.in(shift), s.in(shift), columns), s.pairs(s.in(scale), s.in(scale), columns)
				var rows [][]vector
				for r := range s.vectors * 2 {
					pairs := s.pairs(s.in(from[r]), s.in(from[r|2]), columns)
					for p, v := range pairs {
						VSUBPD(shifts[p], v, v)
						VMULPD(scales[p], v, v)
					}
					rows = append(rows, pairs)
				}
				for c := range columns {
					if c > 0 {
						ADDQ(dstStep, to)
					}
					unpack := []func(...Op){VUNPCKLPD, VUNPCKHPD}[c%2]
					s.storeAll(s.each(func(i int) vector { return s.apply(unpack, rows[2*i+1][c/2], rows[2*i][c/2]) }), Mem{Base: to})
				}
			})
		})
	})
}

// overlapping runs body at 0, size, 2·size, … and last at n − size.
func overlapping(n Op, size int, body func(start reg.Register)) {
	start, last, top := GP64(), copyOf(n), label("next")
	SUBQ(U8(size), last)
	MOVQ(I32(-size), start)
	Label(top)
	ADDQ(U8(size), start)
	CMPQ(start, last)
	CMOVQGT(last, start)
	body(start)
	CMPQ(start, last)
	JLT(LabelRef(top))
}
