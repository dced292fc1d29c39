// Package metric measures predictions against the truth.
//
// [Outcomes] holds a model's class probabilities beside the true classes, and a
// [Metric] is a named function of them. A metric of your own is one struct
// literal, and serves wherever the built-in ones do. [Evaluate] gives the usual
// figures at once, with 95% intervals and charts, and finds thresholds.
//
// For a numeric target, [FromEstimates] makes the outcomes, and [RMSE], [MAE], [R2] and
// [Coverage] measure them.
//
// A row's predicted class is its likeliest. Where m classes tie for that, each is
// predicted for 1/m of the row, so no metric depends on the order of the classes.
// Logarithms are to base 2. A metric that is undefined, such as the recall of a
// class that does not occur in the truth, is NaN.
package metric
