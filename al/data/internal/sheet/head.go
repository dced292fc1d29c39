package sheet

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/internal/parallel"
)

// Head lets a [Memo] of every column do with the first lines of a text that is
// costly to make. They have the names and the levels. A later row is written anew
// from its cells, and a checksum shows whether that is just how the text has it.
type Head struct {
	Lines, Size int
	// Sum is half a hash of the lines and of the way in which they were made. The other
	// half seeds the rows' checksums, so that no guess at a word can be tested on those.
	Sum uint64
}

// mostRewritten is the number of rows from which a reader probably wants them all.
const mostRewritten = 1000

// AddHead gives the memo of all columns of s a head, unless that would be over half of
// the rows. The text of s was made in the given way, and parsed with o.
func (m *Memo) AddHead(s *Sheet, o Options, way string) {
	rows := max(fewestRows, s.voters)
	for _, c := range s.Columns {
		for _, l := range c.Levels {
			rows = max(rows, l.First+1)
		}
	}
	for ; s.footer == 0 && rows <= s.Rows/2; rows *= 2 {
		var text []byte
		s.withText(0, s.Starts[rows], func(lent []byte) { text = slices.Clone(lent) })
		if !sampleTable(text, o).short {
			sum, seed := hashHead(text, way)
			m.Head, m.RowSums = &Head{countLines(text), len(text), sum}, s.rowSums(seed)
			return
		}
	}
}

func hashHead(text []byte, way string) (sum, seed uint64) {
	hash := xxh3.Hash128Seed(text, xxh3.HashString(way))
	return hash.Hi, hash.Lo
}

func rowSum(text []byte, seed uint64) uint32 { return uint32(xxh3.HashSeed(text, seed)) }

func (s *Sheet) rowSums(seed uint64) []uint32 {
	sums := make([]uint32, s.Rows)
	parallel.Chunks(s.Rows, rowsAtOnce, func(lo, hi int) {
		s.eachRow(lo, hi, func(i int, text []byte) { sums[i] = rowSum(text, seed) })
	})
	return sums
}

// Begins reports whether a text that was made in the given way begins with the head.
func (h *Head) Begins(text []byte, way string) bool {
	sum, _ := hashHead(text[:min(len(text), h.Size)], way)
	return sum == h.Sum
}

// Lender returns the whole text of a sheet that was reparsed from the memo's head. It
// turns to whole only for what the head and the cells cannot give.
func (m *Memo) Lender(s *Sheet, way string, whole Lender) Lender {
	parsed := *s
	parsed.Text = s.Text[:m.Head.Size]
	_, seed := hashHead(parsed.Text, way)
	writer := sync.OnceValue(parsed.newRowWriter)
	var rewritten atomic.Int64
	return func(from, to int, use func(text []byte)) error {
		if to <= len(parsed.Text) {
			use(parsed.Text[from:to])
			return nil
		}
		if row, found := slices.BinarySearch(parsed.Starts[:parsed.Rows], int64(from)); found && rewritten.Add(1) <= mostRewritten {
			if text := writer().row(row); len(text) == to-from && rowSum(text, seed) == m.RowSums[row] {
				use(text)
				return nil
			}
		}
		rewritten.Store(mostRewritten)
		return whole(from, to, use)
	}
}
