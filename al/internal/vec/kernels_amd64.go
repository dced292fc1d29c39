package vec

import "golang.org/x/sys/cpu"

func assembly() []kernels {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return nil
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512BW:
		return []kernels{avx2}
	}
	return []kernels{avx512, avx2}
}

var avx2 = kernels{
	name: "avx2",
	axpy: axpyAVX2, exp: expAVX2, affine: affineAVX2, times: timesAVX2,
	over: overAVX2, addTimes: addTimesAVX2, log: logAVX2, dot: dotAVX2, dots: dotsAVX2,
	quadratic: quadraticAVX2, symmetricDots: symmetricDotsAVX2, symmetricRankOne: symmetricRankOneAVX2,
	lower: lowerAVX2, widen: widenAVX2, interleave: interleaveAVX2, topTwo: topTwoAVX2, softmax: softmaxAVX2, deviations: deviationsAVX2,
	addKernels: addKernelsAVX2, addGaussians: addGaussiansAVX2, product: productAVX2, distances: distancesAVX2,
	gather: gatherWide(gatherAVX2, 2), narrow: narrowAVX2, kernelSums: kernelSumsAVX2, nearest: nearestAVX2,
	sumRows: sumRowsAVX2, tryCuts: tryCutsAVX2, addLeaves: addLeavesAVX2,
	markLanes: 16, marks: marksAVX2, descend: descendAVX2,
}

var avx512 = kernels{
	name: "avx512",
	axpy: axpyAVX512, exp: expAVX512, affine: affineAVX512, times: timesAVX512,
	over: overAVX512, addTimes: addTimesAVX512, log: logAVX512, dot: dotAVX512, dots: dotsAVX512,
	quadratic: quadraticAVX512, symmetricDots: symmetricDotsAVX512, symmetricRankOne: symmetricRankOneAVX512,
	lower: lowerAVX512, widen: widenAVX512, interleave: interleaveAVX2, topTwo: topTwoAVX512, softmax: softmaxAVX512, deviations: deviationsAVX512,
	addKernels: addKernelsAVX512, addGaussians: addGaussiansAVX512, product: productAVX512, distances: distancesAVX512,
	gather: gatherWide(gatherAVX2, 2), narrow: narrowAVX512, kernelSums: kernelSumsAVX512, nearest: nearestAVX512,
	sumRows: sumRowsAVX512, tryCuts: tryCutsAVX512, addLeaves: addLeavesAVX2,
	markLanes: 32, marks: marksAVX512, descend: descendAVX512,
}
