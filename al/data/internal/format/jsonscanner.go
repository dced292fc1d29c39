package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/jsonlite"
)

// jsonScanner reads the parts of a JSON text, many times as quickly as a json.Decoder.
type jsonScanner struct {
	text string
	at   int

	lines, counted int // line ends in so many bytes
}

// jsonKinds is a set of the kinds of value. Null is of none.
type jsonKinds uint8

const (
	jsonNumber jsonKinds = 1 << iota
	jsonString
	jsonBoolean
	jsonNested
)

var errJSONCut = errors.New("the JSON ends within a record or a list; check that the file was saved in full")

// peek moves past white space, and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// take moves past c if that comes next.
func (s *jsonScanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// items reads the rest of a list or an object. It leaves each item for a function to read.
func (s *jsonScanner) items(closing byte, item func() error) error {
	for first := true; !s.take(closing); first = false {
		if !first && !s.take(',') {
			return s.fault()
		}
		if err := item(); err != nil {
			return err
		}
	}
	return nil
}

// key reads a key and its colon.
func (s *jsonScanner) key() (string, error) {
	if s.peek() != '"' {
		return "", s.fault()
	}
	key, err := s.quoted()
	if err == nil && !s.take(':') {
		err = s.fault()
	}
	return key, err
}

// scalar reads a value that is no list or object. The text of a null is empty, and
// so is that of a NaN, which is how Python writes a missing number.
func (s *jsonScanner) scalar() (text string, kind jsonKinds, err error) {
	if s.peek() == '"' {
		text, err = s.quoted()
		return text, jsonString, err
	}
	rest := s.text[s.at:]
	if n := numberLength(rest); n > 0 && n < len(rest) && endsWord[rest[n]] {
		s.at += n
		return rest[:n], jsonNumber, nil
	}
	switch text = s.word(); text {
	case "null", "NaN":
		s.at += len(text)
		return "", 0, nil
	case "true", "false":
		s.at += len(text)
		return text, jsonBoolean, nil
	}
	return "", 0, s.fault()
}

// numberLength returns the length of the JSON number that text begins with, or 0.
func numberLength(text string) int {
	digits := func(n int) int {
		for n < len(text) && text[n]-'0' <= 9 {
			n++
		}
		return n
	}
	from := 0
	if strings.HasPrefix(text, "-") {
		from++
	}
	n := digits(from)
	if n == from || text[from] == '0' && n > from+1 {
		return 0
	}
	if n < len(text) && text[n] == '.' {
		from = n + 1
		n = digits(from)
	}
	if n > from && n+1 < len(text) && (text[n] == 'e' || text[n] == 'E') {
		if from = n + 1; text[from] == '-' || text[from] == '+' {
			from++
		}
		n = digits(from)
	}
	if n == from {
		return 0
	}
	return n
}

var endsWord = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true, '[': true, ']': true, '{': true, '}': true}

// word returns the rest of the text up to white space or punctuation, but at least a byte of it.
func (s *jsonScanner) word() string {
	end := min(s.at+1, len(s.text))
	for end < len(s.text) && !endsWord[s.text[s.at]] && !endsWord[s.text[end]] {
		end++
	}
	return s.text[s.at:end]
}

// quoted reads the string that comes next.
func (s *jsonScanner) quoted() (text string, err error) {
	rest, end, escaped := s.text[s.at:], 1, false
	var all byte
	for ; end < len(rest) && rest[end] != '"' && rest[end] >= ' '; end++ {
		if all |= rest[end]; rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	switch {
	case end >= len(rest):
		return "", errJSONCut
	case rest[end] != '"':
		return "", s.fault()
	case all >= utf8.RuneSelf && !utf8.ValidString(rest[:end]):
		return "", errors.New("the text is not UTF-8; save it as UTF-8, or name its encoding with data.Encoding")
	}
	if text = rest[1:end]; escaped {
		if text, err = unquoteJSON(rest[:end+1]); err != nil {
			return "", s.fault()
		}
	}
	s.at += end + 1
	return text, nil
}

func unquoteJSON(quoted string) (string, error) {
	if text, err := jsonlite.Unquote(quoted); err == nil {
		return text, nil
	}
	var text string // half of a surrogate pair, which cutting a text leaves, is no fault here
	err := json.Unmarshal([]byte(quoted), &text)
	return text, err
}

// fault returns the error for what comes next.
func (s *jsonScanner) fault() error {
	if word := s.word(); word == "" || s.at+len(word) == len(s.text) && !endsWord[word[0]] {
		return errJSONCut
	}
	return fmt.Errorf("this is not valid JSON at %.20q; correct it, and write null for a missing value", s.word())
}

// line returns the line that has been reached.
func (s *jsonScanner) line() int {
	s.lines, s.counted = s.lines+strings.Count(s.text[s.counted:s.at], "\n"), s.at
	return s.lines + 1
}
