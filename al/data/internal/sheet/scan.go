package sheet

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/parallel"
)

// scan fills Values and the columns' counts, on all cores.
func (s *Sheet) scan(marks []byte, done func([]byte)) error {
	s.Stride = len(s.Columns)
	s.Values = huge.Floats(s.Rows * s.Stride)
	quick := slices.Clone(marks)
	for j, c := range s.Columns {
		if c.Watched {
			quick[j] = s.Dialect.Separator
		}
	}
	var mu sync.Mutex
	var scanners []*scanner
	var failure error
	failedRow := s.Rows // the first, whichever core meets it
	parallel.Workers(s.Rows, 1+1<<17/s.Stride, func() func(lo, hi int) {
		w := &scanner{Sheet: s, marks: marks, quick: quick, tallies: make([]tally, s.Stride)}
		mu.Lock()
		defer mu.Unlock()
		scanners = append(scanners, w)
		return func(lo, hi int) {
			mu.Lock()
			hi = max(lo, min(hi, failedRow))
			mu.Unlock()
			for i := lo; i < hi; i++ {
				if err := w.row(i); err != nil {
					mu.Lock()
					if i < failedRow {
						failure, failedRow = err, i
					}
					mu.Unlock()
					break
				}
			}
			done(s.Text[s.Starts[lo]:s.Starts[hi]])
		}
	})
	for j := range s.Columns {
		var tallies []*tally
		for _, w := range scanners {
			tallies = append(tallies, &w.tallies[j])
		}
		if s.Columns[j].sum(tallies); !s.Columns[j].Watched {
			s.Columns[j].Digest = unknownDigest
		}
	}
	return failure
}

// scanner reads rows on one core.
type scanner struct {
	*Sheet
	marks   []byte
	quick   []byte // the marks, or the separator where each cell must go through a tally
	tallies []tally
}

func (w *scanner) row(i int) error {
	d, text, out := w.Dialect, w.Text, w.Values[i*w.Stride:][:w.Stride]
	marks := w.quick[:len(out)]
	p, more := d.skipRun(text, int(w.Starts[i])), true
	for j, mark := range marks {
		if !more && j < len(out)-w.Spare { // past the row's end, each field is empty
			return w.widthError(i)
		}
		if v, n := cell.Scan(text[p:], mark); n > 0 && mark != d.Separator {
			if c := text[p+n]; c == d.Separator && !d.Runs {
				out[j], p = v, p+n+1
				continue
			} else if c == '\n' || c == '\r' || d.separates(c) {
				out[j] = v
				p, more = d.after(text, p+n)
				continue
			}
		}
		if p < len(text) && text[p] == '"' && mark == w.marks[j] {
			if v, n := cell.Scan(text[p+1:], mark); n > 0 && text[p+1+n] == '"' && text[p+2+n] == d.Separator {
				out[j] = v
				p, more = d.after(text, p+2+n)
				continue
			}
		}
		from, to, end, _ := d.field(text, p) // findRows checked the quotes
		c, valid := w.tallies[j].read(unquote(text[from:to], from > p), w.marks[j], i)
		if !valid {
			return w.Errorf(i, j, "%w", errEncoding)
		}
		out[j] = c.Float()
		p, more = d.after(text, end)
	}
	for more && !w.Numbered {
		from, to, end, _ := d.field(text, p)
		if len(cell.Trim(text[from:to])) > 0 {
			return w.widthError(i)
		}
		p, more = d.after(text, end)
	}
	return nil
}

// tally counts the cells of one column that one core has read.
type tally struct {
	counts, orders      [4]int
	digest              uint64
	markers, apostrophe bool
	levels              map[string]*Level
	spellings           map[uint64]*Level // by the hash of the untrimmed text: a short cut to levels
}

// read returns the cell for text, counts it, and reports whether it is UTF-8.
func (t *tally) read(text []byte, mark byte, row int) (c cell.Cell, valid bool) {
	if len(text) == 0 {
		t.counts[cell.Gap]++
		return cell.Blank, true
	}
	var hash uint64
	remembering := len(t.levels) <= MaxLevels
	if remembering && t.levels != nil {
		hash = xxh3.Hash(text)
		if level := t.spellings[hash]; level != nil {
			t.counts[cell.Word]++
			level.Count++
			return level.Cell, true
		}
	}
	trimmed := cell.Trim(text)
	if v, n := cell.Scan(trimmed[:cap(trimmed)], mark); n > 0 && n == len(trimmed) {
		t.digest += digest(trimmed[:cap(trimmed)], n)
		return cell.Of(v), true
	}
	c = cell.Read(trimmed, mark)
	t.counts[c.Kind()]++
	switch c.Kind() {
	case cell.Date:
		t.orders[c.Order()]++
		fallthrough
	case cell.Number:
		t.digest += digestOf(trimmed)
	case cell.Gap:
		t.markers = t.markers || len(trimmed) > 0
	case cell.Word:
		t.apostrophe = t.apostrophe || trimmed[0] == '\''
	}
	if c.Kind() == cell.Word && remembering {
		if t.levels == nil {
			t.levels, t.spellings, hash = map[string]*Level{}, map[uint64]*Level{}, xxh3.Hash(text)
		}
		level := t.levels[string(trimmed)]
		if level == nil {
			level = &Level{Cell: c, Text: string(trimmed), First: row}
			t.levels[level.Text] = level
		}
		if level.Count++; len(t.spellings) < 2*MaxLevels {
			t.spellings[hash] = level
		}
	}
	return c, c.Kind() != cell.Word || utf8.Valid(text)
}

// sum combines what the cores saw, in a way that does not depend on how they shared the rows.
func (c *Column) sum(tallies []*tally) {
	levels := map[string]Level{}
	for _, t := range tallies {
		for k := cell.Gap; k <= cell.Date; k++ {
			c.Counts[k] += t.counts[k]
		}
		c.Digest, c.Markers, c.Apostrophe = c.Digest+t.digest, c.Markers || t.markers, c.Apostrophe || t.apostrophe
		for k, n := range t.orders {
			c.Orders[k] += n
		}
		for key, l := range t.levels {
			level, known := levels[key]
			if !known || l.First < level.First {
				level.Cell, level.Text, level.First = l.Cell, l.Text, l.First
			}
			level.Count += l.Count
			levels[key] = level
		}
	}
	if c.Many = len(levels) > MaxLevels; !c.Many {
		c.Levels = slices.SortedFunc(maps.Values(levels), func(a, b Level) int { return cmp.Compare(a.First, b.First) })
	}
}
