package main

import (
	"fmt"
	"iter"
	"log"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var labels int

func label(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// argument returns the address of an argument.
func argument(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

func base(slice string) reg.Register { return Load(Param(slice).Base(), GP64()) }

func length(slice string) Mem { return argument(Param(slice).Len()) }

func integer(name string) Mem { return argument(Param(name)) }

// step loads a distance in elements as one in bytes.
func step(name string) reg.Register {
	r := copyOf(integer(name))
	SHLQ(U8(3), r)
	return r
}

func copyOf(op Op) reg.Register {
	r := GP64()
	MOVQ(op, r)
	return r
}

// repeat runs body count times, which must be at least once.
func repeat(count Op, body func()) {
	left, top := copyOf(count), label("repeat")
	Label(top)
	body()
	DECQ(left)
	JNZ(LabelRef(top))
}

// consume runs body and takes size off left, for as long as left is at least need.
func consume(left Op, need, size int, body func()) {
	top, test := label("loop"), label("test")
	JMP(LabelRef(test))
	Label(top)
	body()
	SUBQ(U8(size), left)
	Label(test)
	CMPQ(left, U8(need))
	JGE(LabelRef(top))
}

// strip is the run of adjacent columns that one pass of a loop works on.
type strip struct {
	isa
	vectors int
	column  reg.Register // the first one
	mask    reg.Register // nil unless the strip may overhang the end
}

// columns covers n columns with strips of each number of vectors in turn, and
// the rest with masked single vectors. Every column thus meets the same
// arithmetic, wherever it stands.
func (s isa) columns(n Op, widths []int, body func(strip)) {
	left, column := copyOf(n), copyOf(U32(0))
	for _, vectors := range s.widths(widths...) {
		strip{s, vectors, column, nil}.sweep(left, body)
	}
	consume(left, 1, s.lanes, func() {
		body(strip{s, 1, column, s.firstLanes(left)})
		ADDQ(U8(s.lanes), column)
	})
}

// wholeStrips covers n columns, which must make a whole number of strips.
func (s isa) wholeStrips(n Op, vectors int, body func(strip)) {
	strip{s, vectors, copyOf(U32(0)), nil}.sweep(copyOf(n), body)
}

// sweep runs body and moves the strip on, for as long as it fits in the columns left.
func (s strip) sweep(left Op, body func(strip)) {
	width := s.vectors * s.lanes
	consume(left, width, width, func() {
		body(s)
		ADDQ(U8(width), s.column)
	})
}

// in returns the address of the strip in a row.
func (s strip) in(row reg.Register) Mem { return Mem{Base: row, Index: s.column, Scale: uint8(s.size)} }

// cursor returns a new pointer to the strip in a row.
func (s strip) cursor(row reg.Register) reg.Register {
	r := GP64()
	LEAQ(s.in(row), r)
	return r
}

// each collects one result for each vector of the strip.
func (s strip) each(f func(i int) vector) []vector {
	vs := make([]vector, s.vectors)
	for i := range vs {
		vs[i] = f(i)
	}
	return vs
}

func (s strip) zeros() []vector { return s.each(func(int) vector { return s.zero() }) }

func (s strip) loadAll(m Mem) []vector { return s.each(func(i int) vector { return s.load(m, i) }) }

// loads is like loadAll, but takes up few registers at a time.
func (s strip) loads(m Mem) iter.Seq2[int, vector] {
	return s.fresh(s.vectors, func(i int) vector { return s.load(m, i) })
}

// update changes each vector of the strip at m in memory.
func (s strip) update(m Mem, change func(i int, v vector)) {
	var changed []vector
	for i, v := range s.loads(m) {
		change(i, v)
		// Adjacent stores make one instruction on NEON.
		if changed = append(changed, v); len(changed) == 2 || i == s.vectors-1 {
			for j, v := range changed {
				s.store(v, m, i+1-len(changed)+j)
			}
			changed = nil
		}
	}
}

// addProducts adds xs[i]·ys[i] to each vector of the strip at m.
func (s strip) addProducts(m Mem, xs, ys []vector) {
	s.update(m, func(i int, sum vector) { s.multiplyAdd(sum, xs[i], ys[i]) })
}

// all returns v once for each vector of the strip.
func (s strip) all(v vector) []vector { return s.each(func(int) vector { return v }) }

func (s strip) storeAll(vs []vector, m Mem) {
	for i, v := range vs {
		s.store(v, m, i)
	}
}
