package output

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/querist-al/querist/al/internal/parallel"
)

// appendCells appends cells as [Text] returns them, with commas between and quotes where they are needed.
func appendCells(dst []byte, cells []string) []byte {
	start := len(dst)
	for _, cell := range cells {
		dst = append(append(dst, cell...), ',')
	}
	if !isPlain(dst[start:], len(cells)+1) {
		dst = dst[:start]
		for _, cell := range cells {
			dst = append(appendField(dst, Text(cell)), ',')
		}
	}
	return dst[:max(start, len(dst)-1)]
}

// appendField quotes as encoding/csv does, which can write only whole lines.
func appendField(dst []byte, field string) []byte {
	if first, _ := utf8.DecodeRuneInString(field); !unicode.IsSpace(first) && field != `\.` && !strings.ContainsAny(field, ",\"\r\n") {
		return append(dst, field...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(field, `"`, `""`)...), '"')
}

// The states of isPlain. Each is its own position in a word of transitions.
const (
	atCell = 6 * iota
	afterSign
	inNumber
	inWord
	undecided
)

func nextState(state uint32, c byte) uint32 {
	switch {
	case state == undecided || c == '"' || c < ' ':
		return undecided
	case c == ',' && state != afterSign:
		return atCell
	case state == atCell && (c == '-' || c == '+'):
		return afterSign
	case state == atCell && strings.IndexByte(" '=@\\\xc2\xe1\xe2\xe3", c) < 0, state == inWord: // the last four begin Unicode's spaces
		return inWord
	case state != atCell && (c == '.' || '0' <= c && c <= '9'):
		return inNumber
	}
	return undecided
}

// transitions has a word for each pair of bytes, in which each state's position holds the state after them.
var transitions = sync.OnceValue(func() *[1 << 16]uint32 {
	var after [256]uint32
	for c := range after {
		for state := uint32(atCell); state <= undecided; state += afterSign {
			after[c] |= nextState(state, byte(c)) << state
		}
	}
	var words [1 << 16]uint32
	for pair := range words {
		for state := atCell; state <= undecided; state += afterSign {
			words[pair] |= after[pair>>8] >> (after[pair&255] >> state & 31) & 31 << state
		}
	}
	return &words
})

// isPlain reports whether a line has so many cells between commas, and surely none
// that needs quotes or an apostrophe. It takes one shift for each two bytes.
func isPlain(line []byte, cells int) bool {
	state, words := uint32(atCell), transitions()
	rest := line
	for ; len(rest) >= 8; rest = rest[8:] {
		pairs := binary.LittleEndian.Uint64(rest)
		state = words[uint16(pairs)] >> (state & 31)
		state = words[uint16(pairs>>16)] >> (state & 31)
		state = words[uint16(pairs>>32)] >> (state & 31)
		state = words[uint16(pairs>>48)] >> (state & 31)
	}
	for ; len(rest) >= 2; rest = rest[2:] {
		state = words[binary.LittleEndian.Uint16(rest)] >> (state & 31)
	}
	last := uint16(',') // the end of the line is like any number of commas
	if len(rest) > 0 {
		last = uint16(rest[0])
	}
	return words[last|','<<8]>>(state&31)&31 == atCell && bytes.Count(line, []byte{','}) == cells-1
}

// writeLines writes n lines of so many cells. It calls fill concurrently, to append lines lo to hi−1 to text.
func writeLines(w *bufio.Writer, cells, n int, fill func(text []byte, lo, hi int) ([]byte, error)) error {
	// A few chunks at a time bound the text that is held.
	texts := make([][]byte, 2*runtime.GOMAXPROCS(0))
	errs := make([]error, len(texts))
	const mostCells, mostLines = 1 << 16, 1 << 10 // a line of few cells may hold a document, with hundreds of features
	chunk := min(1+mostCells/cells, mostLines)
	for start := 0; start < n; start += chunk * len(texts) {
		size := min(n-start, chunk*len(texts))
		parallel.Chunks(size, chunk, func(lo, hi int) {
			texts[lo/chunk], errs[lo/chunk] = fill(texts[lo/chunk][:0], start+lo, start+hi)
		})
		for i := 0; i*chunk < size; i++ {
			if _, err := w.Write(texts[i]); errs[i] != nil || err != nil {
				return cmp.Or(errs[i], err)
			}
		}
		collectEarly()
	}
	return nil
}

// collectEarly keeps garbage below a third of a large heap. Left alone, the collector lets
// that of the predictions double it, though a table's numbers cost it nothing to scan.
func collectEarly() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, all, scanned := heap[0].Value.Uint64(), heap[1].Value.Uint64(), heap[2].Value.Uint64()
	if live > 64<<20 && all > live+live/2 && scanned < live/4 {
		runtime.GC()
	}
}
