package format

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// eachLine calls visit with each line of text and its number, and places the first error.
func eachLine(text string, visit func(line string, number int) error) error {
	number := 0
	for run := range strings.Lines(text) {
		for line := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(run, "\n"), "\r"), "\r") { // a lone CR ends a line too
			if number++; len(line) > sheet.MaxLine {
				return sheet.LineErrorf(number, "%w", sheet.ErrLongLine)
			}
			if err := visit(line, number); err != nil {
				at := &sheet.Error{Row: -1, Err: err}
				errors.As(err, &at)
				at.Line = number
				return at
			}
		}
	}
	return nil
}

// firstLines ends a text after so many line feeds.
type firstLines struct {
	from io.Reader
	left int
}

func (f *firstLines) Read(p []byte) (int, error) {
	if f.left == 0 {
		return 0, io.EOF
	}
	n, err := f.from.Read(p)
	for at := 0; ; {
		end := bytes.IndexByte(p[at:n], '\n')
		if end < 0 {
			return n, err
		}
		if at, f.left = at+end+1, f.left-1; f.left == 0 {
			return at, io.EOF
		}
	}
}
