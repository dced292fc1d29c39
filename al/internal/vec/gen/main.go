// Gen writes package vec's assembly. Each kernel is described once, for vectors
// of any width, and emitted for AVX2, AVX-512 and NEON. The portable version of a
// kernel says what it computes.
//
// Kernels are written in avo's x86 instructions, and call a method of isa wherever
// the sets differ in more than spelling. Avo allocates the registers of all three;
// for NEON, a last pass then translates each instruction.
//
// It is a module of its own so that the library does not depend on avo. Run it
// with go generate in the parent folder.
package main

import (
	"flag"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	arm := flag.Bool("arm64", false, "write for arm64 in place of amd64")
	flag.Parse()
	arch, sets, finish := "amd64", []isa{avx2, avx512}, pass.Interface(pass.FunctionPass(checkRegisters))
	if *arm {
		arch, sets, finish = "arm64", []isa{neon}, pass.Func(translate)
	}
	ConstraintExpr(arch)
	for _, set := range sets {
		set.elementwise()
		set.exp()
		set.log()
		set.addKernels()
		set.addGaussians()
		set.topTwo()
		set.softmax()
		set.lower()
		set.widen()
		set.deviations()
		set.dot()
		set.dots()
		set.quadratic()
		set.symmetricDots()
		set.symmetricRankOne()
		set.product()
		set.distances()
		set.sumRows()
		set.tryCuts()
		set.marks()
		set.descend()
		set.narrow()
		set.single().nearest()
		set.single().kernelSums()
	}
	// Memory sets the pace of these, so AVX-512 machines run the AVX2 forms.
	sets[0].gather()
	sets[0].interleave()
	sets[0].addLeaves()
	pass.Compile = pass.Concat(pass.Compile, finish)
	Generate()
}

// checkRegisters stops avo's allocator from giving an AVX2 kernel one of the
// sixteen upper registers, which only AVX-512 has.
func checkRegisters(fn *ir.Function) error {
	for _, instruction := range fn.Instructions() {
		for _, r := range instruction.Registers() {
			if r.Kind() == reg.KindVector && r.Size() < 64 && reg.ToPhysical(r).PhysicalIndex() >= 16 {
				return fmt.Errorf("%s needs more than 16 vector registers", fn.Name)
			}
		}
	}
	return nil
}
