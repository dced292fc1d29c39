package main

import (
	"fmt"
	"math/bits"
	"slices"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Avo's integer registers become R0 to R15, and the translation has these besides.
// That leaves alone R18, which Apple reserves, and R27 to R30, which Go does.
const constantsRegister, spareRegister = "R25", "R26"

var (
	addressRegisters = []string{"R16", "R17", "R19", "R20"}
	localRegisters   = []string{"R21", "R22", "R23", "R24"} // in place of a stack frame
)

var (
	branches   = map[string]string{"JMP": "B", "JE": "BEQ", "JNZ": "BNE", "JGE": "BGE", "JLT": "BLT"}
	arithmetic = map[string]string{"ADDQ": "ADD", "SUBQ": "SUB", "IMULQ": "MUL", "SHLQ": "LSL"}
)

// scalar translates an integer instruction, and reports whether it is one. Only
// comparisons and DECQ set the flags.
func (t *translator) scalar(opcode string, ops []Op) bool {
	switch {
	case opcode == "RET":
		t.emit(opcode)
	case branches[opcode] != "":
		t.emit(branches[opcode], ops[0].Asm())
	case arithmetic[opcode] != "":
		t.emit(arithmetic[opcode], t.value(ops[0]), t.written(ops[1]))
	case opcode == "MOVQ":
		t.emit("MOVD", t.place(ops[0]), t.written(ops[1]))
	case opcode == "LEAQ":
		m := ops[0].(Mem)
		t.emit("ADD", t.scaledIndex(m), t.place(m.Base), t.written(ops[1]))
		return m.Disp == 0
	case opcode == "IMUL3Q":
		t.emit("MOVD", ops[0].Asm(), spareRegister)
		t.emit("MUL", spareRegister, t.place(ops[1]), t.written(ops[2]))
	case opcode == "DECQ":
		t.emit("SUBS", "$1", t.written(ops[0]))
	case opcode == "CMPQ":
		t.emit("CMP", t.value(ops[1]), t.place(ops[0]))
	case opcode == "CMPB":
		t.emit("MOVBU", t.place(ops[0]), spareRegister)
		t.emit("CMP", ops[1].Asm(), spareRegister)
	case opcode == "CMOVQGT":
		t.emit("CSEL", "GT", t.place(ops[0]), t.place(ops[1]), t.written(ops[1]))
	default:
		return false
	}
	return true
}

// place returns the text of an integer operand.
func (t *translator) place(op Op) string {
	switch op := op.(type) {
	case reg.Register:
		return fmt.Sprint("R", number(op))
	case Mem:
		return t.memory(op)
	}
	return op.Asm()
}

// value is like place, but first loads an operand that is in memory.
func (t *translator) value(op Op) string {
	if m, ok := op.(Mem); ok && m.Base != reg.StackPointer {
		t.emit("MOVD", t.memory(m), spareRegister)
		return spareRegister
	}
	return t.place(op)
}

// written is like place, and forgets the addresses that were made from the operand.
func (t *translator) written(op Op) string {
	name := t.place(op)
	t.addresses = slices.DeleteFunc(t.addresses, func(a address) bool { return a.base == name || a.index == name })
	return name
}

func (t *translator) memory(m Mem) string {
	switch m.Base {
	case reg.FramePointer:
		return m.Asm()
	case reg.StackPointer:
		return localRegisters[m.Disp/8]
	}
	return fmt.Sprintf("%d(%s)", m.Disp, t.base(m))
}

// address is base + index·scale, held in a register: Arm cannot add both an
// index and an offset in a load.
type address struct {
	base, index string
	scale       uint8
	register    string
}

// base returns a register that holds m's address, less its offset.
func (t *translator) base(m Mem) string {
	if m.Index == nil {
		return t.place(m.Base)
	}
	sum, free := address{base: t.place(m.Base), index: t.place(m.Index), scale: m.Scale}, slices.Clone(addressRegisters)
	for _, held := range t.addresses {
		if sum.register = held.register; sum == held {
			return held.register
		}
		free = slices.DeleteFunc(free, func(r string) bool { return r == held.register })
	}
	if len(free) == 0 {
		free, t.addresses = []string{t.addresses[0].register}, t.addresses[1:]
	}
	sum.register = free[0]
	t.addresses = append(t.addresses, sum)
	t.emit("ADD", t.scaledIndex(m), sum.base, sum.register)
	return sum.register
}

func (t *translator) scaledIndex(m Mem) string {
	return fmt.Sprint(t.place(m.Index), "<<", bits.TrailingZeros8(m.Scale))
}
