// Package stream is active learning on a stream: points of two classes, false and
// true, arrive one at a time, and a learner decides on the spot whether to ask
// for each label.
//
// [NewERM] is the method of Beygelzimer, Hsu, Langford and Zhang, "Active Learning
// with an ERM Oracle". It works on a finite [Class] of hypotheses, which it reaches
// only through an [Oracle] for empirical risk minimisation. [Thresholds],
// [Intervals], [Stumps] and [Directions] have exact oracles that take logarithmic
// time, and [Listed] makes a class of any function. [AllLabels], [CAL], [DHM] and
// [IWAL] are baselines on the same oracles. For real tables, [Newton] applies the
// paper's rule to online logistic regression, without the paper's guarantees.
//
// Hand an [OnlineLearner] your own points with Observe, or a table's rows with [Feed].
// [Compare] repeats runs on a labelled table or a [Synthetic] source and says what
// was saved, and [Trace] records every step of one run. Package theory, below
// this one, has θ, κ and the bounds.
//
// Logarithms are natural. Methods are plain structs whose zero value is the
// recommended setting. Classes cost little to declare, and report their faults
// when they are first used.
package stream
