package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowSet addresses up to six evenly spaced rows with two pointers.
type rowSet struct {
	pointers []reg.Register
	step     reg.Register
}

func newRowSet(first Op, step reg.Register, rows int) rowSet {
	set := rowSet{[]reg.Register{copyOf(first)}, step}
	if rows > 3 {
		fourth := GP64()
		LEAQ(set.row(2), fourth)
		ADDQ(step, fourth)
		set.pointers = append(set.pointers, fourth)
	}
	return set
}

func (r rowSet) row(i int) Mem {
	if i%3 == 0 {
		return Mem{Base: r.pointers[i/3]}
	}
	return Mem{Base: r.pointers[i/3], Index: r.step, Scale: uint8(i % 3)}
}

func (r rowSet) advance(by Op) {
	for _, p := range r.pointers {
		ADDQ(by, p)
	}
}

// skip moves a pointer on by a number of rows, whose step is the named argument.
func skip(pointer Op, stepName string, rows int) {
	bytes := copyOf(integer(stepName))
	IMUL3Q(U8(8*rows), bytes, bytes)
	ADDQ(bytes, pointer)
}

func local(value Op) Mem {
	m := AllocLocal(8)
	MOVQ(copyOf(value), m)
	return m
}

// tileShapes keep up to twelve sums in registers: enough to fill two FMA units.
var tileShapes = []struct {
	rows   int
	widths []int
}{{6, []int{2}}, {4, []int{2}}, {3, []int{2}}, {2, []int{4}}, {1, []int{8, 2}}}

const tileArguments = "c, a, b []float64, cStep, aRowStep, aColStep, bStep, m, n, k int, add bool"

// tiles emits c[i][j] = Σ term(a[i][l], b[l][j]), summed in order of l. If the
// argument add is set, the function from adder folds each sum into the old value of c.
func (s isa) tiles(term func(sum, a, b vector), adder func() func(old, sum vector)) {
	left, a, c := local(integer("m")), local(base("a")), local(base("c"))
	aRowStep, aColStep, bStep := step("aRowStep"), step("aColStep"), step("bStep")
	for _, shape := range tileShapes {
		consume(left, shape.rows, shape.rows, func() {
			s.columns(integer("n"), shape.widths, func(s strip) {
				sums := s.tile(newRowSet(a, aRowStep, shape.rows), shape.rows, aColStep, "b", bStep, term)
				s.storeTile(sums, s.cursor(copyOf(c)), adder())
			})
			skip(a, "aRowStep", shape.rows)
			skip(c, "cStep", shape.rows)
		})
	}
}

// tile returns the sums of k terms for each of some rows of a, and each vector of
// the strip in the named matrix b.
func (s strip) tile(as rowSet, rows int, aColStep Op, bName string, bStep Op, term func(sum, a, b vector)) [][]vector {
	sums, b := s.zeroRows(rows), s.cursor(base(bName))
	repeat(integer("k"), func() {
		bs := make([]vector, s.vectors)
		for i, row := range sums {
			a, each := s.apply(s.either(VBROADCASTSD, VBROADCASTSS), as.row(i)), slices.All(bs)
			if i == 0 {
				each = s.loads(Mem{Base: b})
			}
			for j, v := range each {
				bs[j] = v
				term(row[j], a, v)
			}
		}
		as.advance(aColStep)
		ADDQ(bStep, b)
	})
	return sums
}

func (s strip) zeroRows(rows int) [][]vector {
	sums := make([][]vector, rows)
	for i := range sums {
		sums[i] = s.zeros()
	}
	return sums
}

func (s strip) storeTile(sums [][]vector, c reg.Register, add func(old, sum vector)) {
	cStep, fresh, done := step("cStep"), label("fresh"), label("done")
	CMPB(argument(Param("add")), U8(0))
	JE(LabelRef(fresh))
	for _, row := range sums {
		s.update(Mem{Base: c}, func(j int, old vector) { add(old, row[j]) })
		ADDQ(cStep, c)
	}
	JMP(LabelRef(done))
	Label(fresh)
	for _, row := range sums {
		s.storeAll(row, Mem{Base: c})
		ADDQ(cStep, c)
	}
	Label(done)
}

func (s isa) product() {
	s.kernel("product", "("+tileArguments+", alpha float64)", func() {
		s.tiles(s.multiplyAdd, func() func(old, sum vector) {
			alpha := s.param("alpha")
			return func(old, sum vector) { s.multiplyAdd(old, alpha, sum) }
		})
	})
}

func (s isa) distances() {
	s.kernel("distances", "("+tileArguments+")", func() {
		s.tiles(s.addSquare, func() func(old, sum vector) {
			return func(old, sum vector) { VADDPD(sum, old, old) }
		})
	})
}

// addSquare adds (b − a)² to sum.
func (s isa) addSquare(sum, a, b vector) {
	d := s.apply(s.either(VSUBPD, VSUBPS), a, b)
	s.multiplyAdd(sum, d, d)
}

// dotRows returns the products of some rows with the argument x, lane by lane.
func (s isa) dotRows(a Op, aStep reg.Register, rows, width int) [][]vector {
	sums := strip{isa: s, vectors: s.widths(width)[0]}.zeroRows(rows)
	as, x := newRowSet(a, aStep, rows), base("x")
	s.columns(length("x"), []int{width}, func(s strip) {
		xs := s.loadAll(s.in(x))
		for i := range sums {
			for j, v := range s.loads(as.row(i)) {
				s.multiplyAdd(sums[i][j], v, xs[j])
			}
		}
		as.advance(U32(8 * s.lanes * s.vectors))
	})
	return sums
}

func (s isa) dot() {
	s.kernel("dot", "(x, y []float64) float64", func() {
		VMOVSD(s.total(s.dotRows(base("y"), nil, 1, 4)[0]), argument(ReturnIndex(0)))
	})
}

func (s isa) dots() {
	s.kernel("dots", "(dst, x, a []float64, aStep int)", func() {
		dst, a, aStep, left := base("dst"), base("a"), step("aStep"), copyOf(length("dst"))
		for _, rows := range []int{4, 1} {
			consume(left, rows, rows, func() {
				for i, sums := range s.dotRows(a, aStep, rows, 2) {
					VMOVSD(s.total(sums), Mem{Base: dst, Disp: 8 * i})
				}
				ADDQ(U8(8*rows), dst)
				skip(a, "aStep", rows)
			})
		}
	})
}
