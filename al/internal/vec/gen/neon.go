package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// native returns an Arm instruction that writes its last operand and reads the others.
func native(opcode string) func(...Op) {
	return func(ops ...Op) {
		last := len(ops) - 1
		Instruction(&ir.Instruction{Opcode: opcode, Operands: ops, Inputs: ops[:last], Outputs: ops[last:]})
	}
}

// updating returns one that reads its last operand too.
func updating(opcode string) func(...Op) {
	return func(ops ...Op) {
		Instruction(&ir.Instruction{Opcode: opcode, Operands: ops, Inputs: ops, Outputs: ops[len(ops)-1:]})
	}
}

// encodings holds the instructions that Go's assembler lacks, for two float64
// lanes and with every register 0.
var encodings = map[string]uint32{
	"fadd": 0x4e60d400, "fsub": 0x4ee0d400, "fmul": 0x6e60dc00, "fdiv": 0x6e60fc00,
	"fmax": 0x4e60f400, "fmin": 0x4ee0f400, "faddp": 0x6e60d400,
	"fcmeq": 0x4e60e400, "fcmge": 0x6e60e400, "fcmgt": 0x6ee0e400,
	"fcvtn": 0x0e616800, "fcvtn2": 0x4e616800,
	"cmgt": 0x4e603400, // for eight int16
}

// doubleBit is clear in the float32 form of an encoding.
const doubleBit = 1 << 22

// equivalent is an Arm instruction that takes the operands of an x86 one in the same order.
type equivalent struct{ opcode, lanes string }

var equivalents = map[string]equivalent{
	"VADDPD": {"fadd", "D2"}, "VSUBPD": {"fsub", "D2"}, "VMULPD": {"fmul", "D2"}, "VDIVPD": {"fdiv", "D2"},
	"VMAXPD": {"fmax", "D2"}, "VMINPD": {"fmin", "D2"},
	"VADDPS": {"fadd", "S4"}, "VSUBPS": {"fsub", "S4"}, "VMINPS": {"fmin", "S4"},
	"VFMADD231PD": {"VFMLA", "D2"}, "VFNMADD231PD": {"VFMLS", "D2"}, "VFMADD231PS": {"VFMLA", "S4"},
	"VPADDQ": {"VADD", "D2"}, "VPSLLQ": {"VSHL", "D2"}, "VPSRLQ": {"VUSHR", "D2"}, "VPSLLD": {"VSHL", "S4"},
	"VPCMPEQW": {"VCMEQ", "H8"}, "VPCMPGTW": {"cmgt", "H8"}, "VPMINUD": {"VUMIN", "S4"}, "VPMAXUD": {"VUMAX", "S4"},
	"VUNPCKLPD": {"VZIP1", "D2"}, "VUNPCKHPD": {"VZIP2", "D2"},
	"VMOVAPD": {"VMOV", "B16"}, "VXORPD": {"VEOR", "B16"}, "VANDPD": {"VAND", "B16"}, "VORPD": {"VORR", "B16"},
	"VBIT": {"VBIT", "B16"}, "VBIF": {"VBIF", "B16"}, "VBSL": {"VBSL", "B16"},
}

// translate rewrites a file of allocated kernels for arm64.
func translate(file *ir.File) error {
	for _, fn := range file.Functions() {
		var t translator
		for nodes := fn.Nodes; len(nodes) > 0; {
			nodes = nodes[t.next(nodes):]
		}
		if t.err != nil {
			return fmt.Errorf("%s: %w", fn.Name, t.err)
		}
		body := t.out
		if t.out = nil; len(t.constants) > 0 {
			pool := ir.NewStaticGlobal(fn.Name + "Constants")
			pool.Attributes = attr.RODATA | attr.NOPTR
			for _, c := range t.constants {
				for range constantBytes / 8 {
					pool.Append(c)
				}
			}
			file.AddSection(pool)
			t.emit("MOVD", "$"+pool.Base().Asm(), constantsRegister)
		}
		fn.Nodes, fn.ISA, fn.LocalSize = append(t.out, body...), nil, 0
	}
	return nil
}

// constantBytes is the room of a constant: two vectors, for one load to fill two registers.
const constantBytes = 32

// translator holds the state of one function's translation.
type translator struct {
	out       []ir.Node
	constants []U64
	addresses []address // those still held in registers, oldest first
	err       error
}

// text is an operand as it is printed.
type text string

func (t text) Asm() string { return string(t) }

func (t *translator) emit(opcode string, operands ...string) {
	instruction := &ir.Instruction{Opcode: opcode}
	for _, op := range operands {
		instruction.Operands = append(instruction.Operands, text(op))
	}
	t.out = append(t.out, instruction)
}

