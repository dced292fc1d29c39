// Package vec holds the loops that learners, densities and strategies
// spend their time in.
//
// Pools are row-major, but vector instructions want the same feature of many
// rows side by side. So callers [Gather] about [Block] rows at a time into a
// block, a [Mat] with one column for each pool row, and stay in that layout: the
// product of weights and a block has one row for each class, and [Softmax] works
// down its columns.
//
// Each loop exists in portable Go, in AVX2 and AVX-512 for amd64, and in NEON for
// arm64; [Path] names the one in use. They may differ in the last bits. On any one path,
// the result for a column does not depend on where it stands or on its
// neighbours, so equal rows of a pool tie exactly.
//
// All give the results of float64, but for [Nearest] and [SingleKernels], which say what float32 costs them.
//
// Functions run on the calling goroutine unless they say otherwise, and panic if
// shapes do not match. A destination must not overlap an input unless they allow it.
package vec
