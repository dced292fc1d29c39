// Package density estimates densities and their ratios, and says how one table
// differs from another.
//
// Two samples keep their names throughout. The source is where the labels are,
// and the target is where predictions are wanted. Every ratio is
//
//	r(x) = source density / target density,
//
// and the method that returns it is called SourceOverTarget. It is small where
// labels are scarce. Robust bias-aware prediction scales its scores by r, and
// importance weighting uses the reciprocal, w = 1/r.
//
// [Coverage] is the ratio for active learning, where the source is the labelled
// part of a pool and grows by a row at a time. An [Estimator] takes any two
// samples: [KDE], [ULSIF], [KLIEP], [Classifier], or your own [Func]. [Shift]
// compares two tables and explains the result.
//
// Every fitted ratio but a [Func] can be written with encoding/gob, as a field of
// type [Ratio]. Only what SourceOverTarget needs is kept, and decoding checks it.
//
// That includes rows, as coordinates from which they can be recovered: up to 2,048 labelled
// ones for [Coverage], and of each sample 1,000 for [KDE], 50 for [ULSIF] and [KLIEP], and 20
// for a [Classifier] that selected kernel features. A constant ratio holds none, and no ratio
// holds labels or row numbers.
//
// Settings are plain structs whose zero value is the recommended choice. Inputs
// are never modified or kept, except the pool of a [Tracker]. Results do not
// change once they are returned, are safe for concurrent use, and are the same on
// any number of cores. Logarithms are natural.
package density
