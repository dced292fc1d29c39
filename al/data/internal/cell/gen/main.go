// Gen writes package cell's assembly, which needs AVX2 and BMI2. [cell.Scan] says
// what it computes.
//
// It is a module of its own so that the library does not depend on avo. Run it
// with go generate in the parent folder.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	longest     = 24 // bytes in a number, after its sign
	exactDigits = 15 // that a float64 always holds
)

// The registers are assigned by hand, as there are none to spare.
var (
	dst, left, block  = RDI, R8, RSI // where the next value goes, how many may follow, and 64 bytes of text
	stops, marks      = R9, R10      // a bit for each of the block's bytes that ends a field, or is a mark
	start, stop       = R11, R12     // of the field in the block
	negative          = R13
	digits, decimals  = RBX, RCX
	ramp              = R15 // 32 bytes from ramp+n select the last n
	separator, mark   = Y15, Y14
	lineFeed, ret     = Y13, Y12
	zero, pastNine    = Y11, Y10
	tens, hundreds    = Y9, Y8
	myriads, noDouble = Y7, X6
)

func main() {
	ConstraintExpr("amd64")
	selectors := GLOBL("ramp", RODATA|NOPTR)
	for k := range 8 {
		DATA(8*k, U64(-uint64(k/4)))
	}
	TEXT("scanRunAVX2", NOSPLIT, "func(dst []float64, text []byte, p int, separator, mark byte) (count, end int)")
	Pragma("noescape")
	LEAQ(selectors, ramp)
	Load(Param("dst").Base(), dst)
	Load(Param("dst").Len(), left)
	Load(Param("text").Base(), block)
	Load(Param("p"), start)
	constants()

	Label("refill")
	findFields()
	Label("field")
	measure()
	readDigits()
	CMPQ(digits, U8(exactDigits))
	JA(LabelRef("long"))
	VCVTSI2SDQ(RAX, noDouble, X0)
	LEAQ(NewDataAddr(Symbol{Name: "·floatTens"}, 0), RDX)
	VDIVSD(Mem{Base: RDX, Index: decimals, Scale: 8}, X0, X0)
	VMOVQ(X0, RAX)

	Label("store")
	SHLQ(U8(63), negative)
	ORQ(negative, RAX)
	MOVQ(RAX, Mem{Base: dst})
	ADDQ(U8(8), dst)
	LEAQ(Mem{Base: stop, Disp: 1}, start)
	DECQ(left)
	JZ(LabelRef("done"))
	Load(Param("separator"), AL)
	CMPB(Mem{Base: block, Index: stop, Scale: 1}, AL)
	JNE(LabelRef("done"))
	BLSRQ(stops, stops)
	JNZ(LabelRef("field"))
	JMP(LabelRef("refill"))

	Label("long")
	divide()
	JMP(LabelRef("store"))

	Label("done")
	Load(Param("dst").Len(), RAX)
	SUBQ(left, RAX)
	Store(RAX, Return("count"))
	Load(Param("text").Base(), RAX)
	SUBQ(RAX, block)
	LEAQ(Mem{Base: block, Index: start, Scale: 1, Disp: -1}, RAX)
	Store(RAX, Return("end"))
	VZEROUPPER()
	RET()
	Generate()
}

func constants() {
	for k, name := range []string{"separator", "mark"} {
		address, _ := Param(name).Resolve()
		VPBROADCASTB(address.Addr, []VecPhysical{separator, mark}[k])
	}
	const eachByte = 0x01010101
	for _, c := range []struct {
		VecPhysical
		bits U32
	}{
		{lineFeed, '\n' * eachByte}, {ret, '\r' * eachByte}, {zero, '0' * eachByte}, {pastNine, (0x80 - 10) * eachByte},
		{tens, 0x010A010A}, {hundreds, 1<<16 | 100}, {myriads, 1<<16 | 10000},
	} {
		VPBROADCASTD(ConstData("constant"+c.Asm(), c.bits), c.VecPhysical)
	}
	VPXOR(noDouble, noDouble, noDouble)
}

