package sheet

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/internal/parallel"
)

// Head lets a [Memo] do with the first lines of a text that is costly to make. They have
// the names and the levels, and its [Source] has the columns that it lacks. A later row is
// written anew from its cells, and a checksum shows whether that is just how the text has it.
type Head struct {
	Lines, Size int
	// Sum is half a hash of the lines and of the way in which they were made. The other
	// half seeds the rows' checksums, so that no guess at a word can be tested on those.
	Sum uint64
}

// mostRewritten is the number of rows from which a reader probably wants them all.
const mostRewritten = 1000

// AddHead gives a memo of s a head, unless that would be over half of the rows or the pickers
// miss a cell that it lacks. The text of s was made from file in the given way, and parsed with o.
func (m *Memo) AddHead(s *Sheet, file io.Reader, pickers []Picker, o Options, way string) {
	_, coded, others := m.Split()
	if others != nil || slices.ContainsFunc(m.Columns, func(c *Summary) bool { return c.Counts[cell.Date] > 0 }) {
		if m.Lines = s.findLines(file, pickers, others); m.Lines == nil && others != nil {
			return
		}
	}
	rows := max(fewestRows, s.voters)
	for _, j := range coded {
		for _, l := range s.Columns[j].Levels {
			rows = max(rows, l.First+1)
		}
	}
	for ; s.footer == 0 && rows <= s.Rows/2; rows *= 2 {
		var text []byte
		s.withText(0, s.Starts[rows], func(lent []byte) { text = slices.Clone(lent) })
		if !sampleTable(text, o).short {
			sum, seed := hashHead(text, way)
			m.Head, m.RowSums = &Head{countLines(text), len(text), sum}, s.rowSums(others, seed)
			return
		}
	}
	m.Lines = nil
}

func hashHead(text []byte, way string) (sum, seed uint64) {
	hash := xxh3.Hash128Seed(text, xxh3.HashString(way))
	return hash.Hi, hash.Lo
}

// rowSum hashes a row without some columns, in rising order, of which the cache must have nothing.
func (d Dialect) rowSum(text []byte, without []int, seed uint64) uint32 {
	first := 0
	for _, j := range without {
		p, _ := d.skip(text, 0, j-first)
		_, _, end, _ := d.field(text, p) // the row was checked when it was found
		seed, text, first = xxh3.HashSeed(text[:p], seed), text[end:], j
	}
	return uint32(xxh3.HashSeed(text, seed))
}

func (s *Sheet) rowSums(without []int, seed uint64) []uint32 {
	sums := make([]uint32, s.Rows)
	parallel.Chunks(s.Rows, rowsAtOnce, func(lo, hi int) {
		s.eachRow(lo, hi, func(i int, text []byte) { sums[i] = s.Dialect.rowSum(text, without, seed) })
	})
	return sums
}

// Begins reports whether a text that was made in the given way begins with the head.
func (h *Head) Begins(text []byte, way string) bool {
	sum, _ := hashHead(text[:min(len(text), h.Size)], way)
	return sum == h.Sum
}

// Lend gives the whole text to a sheet that was reparsed from the memo's head. It turns
// to whole only for what the head, the cells and the source cannot give.
func (m *Memo) Lend(s *Sheet, way string, whole Lender) {
	_, _, others := m.Split()
	var lines *Sheet
	if len(m.Lines) > 0 {
		lines = s.linesIn(m)
		lines.Borrow(m.Source.Lend)
		s.joined = []*Sheet{lines}
	}
	for _, j := range others {
		s.Columns[j].picked = lines
	}
	parsed := *s
	parsed.Text = s.Text[:m.Head.Size]
	_, seed := hashHead(parsed.Text, way)
	writer := sync.OnceValue(func() *rowWriter { return parsed.newRowWriter(lines) })
	var rewritten atomic.Int64
	s.Borrow(func(from, to int, use func(text []byte)) error {
		if to <= len(parsed.Text) {
			use(parsed.Text[from:to])
			return nil
		}
		if row, found := slices.BinarySearch(parsed.Starts[:parsed.Rows], int64(from)); found && rewritten.Add(1) <= mostRewritten {
			if text := writer().row(row); len(text) == to-from && parsed.Dialect.rowSum(text, others, seed) == m.RowSums[row] && parsed.Err() == nil {
				use(text)
				return nil
			}
		}
		rewritten.Store(mostRewritten)
		return whole(from, to, use)
	})
}
