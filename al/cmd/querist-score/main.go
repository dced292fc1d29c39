// Querist-score applies a saved model to a delimited file of any length, in
// bounded memory, and writes its rows with their predictions as CSV.
//
// Usage:
//
//	querist-score [flags] model [file] > scored.csv
//
// With no file, or with "-", it reads standard input. The text may be gzipped.
// The exit status is 0 only if every row was written.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, term.IsTerminal(int(os.Stderr.Fd())) && !term.IsTerminal(int(os.Stdout.Fd()))))
}

// run returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer, showProgress bool) int {
	flags := flag.NewFlagSet("querist-score", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprintln(stderr, "usage: querist-score [flags] model [file] > scored.csv\n\nWith no file it reads standard input. Each flag is the option of package data that a message may ask for.")
		flags.PrintDefaults()
	}
	options := readingFlags(flags)
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() < 1 || flags.NArg() > 2 {
		flags.Usage()
		return 2
	}
	var progress func(rows int)
	if showProgress {
		progress = func(rows int) { fmt.Fprintf(stderr, "\rScored %d rows.", rows) }
	}
	err := score(stdout, stdin, flags.Arg(0), flags.Arg(1), progress, *options)
	if showProgress {
		fmt.Fprintln(stderr)
	}
	if err != nil {
		fmt.Fprintln(stderr, "querist-score:", err)
		return 1
	}
	return 0
}

func score(w io.Writer, r io.Reader, modelPath, path string, progress func(int), options []data.Option) error {
	model, err := al.LoadModel(modelPath)
	if err != nil {
		return err
	}
	name := "standard input"
	if path != "" && path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		r, name = file, path
	}
	return model.PredictCSV(w, r, progress, append(options, data.Name(name))...)
}

// readingFlags defines the flags on how to read the file, and returns where parsing puts their options.
func readingFlags(flags *flag.FlagSet) *[]data.Option {
	options := new([]data.Option)
	define := func(name, usage string, parse func(value string) (data.Option, error)) {
		flags.Func(name, usage, func(value string) error {
			option, err := parse(value)
			*options = append(*options, option)
			return err
		})
	}
	define("separator", "the `character` between cells, or \\t (data.Separator)", parsing(character, data.Separator))
	define("decimal", "the decimal `mark`, . or , (data.Decimal)", parsing(character, data.Decimal))
	define("dayfirst", "`true` if 01/02/2024 is in February, false if in January (data.DayFirst)", parsing(strconv.ParseBool, data.DayFirst))
	define("header", "`true` if the first line names the columns, false if not (data.Header)", parsing(strconv.ParseBool, data.Header))
	define("skiplines", "the `number` of lines above the table (data.SkipLines)", parsing(strconv.Atoi, data.SkipLines))
	define("encoding", "the text's encoding, by a `name` such as windows-1252 (data.Encoding)", parsing(htmlindex.Get, data.Encoding))
	define("gaps", "a `value` that means missing; may be repeated (data.Gaps)", func(value string) (data.Option, error) { return data.Gaps(value), nil })
	return options
}

func parsing[T any](parse func(string) (T, error), option func(T) data.Option) func(string) (data.Option, error) {
	return func(text string) (data.Option, error) {
		value, err := parse(text)
		return option(value), err
	}
}

func character(text string) (rune, error) {
	if text == `\t` {
		return '\t', nil
	}
	c, size := utf8.DecodeRuneInString(text)
	if size == 0 || size < len(text) {
		return 0, errors.New("give one character")
	}
	return c, nil
}
