package vec

import (
	"bufio"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// workload is one call of a kernel, on shapes that are usual for it.
type workload struct {
	name string
	run  func()
}

func workloads() []workload {
	const k, m = 16, 12
	a, block, c, square := dense(m, k), dense(k, Block), dense(m, Block), NewSymmetric(64)
	x, y, dst := dense(1, Block).data, ones[:], make([]float64, Block)
	singles, sums := make([]float32, k*Block), make([]float32, Block)
	keys, rng := make([]uint32, 7*keyColumns), rand.New(rand.NewPCG(1, 2))
	var trees [][]Split
	for range 16 { // the fewest that the default learner grows
		trees = append(trees, randomTree(rng, 20, k))
	}
	router, leaves := NewRouter(trees), slices.Repeat([]int{-1}, Block)
	return []workload{
		{"product", func() { Mul(c, a, block) }},
		{"distances", func() { SqDist(c, a, block) }},
		{"addKernels", func() { kernel.addKernels(dst, zeros[:], y, c.data, Block, m, 0.1) }},
		{"addGaussians", func() { kernel.addGaussians(c.data, block.data, block.data, x, Block, m, Block, 3, m, k) }},
		{"kernelSums", func() { kernel.kernelSums(sums, singles, singles, m, k) }},
		{"narrow", func() { kernel.narrow(sums, x, 1, 2) }},
		{"nearest", func() { kernel.nearest(keys, singles, singles, m, k, 7) }},
		{"sumRows", func() { SumRows(Wrap(dst, 1, 48), Wrap(x, 1, k), block.columns(0, 48), counting[:k]) }},
		{"tryCuts", func() {
			TryCuts(dst[:16], dst[16:32], block.columns(0, 16), counting[:k], x[:k], []Run{{Len: 5}, {Len: k - 5}})
		}},
		{"leaves", func() { router.Leaves(block, func(int, []int) {}) }},
		{"addLeaves", func() { kernel.addLeaves(c.data, x, leaves) }},
		{"exp", func() { Exp(dst, x, 1) }},
		{"log", func() { Log(x, dst) }},
		{"axpy", func() { Axpy(dst, 2, x) }},
		{"affine", func() { Affine(dst, x, 2, 1) }},
		{"times", func() { Times(dst, x, y) }},
		{"over", func() { kernel.over(dst, x, y) }},
		{"addTimes", func() { AddTimes(dst, x, y) }},
		{"dot", func() { Dot(x, y) }},
		{"dots", func() { MulVec(dst[:k], block, x) }},
		{"lower", func() { kernel.lower(dst, block.data, Block, k) }},
		{"widen", func() { Widen(c.Row(0), c.Row(1), block) }},
		{"interleave", func() { Interleave(Wrap(block.data, Block, k), slices.Repeat([][]float64{x}, k)) }},
		{"softmax", func() { kernel.softmax(dst, y, c.data, c.rowStep, c.rows) }},
		{"topTwo", func() { TopTwo(c.Row(0), c.Row(1), block) }},
		{"deviations", func() { kernel.deviations(c.Row(0), c.Row(1), y, block.data, Block, k) }},
		{"gather", func() { kernel.gather(c.data, block.data, x[:m], y, counting[:], Block, k) }},
		{"quadratic", func() { square.Quadratic(x[:64]) }},
		{"symmetricDots", func() { square.MulVec(dst[:64], x[:64]) }},
		{"symmetricRankOne", func() { square.RankOne(1, x[:64]) }},
	}
}

// boundary shows in the emulator's log before and after each workload.
//
//go:noinline
func boundary() {}

// BenchmarkArmInstructions counts the arm64 instructions of each workload, with NEON
// and without. It builds itself for arm64, and single-steps that under qemu-aarch64.
func BenchmarkArmInstructions(b *testing.B) {
	const traced = "VEC_TRACED"
	if os.Getenv(traced) != "" {
		runtime.LockOSThread()
		all := workloads()
		for _, kernel = range paths {
			for _, w := range all {
				boundary()
				w.run()
				boundary()
			}
		}
		return
	}
	if _, err := exec.LookPath("qemu-aarch64"); err != nil {
		b.Skip(err)
	}
	program, trace := filepath.Join(b.TempDir(), "vec.test"), filepath.Join(b.TempDir(), "trace")
	run := func(name string, args ...string) {
		cmd := exec.Command(name, args...)
		// Single steps have one name before QEMU 8.1, and another since.
		cmd.Env = append(os.Environ(), "GOARCH=arm64", traced+"=1", "GODEBUG=asyncpreemptoff=1", "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", cmd, err, out)
		}
	}
	run("go", "test", "-c", "-o", program)
	run("qemu-aarch64", "-d", "exec,nochain", "-D", trace, "-dfilter", loopAddresses(b, program),
		program, "-test.run=^$", "-test.bench=ArmInstructions", "-test.benchtime=1x")
	counts, all := countSteps(b, trace), workloads()
	if len(counts) != 2*len(all) {
		b.Fatalf("the trace shows %d workloads, want %d", len(counts), 2*len(all))
	}
	for i, w := range all {
		neon, portable := counts[i], counts[len(all)+i]
		fmt.Printf("%-17s NEON %6d  portable %6d  ratio %.2f\n", w.name, neon, portable, float64(neon)/float64(portable))
	}
	b.ReportMetric(0, "ns/op")
}

// loopAddresses returns where the program has the functions of packages vec and math.
// A log of the runtime's steps too would take gigabytes.
func loopAddresses(b *testing.B, program string) string {
	f, err := elf.Open(program)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	symbols, err := f.Symbols()
	if err != nil {
		b.Fatal(err)
	}
	var ranges []string
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Size > 0 && (strings.Contains(s.Name, "/vec.") || strings.HasPrefix(s.Name, "math.")) {
			ranges = append(ranges, fmt.Sprintf("%#x+%#x", s.Value, s.Size))
		}
	}
	return strings.Join(ranges, ",")
}

// countSteps returns the number of steps that one thread takes between each pair of
// boundaries. A step is a line of the form "Trace THREAD: ADDRESSES FUNCTION".
func countSteps(b *testing.B, trace string) (counts []int) {
	f, err := os.Open(trace)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	counting := "" // the thread, while between boundaries
	for lines := bufio.NewScanner(f); lines.Scan(); {
		thread, rest, _ := strings.Cut(lines.Text(), ":")
		switch edge := strings.HasSuffix(rest, "vec.boundary"); {
		case edge && counting == "":
			counting, counts = thread, append(counts, 0)
		case edge:
			counting = ""
		case thread == counting:
			counts[len(counts)-1]++
		}
	}
	return counts
}
