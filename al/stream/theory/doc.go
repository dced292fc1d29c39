// Package theory measures what the label complexity of a stream learner depends on,
// after Beygelzimer, Hsu, Langford and Zhang, "Active Learning with an ERM Oracle".
//
// [Theta] gives the disagreement coefficient θ of a [stream.Class], and [Kappa] the
// noise constant κ. Both try every hypothesis on every row of a sample, so they are
// exact for that sample. [Bounds] turns them into the shapes of the paper's theorems.
//
// Logarithms are natural.
package theory
