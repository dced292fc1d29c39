package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/jsonlite"
)

// jsonToken is a bracket, a brace, a string without its quotes, or any other value as it is written.
type jsonToken struct {
	first byte // in the file, which tells its kind
	text  string
}

// jsonTokens yields the tokens of one or more JSON values, as a json.Decoder does at a tenth of the speed.
type jsonTokens struct {
	text   string
	from   *jsonlite.Tokenizer
	offset int    // after the latest token
	open   []byte // the brackets and braces around it
	last   byte   // the latest token if it was one of [{,: and otherwise afterKey or afterValue

	lines, counted int // line ends in so many bytes
}

const afterKey, afterValue = 'k', 'v'

var errJSONCut = errors.New("the JSON ends within a record or a list; check that the file was saved in full")

// next returns the next token, or io.EOF after the last whole value.
func (t *jsonTokens) next() (jsonToken, error) {
	for {
		raw, more := t.from.Next()
		if !more && len(t.open) == 0 {
			return jsonToken{}, io.EOF
		} else if !more {
			return jsonToken{}, errJSONCut
		}
		for t.text[t.offset] != raw[0] {
			t.offset++
		}
		token := jsonToken{raw[0], raw}
		valid := t.follows(token.first)
		switch token.first {
		case ',', ':', '[', ']', '{', '}':
		case '"':
			if !utf8.ValidString(raw) {
				return token, errors.New("the text is not UTF-8; save it as UTF-8, or name its encoding with data.Encoding")
			}
			var err error
			token.text, err = unquoteJSON(raw)
			valid = valid && err == nil
		default:
			valid = valid && jsonlite.Valid(raw)
		}
		switch {
		case !valid && len(t.open) > 0 && t.offset+len(raw) == len(t.text) && len(raw) > 1:
			return token, errJSONCut
		case !valid:
			return token, fmt.Errorf("this is not valid JSON at %.20q; correct it, and write null for a missing value, not NaN or None", raw)
		}
		if t.offset += len(raw); token.first != ',' && token.first != ':' {
			return token, nil
		}
	}
}

func unquoteJSON(quoted string) (string, error) {
	if text, err := jsonlite.Unquote(quoted); err == nil {
		return text, nil
	}
	var text string // half of a surrogate pair, which cutting a text leaves, is no fault here
	err := json.Unmarshal([]byte(quoted), &text)
	return text, err
}

// follows takes in a token by its first byte, and reports whether JSON allows it there.
func (t *jsonTokens) follows(first byte) bool {
	var inside byte
	if len(t.open) > 0 {
		inside = t.open[len(t.open)-1]
	}
	last := t.last
	startsItem := last == inside || last == ','
	isValue := inside == 0 || last == ':' || inside == '[' && startsItem
	switch t.last = first; first {
	case ',':
		return last == afterValue && inside != 0
	case ':':
		return last == afterKey
	case '[', '{':
		t.open = append(t.open, first)
		return isValue
	case ']', '}':
		t.open, t.last = t.open[:max(0, len(t.open)-1)], afterValue
		return inside == first-2 && (last == afterValue || last == inside) // each is two codes after its opening one
	}
	if t.last = afterValue; !isValue {
		t.last = afterKey
	}
	return isValue || first == '"' && startsItem
}

// line returns the line that has been reached.
func (t *jsonTokens) line() int {
	t.lines, t.counted = t.lines+strings.Count(t.text[t.counted:t.offset], "\n"), t.offset
	return t.lines + 1
}
