package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// descent goes down a strip of the symmetric matrix a from the diagonal: through
// the strip's own square, and then the rows below, which stand for their mirror
// image too. The symmetric kernels share it, so they touch the same elements.
type descent struct {
	strip
	row, x, aStep reg.Register // row and x point at the present row's elements
	own, below    reg.Register // how many rows of each kind are left
}

func (s isa) descents(body func(descent)) {
	aStep := step("aStep")
	s.columns(length("x"), []int{4, 2}, func(s strip) {
		d := descent{s, copyOf(s.column), s.cursor(base("x")), aStep, copyOf(U32(s.vectors * s.lanes)), copyOf(length("x"))}
		IMULQ(aStep, d.row)
		ADDQ(s.cursor(base("a")), d.row)
		SUBQ(s.column, d.below)
		CMPQ(d.own, d.below)
		CMOVQGT(d.below, d.own)
		SUBQ(d.own, d.below)
		body(d)
	})
}

// rows runs body on count rows, two in step to hide the latency. It gets the row's
// place in its pair, the row, and the row's element of x in every lane.
func (d descent) rows(count reg.Register, body func(i int, row Mem, x vector)) {
	for _, rows := range []int{2, 1} {
		consume(count, rows, rows, func() {
			for i := range rows {
				body(i, Mem{Base: d.row}, d.apply(VBROADCASTSD, Mem{Base: d.x}))
				ADDQ(U8(8), d.x)
				ADDQ(d.aStep, d.row)
			}
		})
	}
}

func (s isa) quadratic() {
	s.kernel("quadratic", "(x, a []float64, aStep int) float64", func() {
		total := s.zero()
		s.descents(func(d descent) {
			for part, count := range []reg.Register{d.own, d.below} {
				sums := [][]vector{d.zeros(), d.zeros()}
				d.rows(count, func(i int, row Mem, x vector) {
					for j, a := range d.loads(row) {
						d.multiplyAdd(sums[i][j], x, a)
					}
				})
				for j, sum := range sums[0] {
					VADDPD(sums[1][j], sum, sum)
					if part == 1 {
						VADDPD(sum, sum, sum)
					}
					d.multiplyAdd(total, d.load(d.in(base("x")), j), sum)
				}
			}
		})
		VMOVSD(s.total([]vector{total}), argument(ReturnIndex(0)))
	})
}

func (s isa) symmetricDots() {
	s.kernel("symmetricDots", "(dst, x, a []float64, aStep int)", func() {
		s.descents(func(d descent) {
			xs, sums := d.loadAll(d.in(base("x"))), d.loadAll(d.in(base("dst")))
			d.rows(d.own, func(_ int, row Mem, x vector) {
				for j, a := range d.loads(row) {
					d.multiplyAdd(sums[j], x, a)
				}
			})
			toDst := base("dst")
			SUBQ(base("x"), toDst)
			d.rows(d.below, func(_ int, row Mem, x vector) {
				across := d.zero()
				for j, a := range d.loads(row) {
					d.multiplyAdd(sums[j], x, a)
					d.multiplyAdd(across, xs[j], a)
				}
				dot, dst := d.total([]vector{across}), Mem{Base: d.x, Index: toDst, Scale: 1}
				old := XMM()
				VMOVSD(dst, old)
				VADDSD(old, dot, dot)
				VMOVSD(dot, dst)
			})
			d.storeAll(sums, d.in(base("dst")))
		})
	})
}

func (s isa) symmetricRankOne() {
	s.kernel("symmetricRankOne", "(x, a []float64, aStep int, alpha float64)", func() {
		alpha := s.param("alpha")
		s.descents(func(d descent) {
			scaled := d.with(VMULPD, alpha, d.loadAll(d.in(base("x"))))
			ADDQ(d.own, d.below)
			d.rows(d.below, func(_ int, row Mem, x vector) { d.addProducts(row, d.all(x), scaled) })
		})
	})
}
