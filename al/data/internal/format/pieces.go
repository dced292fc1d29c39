package format

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// pieceSize is the bytes of text, and of values, in a piece of a stream.
const pieceSize = 4 << 20

// ErrNotDelimited is the error for a stream in a format that only [Read] takes.
var ErrNotDelimited = errors.New("only delimited text can be streamed, and not JSON, ARFF, LIBSVM, NumPy, Parquet, Excel or a zip archive; " +
	"save the table as CSV, or read it whole with data.File")

// Pieces reads delimited text of any length in bounded memory, as [sheet.Pieces]
// describes. It unpacks and decodes r as [Read] does a file, and uses no cache.
// The sequence can be used once, and ends at its first error.
func Pieces(r io.Reader, o Options) iter.Seq2[*sheet.Sheet, error] {
	return func(yield func(*sheet.Sheet, error) bool) {
		text, err := delimitedText(r, o)
		if err != nil {
			yield(nil, err)
			return
		}
		for s, err := range sheet.Pieces(text, o.Options, pieceSize) {
			if err == nil {
				Plan{}.describe(s)
			}
			if !yield(s, err) {
				return
			}
		}
	}
}

func delimitedText(r io.Reader, o Options) (io.Reader, error) {
	raw := bufio.NewReaderSize(&finite{from: r}, bufferSize)
	head, err := peek(raw)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc([]string{npyMagic, parquetMagic, zipMagic}, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }) {
		return nil, ErrNotDelimited
	}
	text, head, err := decode(raw, false, o.Encoding)
	if err != nil {
		return nil, err
	}
	if converter(head, o) != nil {
		return nil, ErrNotDelimited
	}
	return text, checkText(head)
}

// finite reads nothing past the end of a stream, where a terminal would wait for more.
type finite struct {
	from io.Reader
	err  error
}

func (f *finite) Read(p []byte) (n int, err error) {
	if f.err == nil {
		n, f.err = f.from.Read(p)
	}
	return n, f.err
}
