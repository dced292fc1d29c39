package sheet

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// These test eight bytes at once, and set the high bit of each that passes.
const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

func bytesBelow(word uint64, limit byte) uint64 {
	return ^(word&^highBits + lowBits*uint64(0x80-limit) | word) & highBits
}

func bytesEqual(word uint64, c byte) uint64 { return bytesBelow(word^lowBits*uint64(c), 1) }

// fieldEnd returns the end of the field at p, if no quotes enclose it.
func (d Dialect) fieldEnd(text []byte, p int) int {
	for ; p+8 <= len(text); p += 8 {
		word := binary.LittleEndian.Uint64(text[p:])
		if stops := bytesEqual(word, d.Separator) | bytesBelow(word, '\r'+1); stops != 0 {
			p += bits.TrailingZeros64(stops) / 8
			break
		}
	}
	for !endsLine(text, p) && !d.separates(text[p]) {
		p++
	}
	return p
}

// skip returns where the n-th field after the one at p begins, or else where the line ends.
func (d Dialect) skip(text []byte, p, n int) (next int, more bool) {
	for more = true; n > 0 && more; n-- {
		// Until a quote, a space or a line's end, each separator ends a field.
		for at := p; at+8 <= len(text) && !d.Runs; at += 8 {
			word := binary.LittleEndian.Uint64(text[at:])
			separators := bytesEqual(word, d.Separator)
			stops := bytesBelow(word, '"'+1) &^ separators
			separators &= stops&-stops - 1
			count := bits.OnesCount64(separators)
			if count >= n {
				for ; n > 1; n-- {
					separators &= separators - 1
				}
				return at + bits.TrailingZeros64(separators)/8 + 1, true
			}
			after := at + bits.Len64(separators)/8
			if n -= count; count > 0 {
				p = after
			}
			if stops != 0 {
				break
			}
		}
		_, _, end, _ := d.field(text, p) // the row was checked when it was found
		p, more = d.after(text, end)
	}
	return p, more
}

// leap is like skip, but first tries to pass so many bytes in one step. The row must have all n fields.
func (d Dialect) leap(text []byte, p, n, size int) (next int, more bool) {
	if size >= 32 && !d.Runs && d.Separator != ' ' {
		passed := text[p : p+size]
		if count := bytes.Count(passed, []byte{d.Separator}); count < n && bytes.IndexByte(passed, '"') < 0 {
			p, n = p+bytes.LastIndexByte(passed, d.Separator)+1, n-count
		}
	}
	return d.skip(text, p, n)
}

// Content returns field j of a row, without its quotes.
func (d Dialect) Content(row []byte, j int) []byte {
	p, _ := d.skip(row, d.skipRun(row, 0), j)
	from, to, _, _ := d.field(row, p)
	return unquote(row[from:to], from > p)
}
