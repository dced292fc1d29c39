package main

import (
	"fmt"
	"iter"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set at one precision. All that kernels must do
// differently on the three sets is in this file.
type isa struct {
	name        string
	lanes, size int // of a vector, and the bytes of each
}

var (
	avx2   = isa{"AVX2", 4, 8}
	avx512 = isa{"AVX512", 8, 8}
	neon   = isa{"NEON", 2, 8}
)

func (s isa) is(set isa) bool { return s.name == set.name }

// single returns the set for float32.
func (s isa) single() isa { return isa{s.name, 2 * s.lanes, 4} }

// either returns the form of an instruction for the set's precision.
func (s isa) either(double, single func(...Op)) func(...Op) {
	if s.size == 4 {
		return single
	}
	return double
}

type vector = reg.VecVirtual

// exponent is the position of the exponent in a float64.
const exponent = U8(52)

// Predicates of VCMPPD.
const (
	equal      = 0x00
	unordered  = 0x03
	less       = 0x11
	notAtLeast = 0x19
)

// vector returns a new register. To avo, NEON's 32 registers are those of AVX-512.
func (s isa) vector() vector {
	if s.is(avx2) {
		return YMM()
	}
	return ZMM()
}

// widths adapts the numbers of vectors in a loop's strips, which suit AVX2's 16
// registers. NEON has room for twice the widest, and no masks, so it goes down to one.
func (s isa) widths(vectors ...int) []int {
	if s.is(neon) {
		return slices.Compact(slices.Concat([]int{2 * vectors[0]}, vectors, []int{1}))
	}
	return vectors
}

// kernel emits a function around body.
func (s isa) kernel(name, signature string, body func()) {
	TEXT(name+s.name, NOSPLIT, "func"+signature)
	Pragma("noescape")
	labels = 0
	body()
	if !s.is(neon) {
		VZEROUPPER()
	}
	RET()
}

// apply emits an instruction into a new vector. As everywhere in Go's
// assembly, the operands are reversed: apply(VSUBPD, y, x) is x − y. A minimum or
// maximum hands on a NaN in its first operand; one in its second may be lost.
func (s isa) apply(instruction func(...Op), operands ...Op) vector {
	result := s.vector()
	instruction(append(operands, result)...)
	return result
}

func (s isa) zero() vector {
	v := s.vector()
	VXORPD(v, v, v)
	return v
}

func (s isa) multiplyAdd(sum, a, b vector) { s.either(VFMADD231PD, VFMADD231PS)(a, b, sum) }

// param broadcasts a float64 argument.
func (s isa) param(name string) vector { return s.apply(VBROADCASTSD, argument(Param(name))) }

// constant broadcasts a number.
func (s isa) constant(value float64) vector {
	if s.size == 4 {
		return s.bits(uint64(math.Float32bits(float32(value))) * (1<<32 + 1))
	}
	return s.bits(math.Float64bits(value))
}

func (s isa) bits(value uint64) vector {
	if s.is(neon) {
		return s.apply(native("constant"), U64(value))
	}
	return s.apply(VBROADCASTSD, table(fmt.Sprintf("x%016x", value), value))
}

var tables = map[string]Mem{}

func table(name string, values ...uint64) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, v := range values {
			DATA(8*i, U64(v))
		}
	}
	return tables[name]
}

// fresh yields n new vectors, in twos for NEON, which loads two with one instruction.
func (s isa) fresh(n int, load func(i int) vector) iter.Seq2[int, vector] {
	return func(yield func(int, vector) bool) {
		var next vector
		for i := range n {
			v := next
			if next = nil; v == nil {
				if v = load(i); s.is(neon) && i+1 < n {
					next = load(i + 1)
				}
			}
			if !yield(i, v) {
				return
			}
		}
	}
}

// horner sets each ps[i] to ps[i]·xs[i] + addend. NEON can only overwrite the
// addend, so it makes one for each.
func (s isa) horner(ps, xs []vector, addend func() vector) {
	if s.is(neon) {
		for i, sum := range s.fresh(len(ps), func(int) vector { return addend() }) {
			s.multiplyAdd(sum, xs[i], ps[i])
			ps[i] = sum
		}
		return
	}
	c := addend()
	for i, p := range ps {
		s.either(VFMADD213PD, VFMADD213PS)(c, xs[i], p)
	}
}

// replace sets to value the lanes of dst where the predicate holds of x and y.
func (s isa) replace(dst, value, x vector, predicate U8, y vector) {
	compare := func(where ...Op) { VCMPPD(append([]Op{predicate, y, x}, where...)...) }
	switch {
	case s.is(avx512):
		where := K()
		compare(where)
		VMOVAPD(value, where, dst)
	case s.is(avx2):
		VBLENDVPD(s.apply(compare), value, dst, dst)
	case predicate == notAtLeast:
		updating("VBIF")(s.apply(native("fcmge"), y, x), value, dst)
	default:
		opcode := map[U8]string{equal: "fcmeq", less: "fcmgt"}[predicate]
		updating("VBIT")(s.apply(native(opcode), x, y), value, dst)
	}
}

