package sheet

import (
	"cmp"
	"maps"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/parallel"
)

// scan returns the row-major matrix of some columns, in rising order, and gives
// them their summaries. It works on all cores.
func (s *Sheet) scan(columns []int, marks []byte, done func([]byte)) ([]float64, error) {
	fields, next := make([]scanField, len(columns)), 0
	for k, j := range columns {
		if fields[k], next = (scanField{column: int32(j), skip: int32(j - next), mark: marks[j], quick: marks[j]}), j+1; s.Columns[j].Watched {
			fields[k].quick = s.Dialect.Separator
		}
	}
	for k, f := range slices.Backward(fields) {
		if f.quick == s.Dialect.Separator || s.Dialect.Runs {
			continue
		}
		if fields[k].run = 1; k+1 < len(fields) && fields[k+1].skip == 0 && fields[k+1].mark == f.mark {
			fields[k].run += fields[k+1].run
		}
	}
	width := len(columns)
	values := huge.Floats(s.Rows * width)
	var mu sync.Mutex
	var scanners []*scanner
	var failure error
	failedRow := s.Rows // the first, whichever core meets it
	parallel.Workers(s.Rows, 1+1<<17/width, func() func(lo, hi int) {
		w := &scanner{
			Sheet: s, fields: slices.Clone(fields), tallies: make([]tally, width),
			extremes: noExtremes(width),
		}
		mu.Lock()
		defer mu.Unlock()
		scanners = append(scanners, w)
		return func(lo, hi int) {
			defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may be cut short
			mu.Lock()
			hi = max(lo, min(hi, failedRow))
			mu.Unlock()
			for i := lo; i < hi; i++ {
				if err := w.row(i, values[i*width:][:width]); err != nil {
					mu.Lock()
					if i < failedRow {
						failure, failedRow = err, i
					}
					mu.Unlock()
					break
				}
				w.widenExtremes(values[i*width:][:width])
			}
			done(s.Text[s.Starts[lo]:s.Starts[hi]])
		}
	})
	for k, j := range columns {
		var tallies []*tally
		c, all := &s.Columns[j], scanners[0].extremes[k]
		for _, w := range scanners {
			tallies, all = append(tallies, &w.tallies[k]), extremes{min(all.low, w.extremes[k].low), max(all.high, w.extremes[k].high)}
		}
		if c.sum(tallies); !c.Watched {
			c.Digest = unknownDigest
		}
		s.setExtremes(j, all)
	}
	return values, failure
}

// scanner reads rows on one core.
type scanner struct {
	*Sheet
	fields   []scanField
	tallies  []tally
	extremes []extremes
}

// scanField is how a scanner reads one column.
type scanField struct {
	column int32
	skip   int32 // columns before it that are not read
	span   int   // their bytes in the row before, or 0 if rows may be short
	run    int   // adjacent columns from it on that cell.ScanRun may read together
	mark   byte
	quick  byte // the mark, or the separator where each cell must go through a tally
}

func (w *scanner) widenExtremes(row []float64) {
	extremes := w.extremes[:len(row)]
	for k, v := range row {
		extremes[k].widen(v)
	}
}

// extremes are the least and the greatest of some numbers.
type extremes struct{ low, high float64 }

func noExtremes(columns int) []extremes {
	return slices.Repeat([]extremes{{math.Inf(1), math.Inf(-1)}}, columns)
}

func (e *extremes) widen(v float64) {
	if v < e.low {
		e.low = v
	}
	if v > e.high {
		e.high = v
	}
}

func (s *Sheet) setExtremes(j int, e extremes) {
	if s.Columns[j].Extremes = nil; s.Count(j, cell.Number) == s.Rows {
		s.Columns[j].Extremes = []float64{e.low, e.high}
	}
}

func (w *scanner) row(i int, out []float64) error {
	d, text, fields := w.Dialect, w.Text, w.fields[:len(out)]
	p, more := d.skipRun(text, int(w.Starts[i])), true
	for j, failures := 0, 0; j < len(fields); j++ {
		f, mark := &fields[j], fields[j].quick
		if from := p; f.skip > 0 {
			if p, more = d.leap(text, p, int(f.skip), min(f.span-8, int(w.Starts[i+1])-p)); w.Spare == 0 {
				f.span = p - from
			}
		}
		if !more && int(f.column) < len(w.Columns)-w.Spare { // past the row's end, each field is empty
			return w.widthError(i)
		}
		if f.run > 1 && failures <= 1+j/8 { // a row of quoted numbers or exponents soon stops trying
			n, end := cell.ScanRun(out[j:j+f.run], text, p, d.Separator, mark)
			if n > 0 {
				j += n - 1
				p, more = d.after(text, end)
				continue
			}
			failures++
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
		if p < len(text) && text[p] == '"' && mark == f.mark {
			if v, n := cell.Scan(text[p+1:], mark); n > 0 && text[p+1+n] == '"' && text[p+2+n] == d.Separator {
				out[j] = v
				p, more = d.after(text, p+2+n)
				continue
			}
		}
		from, to, end, _ := d.field(text, p) // findRows checked the quotes
		c, valid := w.tallies[j].read(unquote(text[from:to], from > p), f.mark, i)
		if !valid {
			return w.Errorf(i, int(f.column), "%w", errEncoding)
		}
		out[j] = c.Float()
		p, more = d.after(text, end)
	}
	for more && !w.Numbered && len(fields) == len(w.Columns) {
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
		t.counts[cell.Missing]++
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
	case cell.Missing:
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
		for k := cell.Missing; k <= cell.Date; k++ {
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
