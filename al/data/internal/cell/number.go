package cell

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Evidence is what a number reveals about the decimal mark of its file.
type Evidence int

// The kinds of evidence, each with examples.
const (
	NoMark      Evidence = iota // 12
	Point                       // 1.5 and 1,234,567
	Comma                       // 1,5 and 1.234.567
	EitherPoint                 // 1.234
	EitherComma                 // 1,234
)

// ParseNumber reads a finite number as people write it: with either decimal
// mark, grouped thousands, a currency sign, a per cent sign (which divides by
// 100) or an accountant's brackets or closing minus. mark settles 1,234 and 1.234. A run of
// digits too long for a float64 to hold is an identifier, and not a number.
func ParseNumber(text []byte, mark byte) (v float64, evidence Evidence, ok bool) {
	if len(text) == 0 || isLetter(text[0]) || startsLikeISODate(text) {
		return 0, NoMark, false
	}
	var space [lookahead]byte
	if n := copy(space[:], text); isDigit(text[n-1]) && bytes.IndexByte(text, 'e') < 0 && bytes.IndexByte(text, 'E') < 0 {
		if v, length := Scan(space[:], '.'); length == len(text) { // most numbers are plain
			bare := bytes.TrimPrefix(text, []byte("-"))
			if point, evidence := findMark(bare, mark); point < len(bare) || evidence == NoMark {
				return v, evidence, true
			}
		}
	}
	s, ok := narrow(space[:0], text)
	if !ok {
		return 0, NoMark, false
	}
	s, negative, percent := undress(s)
	end := bytes.IndexByte(s, 'e')
	if end < 0 {
		end = len(s)
	}
	point, evidence := findMark(s[:end], mark)
	if !grouped(s[:point]) || len(s) == 0 || s[0] == '-' || s[0] == '+' {
		return 0, NoMark, false
	}
	plain := s[:0]
	for i, c := range s {
		if i == point && i < end {
			plain = append(plain, '.')
		} else if i >= point || isDigit(c) {
			plain = append(plain, c)
		}
	}
	if percent {
		plain = append(plain, "e-2"...)
	}
	v, err := strconv.ParseFloat(string(plain), 64)
	if err != nil || point == len(s) && v >= 1<<53 {
		return 0, NoMark, false
	}
	if negative {
		v = math.Copysign(v, -1)
	}
	return v, evidence, true
}

// narrow appends text to dst in the ASCII alphabet of numbers, if it has no other characters.
func narrow(dst, text []byte) ([]byte, bool) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if text = text[size:]; '！' <= r && r <= '～' {
			r -= '！' - '!'
		}
		switch {
		case '0' <= r && r <= '9', '+' <= r && r <= '.', '$' <= r && r <= '%', '\'' <= r && r <= ')':
		case r == 'e' || r == 'E':
			if r = 'e'; len(dst) == 0 {
				return nil, false
			}
		case r == ' ' || r == '\u00a0' || r == '\u202f' || r == '\u2009':
			r = ' '
		case r == '−':
			r = '-'
		case r == '’':
			r = '\''
		case r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r):
			r = '$'
		default:
			return nil, false
		}
		dst = append(dst, byte(r))
	}
	return dst, true
}

// undress removes the sign and the unit from around a number.
func undress(s []byte) (bare []byte, negative, percent bool) {
	if n := len(s); n > 2 && s[0] == '(' && s[n-1] == ')' {
		s, negative = s[1:n-1], true
	} else if n > 2 && s[n-1] == '-' && bytes.ContainsAny(s, ".,") { // 2- may be a grade, but 2.50- is an amount
		s, negative = s[:n-1], true
	}
	s, percent = bytes.CutSuffix(s, []byte("%"))
	if s = bytes.Trim(s, "$ "); len(s) > 0 && !negative && (s[0] == '-' || s[0] == '+') {
		s, negative = bytes.TrimLeft(s[1:], "$"), s[0] == '-'
	}
	return s, negative, percent
}

// findMark returns the position of the decimal mark in s, or len(s).
func findMark(s []byte, mark byte) (int, Evidence) {
	last := max(bytes.LastIndexByte(s, '.'), bytes.LastIndexByte(s, ','))
	if last < 0 {
		return len(s), NoMark
	}
	own, other, either := Point, Comma, EitherPoint
	if s[last] == ',' {
		own, other, either = Comma, Point, EitherComma
	}
	switch {
	case bytes.IndexByte(s, s[last]) < last:
		return len(s), other
	case len(s)-last != 4 || last > 3 || !grouped(s):
		return last, own
	case s[last] == mark:
		return last, either
	}
	return len(s), either
}

// grouped reports whether s is digits, perhaps with one kind of mark between thousands.
func grouped(s []byte) bool {
	first := 0
	for first < len(s) && isDigit(s[first]) {
		first++
	}
	if first == len(s) {
		return true
	}
	if first == 0 || first > 3 || s[0] == '0' || (len(s)-first)%4 != 0 || bytes.IndexByte([]byte(".,' "), s[first]) < 0 {
		return false
	}
	for i, c := range s[first:] {
		if i%4 == 0 && c != s[first] || i%4 != 0 && !isDigit(c) {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return c|0x20-'a' <= 'z'-'a' }

func isDigit(c byte) bool { return c-'0' <= 9 }
