package vec

// Every arm64 processor has NEON.
func assembly() []kernels { return []kernels{neon} }

var neon = kernels{
	name: "neon",
	axpy: axpyNEON, exp: expNEON, affine: affineNEON, times: timesNEON,
	over: overNEON, addTimes: addTimesNEON, log: logNEON, dot: dotNEON, dots: dotsNEON,
	quadratic: quadraticNEON, symmetricDots: symmetricDotsNEON, symmetricRankOne: symmetricRankOneNEON,
	lower: lowerNEON, widen: widenNEON, interleave: interleaveNEON, topTwo: topTwoNEON, softmax: softmaxNEON, deviations: deviationsNEON,
	addKernels: addKernelsNEON, addGaussians: addGaussiansNEON, product: productNEON, distances: distancesNEON,
	gather: gatherWide(gatherNEON, 4), narrow: narrowNEON, kernelSums: kernelSumsNEON, nearest: nearestNEON,
	sumRows: sumRowsNEON, tryCuts: tryCutsNEON, addLeaves: addLeavesNEON,
	markLanes: 8, marks: marksNEON, descend: descendNEON,
}
