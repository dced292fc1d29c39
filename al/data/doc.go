// Package data reads tables as people save them, and encodes them for learners.
//
// A [Source] is a table that has not been read yet. Declaring one costs nothing
// and cannot fail, which suits a notebook, where every cell runs every
// declaration again. Work and errors come with Load, which the rest of Querist
// calls for you:
//
//	var mail = data.File("mail.csv", data.Label("spam"))
//	var setosa = data.With(data.Iris(), data.OneVsRest("setosa"))
//
// [File] recognises delimited text, JSON, ARFF, LIBSVM and NumPy files by their
// content. Excel and Parquet need the packages xlsx and parquet below this one.
//
// A [Table] has decided what each column is: a number, a date, a category, the
// label, or something to leave out, such as an ID or free text. Its report says
// what it decided and why, and an [Option] overrides any of it. The label
// column is never guessed. Where a file can be read in two ways, Load stops with
// an [*Error] that names the place and the option that settles it.
//
// Rows count from 0, over the rows of data alone. Lines count from 1, as in an
// editor. Names of columns match whatever their case, spaces, dots, dashes and
// underscores, and names of classes and categories match as by [FindClass].
//
// A table may have 50 million rows, 20,000 columns and a billion cells, before
// and after encoding, and 1,000 classes.
package data
