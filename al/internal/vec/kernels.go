package vec

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../stubs_amd64.go -pkg vec
//go:generate go run -C gen . -arm64 -out ../kernels_arm64.s -stubs ../stubs_arm64.go -pkg vec

// kernels is one implementation of the inner loops. They trust their arguments.
// A matrix is passed as its elements and the steps between them, and is never
// empty. The portable functions say what each loop computes.
type kernels struct {
	name string

	axpy, exp             func(dst, x []float64, scale float64)
	affine                func(dst, x []float64, scale, shift float64)
	times, over, addTimes func(dst, x, y []float64)
	log                   func(dst, x []float64)
	dot                   func(x, y []float64) float64
	dots                  func(dst, x, a []float64, aStep int)

	quadratic        func(x, a []float64, aStep int) float64
	symmetricDots    func(dst, x, a []float64, aStep int)
	symmetricRankOne func(x, a []float64, aStep int, alpha float64)

	lower      func(least, z []float64, zStep, rows int)
	widen      func(least, most, z []float64, zStep, rows int)
	topTwo     func(first, second, z []float64, zStep, rows int)
	softmax    func(sums, largest, z []float64, zStep, rows int)
	deviations func(sums, squares, centre, z []float64, zStep, rows int)
	addKernels func(sums, shift, weights, z []float64, zStep, rows int, gamma float64)

	addGaussians func(sums, terms, points, offsets []float64, sumsStep, termsStep, pointsStep, m, n, k int)

	product   func(c, a, b []float64, cStep, aRowStep, aColStep, bStep, m, n, k int, add bool, alpha float64)
	distances func(c, a, b []float64, cStep, aRowStep, aColStep, bStep, m, n, k int, add bool)
	gather    gatherKernel

	interleave func(dst []float64, columns [][]float64, dstStep, rows int)

	sumRows   func(dst, weights, x []float64, rows []int, xStep int)
	tryCuts   func(scores, cuts, values, x []float64, rows []int, xStep int, runs *int, count int, size float64)
	addLeaves func(sums, quads []float64, leaves []int)

	// The portable path has no lanes, and follows trees without these loops. See [Router].
	markLanes int
	marks     func(dst []uint64, x []float64, shift, scale float64)
	descend   func(places, marks []uint64, splits *int, count int)

	nearest    func(keys []uint32, centres, points []float32, n, k, ranks int)
	narrow     func(dst []float32, x []float64, shift, scale float64)
	kernelSums func(sums, centres, points []float32, n, k int)
}

type gatherKernel = func(dst, x, shift, scale []float64, rows []int, dstStep, xStep int)

// gatherWide keeps from the assembly the shapes that are smaller than its step.
func gatherWide(assembly gatherKernel, columns int) gatherKernel {
	return func(dst, x, shift, scale []float64, rows []int, dstStep, xStep int) {
		gather := assembly
		if len(rows) < 4 || len(shift) < columns {
			gather = gatherGo
		}
		gather(dst, x, shift, scale, rows, dstStep, xStep)
	}
}

// paths are the implementations that this processor can run, fastest first.
var paths = append(assembly(), portable)

var kernel = paths[0]

// Path returns the instructions in use: "avx512", "avx2", "neon" or "portable".
// GODEBUG=cpu.avx512f=off rules out the first, and cpu.avx2=off the first two.
func Path() string { return kernel.name }

// need guards the assembly, which checks no bounds of its own.
func need(ok bool) {
	if !ok {
		panic("vec: mismatched shapes")
	}
}
