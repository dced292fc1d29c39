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
				s.storeTransposed(rows, to, dstStep, func(reg.Register) {})
			})
		})
	})
}

// interleave copies four rows of four columns at a time, and like gather needs that many.
func (s isa) interleave() {
	const side, header = 4, 24 // the latter is the size of a slice
	s.kernel("interleave", "(dst []float64, columns [][]float64, dstStep, rows int)", func() {
		columns, dstStep, ahead := base("columns"), step("dstStep"), GP64()
		if !s.is(neon) {
			IMUL3Q(I32(64), dstStep, ahead)
		}
		overlapping(length("columns"), side, func(j reg.Register) {
			s, headers := strip{s, side / s.lanes, j, nil}, GP64()
			LEAQ(Mem{Base: j, Index: j, Scale: 2}, headers)
			var starts [side]reg.Register
			for c := range starts {
				starts[c] = copyOf(Mem{Base: columns, Index: headers, Scale: 8, Disp: header * c})
			}
			dst := local(s.cursor(base("dst")))
			overlapping(integer("rows"), side, func(i reg.Register) {
				from, to := func(c int) Mem { return Mem{Base: starts[c], Index: i, Scale: 8} }, copyOf(i)
				IMULQ(dstStep, to)
				ADDQ(dst, to)
				var pairs [][]vector
				for c := range s.vectors * 2 {
					pairs = append(pairs, s.pairs(from(c), from(c|2), side))
				}
				s.storeTransposed(pairs, to, dstStep, func(to reg.Register) {
					if !s.is(neon) { // rows that are written for the first time are in no cache
						PREFETCHT0(Mem{Base: to, Index: ahead, Scale: 1})
					}
				})
			})
		})
	})
}

// storeTransposed writes each place in some [isa.pairs] to a row of its own, and calls visit on that row.
func (s strip) storeTransposed(pairs [][]vector, row, step reg.Register, visit func(row reg.Register)) {
	for k := range 2 * len(pairs[0]) {
		if k > 0 {
			ADDQ(step, row)
		}
		unpack := []func(...Op){VUNPCKLPD, VUNPCKHPD}[k%2]
		s.storeAll(s.each(func(i int) vector { return s.apply(unpack, pairs[2*i+1][k/2], pairs[2*i][k/2]) }), Mem{Base: row})
		visit(row)
	}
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