// whereAbove returns the 16-bit lanes of yes where x > y as signed integers, and else those of no.
func (s isa) whereAbove(x, y, yes, no vector) vector {
	switch {
	case s.is(avx512):
		where := K()
		VPCMPGTW(y, x, where)
		return s.apply(VPBLENDMW, yes, no, where)
	case s.is(avx2):
		where := s.apply(VPCMPGTW, y, x)
		VPBLENDVB(where, yes, no, where)
		return where
	}
	where := s.apply(native("VPCMPGTW"), y, x)
	updating("VBSL")(no, yes, where)
	return where
}

// replaceEqual sets to value the 16-bit lanes of dst that equal those of old.
func (s isa) replaceEqual(dst, old, value vector) {
	switch {
	case s.is(avx512):
		where := K()
		VPCMPEQW(old, dst, where)
		VMOVDQU16(value, where, dst)
	case s.is(avx2):
		VPBLENDVB(s.apply(VPCMPEQW, old, dst), value, dst, dst)
	default:
		updating("VBIT")(s.apply(native("VPCMPEQW"), old, dst), value, dst)
	}
}

// atLeast raises v to floor, also where v is NaN.
func (s isa) atLeast(v, floor vector) {
	if s.is(neon) {
		s.replace(v, floor, v, notAtLeast, floor)
		return
	}
	VMAXPD(floor, v, v)
}

// lessen lowers least to z, except where either is NaN.
func (s isa) lessen(least, z vector) {
	if s.is(neon) {
		s.replace(least, z, z, less, least)
		return
	}
	VMINPD(least, z, least)
}

// raise raises most to z, and makes it NaN where either is.
func (s isa) raise(most, z vector) {
	VMAXPD(most, z, most)
	if !s.is(neon) {
		s.replace(most, z, z, unordered, z)
	}
}

// firstLanes returns a mask of the first count lanes. On NEON that can only be
// one lane, and the count stands in for a mask.
func (s isa) firstLanes(count reg.Register) reg.Register {
	if s.is(neon) {
		return count
	}
	counts := s.vector()
	VMOVQ(count, counts.AsX())
	VPBROADCASTQ(counts.AsX(), counts)
	mask := reg.Register(counts)
	if s.is(avx512) {
		mask = K()
	}
	VPCMPGTQ(table("laneNumbers", 0, 1, 2, 3, 4, 5, 6, 7), counts, mask)
	return mask
}

// load reads vector i of the strip that starts at m. Masked lanes are 0.
func (s strip) load(m Mem, i int) vector {
	m, v := m.Offset(s.size*s.lanes*i), s.vector()
	switch {
	case s.mask == nil:
		VMOVUPD(m, v)
	case s.is(avx512):
		VMOVUPD_Z(m, s.mask, v)
	case s.is(avx2):
		VMASKMOVPD(m, s.mask, v)
	default:
		native("FMOVD")(m, v)
	}
	return v
}

// store writes vector i of the strip that starts at m.
func (s strip) store(v vector, m Mem, i int) {
	m = m.Offset(s.size * s.lanes * i)
	switch {
	case s.mask == nil:
		VMOVUPD(v, m)
	case s.is(avx512):
		VMOVUPD(v, s.mask, m)
	case s.is(avx2):
		VMASKMOVPD(v, s.mask, m)
	default:
		native("FMOVD")(v, m)
	}
}

// narrowed returns the lanes of two vectors, in order, as float32.
func (s isa) narrowed(low, high vector) vector {
	both, upper := s.vector(), s.vector()
	switch {
	case s.is(avx512):
		VCVTPD2PS(low, both.AsY())
		VCVTPD2PS(high, upper.AsY())
		VINSERTF64X4(U8(1), upper.AsY(), both, both)
	case s.is(avx2):
		VCVTPD2PSY(low, both.AsX())
		VCVTPD2PSY(high, upper.AsX())
		VINSERTF128(U8(1), upper.AsX(), both, both)
	default:
		native("fcvtn")(low, both)
		updating("fcvtn2")(high, both)
	}
	return both
}

// pairs reads n adjacent elements, two to a vector. On AVX2, each vector's upper half
// has those of a second place. There is no AVX-512 form.
func (s isa) pairs(first, second Mem, n int) (vs []vector) {
	for at := 0; at < 8*n; at += 16 {
		v := s.vector()
		if vs = append(vs, v); s.is(neon) {
			VMOVUPD(first.Offset(at), v)
		} else if first == second {
			VBROADCASTF128(first.Offset(at), v)
		} else {
			VMOVUPD(first.Offset(at), v.AsX())
			VINSERTF128(U8(1), second.Offset(at), v, v)
		}
	}
	return vs
}

// total adds up the lanes of all the vectors, which it overwrites.
func (s isa) total(vs []vector) reg.Register {
	sum, half := vs[0], YMM()
	for _, v := range vs[1:] {
		VADDPD(v, sum, sum)
	}
	if s.is(neon) {
		native("faddp")(sum, sum, sum)
		return sum.AsX()
	}
	if s.is(avx512) {
		VEXTRACTF64X4(U8(1), sum, half)
		VADDPD(half, sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), half.AsX())
	VADDPD(half.AsX(), sum.AsX(), sum.AsX())
	VUNPCKHPD(sum.AsX(), sum.AsX(), half.AsX())
	VADDSD(half.AsX(), sum.AsX(), sum.AsX())
	return sum.AsX()
}
