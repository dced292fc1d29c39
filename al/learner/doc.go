// Package learner turns labelled rows into class probabilities or predicted numbers.
//
// A [Learner] is a plain struct of settings whose zero value is the recommended
// one. Fitting it to a [Sample], which is a [Pool] of inputs and the labels known
// so far, returns a [Model]; there is no unfitted state. Learners see the
// unlabelled rows too, and take scales, densities and geometry from them.
//
// [GP] is the default, and knows how unsure it is. [Forest] is a forest of trees.
// [Logistic], [Reweighted] and [RBA] are one linear model with three uses of a
// density ratio: none, as a weight and as a scale. A model gives logits, which
// [Proba] turns into probabilities, and does not hold its pool. [DensityModel] and
// [LatentModel] are abilities that a model may add, and that strategies look for.
// Package altest checks a learner of your own.
//
// For a numeric target, a [Regressor] returns a [NumberModel], which gives a mean and
// a 90% interval. [GP], [Forest], [RBA] and [Ridge] are regressors.
//
// Classes are numbered from 0, and their number is fixed by the sample whether
// or not each has been seen. Inputs arrive in their own units.
package learner