// next translates the first node, or the first two if they make one instruction,
// and returns how many.
func (t *translator) next(nodes []ir.Node) int {
	in, ok := nodes[0].(*ir.Instruction)
	if !ok {
		t.out, t.addresses = append(t.out, nodes[0]), nil
		return 1
	}
	if len(nodes) > 1 {
		if second, ok := nodes[1].(*ir.Instruction); ok && t.pair(in, second) {
			return 2
		}
	}
	if !t.vector(in.Opcode, in.Operands) && !t.scalar(in.Opcode, in.Operands) {
		t.err = fmt.Errorf("no translation of %s", in.Opcode)
	}
	return 1
}

// pair joins two loads or stores of adjacent vectors, and reports whether it could.
func (t *translator) pair(first, second *ir.Instruction) bool {
	if first.Opcode != second.Opcode || first.Opcode != "VMOVUPD" && first.Opcode != "constant" {
		return false
	}
	a, b := first.Operands, second.Operands
	both := func(i int) string { return fmt.Sprintf("(F%d, F%d)", number(a[i]), number(b[i])) }
	adjacent := func(i int) bool { m, ok := a[i].(Mem); return ok && m.Offset(16) == b[i] }
	switch {
	case adjacent(1):
		t.emit("FSTPQ", both(0), t.operand(a[1]))
	case adjacent(0), first.Opcode == "constant" && a[0] == b[0]:
		t.emit("FLDPQ", t.operand(a[0]), both(1))
	default:
		return false
	}
	return true
}

// vector translates an instruction on vector registers, and reports whether it is one.
func (t *translator) vector(opcode string, ops []Op) bool {
	form, known := equivalents[opcode]
	if _, ok := encodings[opcode]; ok {
		form = equivalent{opcode, "D2"}
	}
	switch {
	case encodings[form.opcode] != 0:
		t.word(form, ops)
	case known:
		var operands []string
		for _, op := range ops {
			if IsRegister(op) {
				op = text(fmt.Sprintf("V%d.%s", number(op), form.lanes))
			}
			operands = append(operands, op.Asm())
		}
		t.emit(form.opcode, operands...)
	case opcode == "VMOVUPD" || opcode == "constant":
		t.emit("FMOVQ", t.operand(ops[0]), t.operand(ops[1]))
	case opcode == "VMOVSD" || opcode == "FMOVD":
		t.emit("FMOVD", t.operand(ops[0]), t.operand(ops[1]))
	case opcode == "VADDSD":
		t.emit("FADDD", t.operand(ops[0]), t.operand(ops[1]), t.operand(ops[2]))
	case opcode == "VBROADCASTSD":
		t.broadcast(ops[0].(Mem), number(ops[1]), "D2")
	case opcode == "VBROADCASTSS":
		t.broadcast(ops[0].(Mem), number(ops[1]), "S4")
	default:
		return false
	}
	return true
}

// word encodes an instruction whose operands, from the last, are Rd, Rn and Rm.
func (t *translator) word(form equivalent, ops []Op) {
	code, names := encodings[form.opcode], make([]string, len(ops))
	if form.lanes == "S4" {
		code &^= doubleBit
	}
	for i, op := range slices.Backward(ops) {
		code |= uint32(number(op)) << []int{0, 5, 16}[len(ops)-1-i]
		names[i] = fmt.Sprintf("V%d.%s", number(op), form.lanes)
	}
	t.emit("WORD", fmt.Sprintf("$%#08x // V%s %s", code, strings.ToUpper(form.opcode), strings.Join(names, ", ")))
}

func (t *translator) broadcast(from Mem, to int, lanes string) {
	all := fmt.Sprintf("V%d.%s", to, lanes)
	if from.Base == reg.FramePointer {
		t.emit("FMOVD", from.Asm(), fmt.Sprint("F", to))
		t.emit("VDUP", fmt.Sprintf("V%d.D[0]", to), all)
		return
	}
	pointer := t.base(from) // this load takes no offset
	if from.Disp != 0 {
		t.emit("ADD", fmt.Sprint("$", from.Disp), pointer, spareRegister)
		pointer = spareRegister
	}
	t.emit("VLD1R", "("+pointer+")", "["+all+"]")
}

// operand returns the text of a vector instruction's register, memory or constant.
func (t *translator) operand(op Op) string {
	switch op := op.(type) {
	case Mem:
		return t.memory(op)
	case U64:
		if !slices.Contains(t.constants, op) {
			t.constants = append(t.constants, op)
		}
		return fmt.Sprintf("%d(%s)", constantBytes*slices.Index(t.constants, op), constantsRegister)
	}
	return fmt.Sprint("F", number(op))
}

func number(register Op) int { return int(reg.ToPhysical(register.(reg.Register)).PhysicalIndex()) }
