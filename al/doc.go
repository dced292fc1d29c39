// Package al runs active learning on tables.
//
// [Compare] answers "what would it save?" on a table that is already labelled:
// it hides the labels, lets each [Method] ask for them, and sets the learning
// curves beside random labelling. [Trace] follows one such run query by query.
// A [Campaign] labels a table for real: it suggests rows, keeps each answer on
// disk, says when to stop and exports the result. All three run the same loop.
// [Adapt] fits one model for a table from another population.
//
// A [Predictor] is a model that needs no table: it can be saved, and opened with
// [LoadModel]. [Evaluate] measures any predictions against the truth.
//
// Labels are classes, or numbers if the table has a [data.Target]; see [Numbers].
//
// Zero values are the recommended settings, and one seed fixes every result on
// any number of cores. Rows are always the data rows of the table, counted from
// 0, and classes go by name.
package al
