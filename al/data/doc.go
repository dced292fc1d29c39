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
// A [Table] has decided what each column is: a number, a date, a category, free
// text, the label, or something to leave out, such as an ID. Its report says
// what it decided and why, and an [Option] overrides any of it. The label
// column is never guessed. Where a file can be read in two ways, Load stops with
// an [*Error] that names the place and the option that settles it.
//
// Rows count from 0, over the rows of data alone. Lines count from 1, as in an
// editor. Names of columns match whatever their case, spaces, dots, dashes and
// underscores, and names of classes and categories match as by [FindClass].
//
// # Formats
//
// Delimited text is split at commas, semicolons, tabs, bars, runs of tabs or of spaces, or
// what a sep= line names. Quotes follow RFC 4180, except that between tabs a quote that would
// swallow whole rows is part of its cell. Text is UTF-8 or has a byte-order mark, and may be gzipped.
//
// Empty rows are skipped. So are titles and # comments above the header, rows of units or
// questions below it, and a remark or a total at the end; the report quotes them. A row with
// too few or too many cells is an error. A header of two lines gives each column the upper name,
// or the lower where the upper spans several. A first line 0,1,2, as pandas writes it, is a header.
//
// JSON is JSON Lines or an array of records, nested up to 32 deep. An absent key, null, NaN or "" is
// missing, and a nested field is the column a.b. Lists of numbers of one length become the columns
// v_1, v_2, …, a list of one string is that string, and any other list is one cell of text.
// Among strings, "NA" and "071" are just those values. Comments are errors.
//
// ARFF is read as Weka reads it: only a bare ? is missing, nominal values are exact and must be
// declared, and a date has its declared pattern. Row weights are ignored.
//
// In LIBSVM the label is c1, and never a feature. Indices count from 1, or from 0 if the file has
// an index 0, and in a second file they mean what they meant in the first. A NumPy file has one or
// two dimensions of floats, integers or booleans.
//
// # Columns
//
// Numbers include 1,5 and 1.234,5 and 1 234, $12, (3.50), and 7%, which is 0.07. Dates are ISO
// dates, 31/12/2024, 12/31/24, 31.12.2024 or 31 Dec 2024, with or without a time, in UTC. Times
// such as 6:15, 7:40 pm, 1:02:03 and 2 days 01:30:00 are hours. [Encoder] says how each becomes features.
//
// A missing value is a blank, ?, NA, N/A, n/a, #N/A, <NA>, NaN, nan, NAN, NaT, NULL or \N.
// Among numbers, so are words such as none, missing and -.
//
// Words that are too varied for a category are free text if a cell has 6 of them on average; or
// 2.5, unless the header or their capitals suggest names; or 1.5 under a header such as title.
//
// In a file sorted by class, a counter or an ID gives the answer away. So these are left out:
//
//   - a row index: a first column without a name, or called index or "Unnamed: 0";
//   - whole numbers or words under a name such as id, user_id or PassengerId;
//   - from ten rows on, distinct whole numbers that fill a range (from 50 rows on, half a
//     range), unless they are the only feature;
//   - whole numbers that hardly repeat, under a name such as "invoice no";
//   - words that mostly differ or have over 1,000 values, unless they are free text.
//
// A constant column stays: it cannot affect a model, and a second table may differ there.
//
// # Spellings
//
// Spellings of a class or category are one value if one is evidently a slip: a word in another
// case, spacing or Unicode form or with a full stop, y and Y beside N, or 1, 1.0 and +1. The
// commonest is the name. They are distinct if the column shows that it holds codes, as AA, Aa
// and aa do, or 071 and 0071. Where either could be meant, as with a and A or 1.1 and 1.10,
// Load stops.
//
// # Exports
//
// A campaign's export, read with Label("querist_label"), has its table's features and classes.
// Cells lose the apostrophe that kept them from being formulas. A predicted row is unlabelled
// unless its class has been changed from the likeliest; Drop("querist_source") counts all as
// labelled. Classes are known from the querist_p_ columns, so 071 is found again after another
// program has saved it as 71. [Table.ExportHeader] says how the columns keep their roles.
//
// # Limits
//
// A table may have 50 million rows, 20,000 columns and a billion cells, before and after
// encoding, and 1,000 classes. A file may have 32 GiB, and a line 64 MiB. A small file must not
// exhaust the memory, so there are limits relative to its size, each with a floor:
//
//	what gzip or a workbook expands to   200 times, or 256 MiB
//	its cells, at 8 bytes each           200 times, or 512 MiB
//	its encoded matrix                   1,000 times, or 1 GiB
//
// On Linux, a table that the process could not allocate is refused too. A sparse file that would
// take over 32 MiB and 200 times its size is read without the columns that no row mentions.
//
// # The cache
//
// A table with 256 KiB of text or more is kept in parsed form, in querist/tables under the user's
// cache folder, which only its owner can read. QUERIST_CACHE names another folder, or is "off".
// Every read hashes the whole file, so an entry is never stale. There are at most 256 entries
// and 8 GiB, and each read removes those whose file is gone or has changed.
//
// An entry holds the numbers and dates of the features and the label, each word's place among
// its column's values, where the rows begin, and the file's path, size, time and hash. Names,
// text and the columns that are left out come from the file at each read. A file of 64 MiB or more
// is read in place; see [Table.Err].
//
// Gzip, other encodings, JSON, ARFF, LIBSVM and Excel must be converted to give their text, into a
// nameless temporary file. If the entry has every column, only the first lines are converted, as far
// as they show the names and each word. The entry then has a checksum of each row too, by which a row
// that is written anew from its numbers is known to be just as in the file. Where it is not, or many
// rows are wanted, the rest is converted. A workbook and a JSON array are always converted whole.
package data
