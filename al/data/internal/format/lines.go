package format

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// eachLine calls visit with each line of text and its number, and places the first error.
func eachLine(text io.Reader, visit func(line []byte, number int) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, sheet.MaxLine)
	lines.Split(splitLines)
	for number := 1; lines.Scan(); number++ {
		if err := visit(lines.Bytes(), number); err != nil {
			at := &sheet.Error{Row: -1, Err: err}
			errors.As(err, &at)
			at.Line = number
			return at
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a line is longer than the limit of 64 MiB; check that this is a table")
	}
	return lines.Err()
}

// splitLines is like bufio.ScanLines, but a lone CR ends a line too.
func splitLines(rest []byte, atEOF bool) (int, []byte, error) {
	size, line, err := bufio.ScanLines(rest[:min(len(rest), 1<<10)], false) // no further, or a text without LF takes quadratic time
	if size > 0 && bytes.IndexByte(line, '\r') < 0 {
		return size, line, err
	}
	end := bytes.IndexAny(rest, "\r\n")
	if end < 0 || end+1 == len(rest) || rest[end] == '\n' || rest[end+1] == '\n' {
		return bufio.ScanLines(rest, atEOF)
	}
	return end + 1, rest[:end], nil
}