// findFields moves the block to the next field, and marks its bytes. No field then waits for the one before.
func findFields() {
	ADDQ(start, block)
	XORQ(start, start)
	Load(Param("text").Base(), RAX)
	Load(Param("text").Len(), RDX)
	LEAQ(Mem{Base: RAX, Index: RDX, Scale: 1, Disp: -64}, RAX)
	CMPQ(block, RAX)
	JAE(LabelRef("done"))
	for half, masks := range [][2]GPPhysical{{stops, marks}, {RAX, RDX}} {
		VMOVDQU(Mem{Base: block, Disp: 32 * half}, Y0)
		VPCMPEQB(Y0, separator, Y1)
		for _, end := range []VecPhysical{lineFeed, ret} {
			VPCMPEQB(Y0, end, Y2)
			VPOR(Y2, Y1, Y1)
		}
		VPCMPEQB(Y0, mark, Y0)
		VPMOVMSKB(Y1, masks[0].As32())
		VPMOVMSKB(Y0, masks[1].As32())
	}
	SHLQ(U8(32), RAX)
	SHLQ(U8(32), RDX)
	ORQ(RAX, stops)
	ORQ(RDX, marks)
}

// measure counts the field's digits and decimals, and leaves the place of its first digit in RAX.
func measure() {
	TZCNTQ(stops, stop)
	XORQ(negative, negative)
	CMPB(Mem{Base: block, Index: start, Scale: 1}, U8('-'))
	SETEQ(negative.As8())
	LEAQ(Mem{Base: start, Index: negative, Scale: 1}, RAX)
	MOVQ(stop, decimals)
	SUBQ(RAX, decimals)
	CMPQ(decimals, U8(longest))
	JA(LabelRef("done"))
	SHRXQ(RAX, marks, digits)
	TZCNTQ(digits, digits)
	CMPQ(digits, decimals)
	CMOVQHI(decimals, digits)
	LEAQ(Mem{Base: digits, Disp: -1}, RDX) // the whole part has 1 to 15 digits
	CMPQ(RDX, U8(exactDigits))
	JAE(LabelRef("done"))
	SUBQ(digits, decimals)
	SUBQ(U8(1), decimals) // the mark, if there is one
	ADCQ(U8(0), decimals)
	ADDQ(decimals, digits)
}

// readDigits closes the digits up over the mark, and puts the value of the last 16 in RAX. X0 has that of the rest.
func readDigits() {
	ADDQ(digits, RAX)
	VMOVDQU(Mem{Base: block, Index: RAX, Scale: 1, Disp: -32}, Y0)
	VMOVDQU(Mem{Base: ramp, Index: decimals, Scale: 1}, Y1)
	VPBLENDVB(Y1, Mem{Base: block, Index: RAX, Scale: 1, Disp: -31}, Y0, Y0)
	VPSUBB(zero, Y0, Y0)
	VPAND(Mem{Base: ramp, Index: digits, Scale: 1}, Y0, Y0)
	VPADDUSB(pastNine, Y0, Y1)
	VPMOVMSKB(Y1, EAX)
	TESTL(EAX, EAX)
	JNZ(LabelRef("done"))
	VPMADDUBSW(tens, Y0, Y0)
	VPMADDWD(hundreds, Y0, Y0)
	VPACKUSDW(Y0, Y0, Y0)
	VPMADDWD(myriads, Y0, Y0)
	VEXTRACTI128(U8(1), Y0, X1)
	VMOVQ(X1, RDX)
	MOVL(EDX, EAX)
	SHRQ(U8(32), RDX)
	IMUL3Q(U32(1e8), RAX, RAX)
	ADDQ(RDX, RAX)
}

// divide is package cell's function of that name, for a number of up to 19 significant digits. It leaves the bits in RAX.
func divide() {
	VPEXTRD(U8(1), X0, EDX)
	CMPQ(RDX, U32(1000))
	JAE(LabelRef("done"))
	IMULQ(ConstData("sixteenDigits", U64(1e16)), RDX)
	ADDQ(RDX, RAX)
	JZ(LabelRef("store"))
	divisor, exponent := digits, decimals
	LEAQ(NewDataAddr(Symbol{Name: "·fives"}, 0), RDX)
	MOVQ(Mem{Base: RDX, Index: decimals, Scale: 8}, divisor)
	LZCNTQ(divisor, RDX)
	SHLXQ(RDX, divisor, divisor)
	SUBQ(RDX, exponent)
	LZCNTQ(RAX, RDX)
	SHLXQ(RDX, RAX, RAX)
	LEAQ(Mem{Base: exponent, Index: RDX, Scale: 1, Disp: 62}, exponent)
	MOVQ(RAX, RDX)
	SHRQ(U8(2), RDX)
	SHLQ(U8(62), RAX)
	DIVQ(divisor)
	NEGQ(RDX)
	SBBQ(RDX, RDX)
	NEGQ(RDX)
	ORQ(RDX, RAX)
	VCVTSI2SDQ(RAX, noDouble, X0)
	VMOVQ(X0, RAX)
	SHLQ(U8(52), exponent)
	SUBQ(exponent, RAX)
}
