package sheet

import (
	"runtime/debug"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/huge"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/vec"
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
	values := huge.Unset(s.Rows * width)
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
		read := w.row
		if s.pickers != nil {
			read = w.pickRow
		}
		return func(lo, hi int) {
			defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may be cut short
			mu.Lock()
			hi = max(lo, min(hi, failedRow))
			mu.Unlock()
			for i := lo; i < hi; i++ {
				if (i-lo)%rowsAhead == 0 && width < len(s.Columns) {
					w.fetch(i, min(i+rowsAhead, hi))
				}
				if err := read(i, values[i*width:][:width]); err != nil {
					mu.Lock()
					if i < failedRow {
						failure, failedRow = err, i
					}
					mu.Unlock()
					break
				}
			}
			if lo < hi {
				vec.Widen(w.low, w.high, vec.Wrap(values[lo*width:], hi-lo, width))
			}
			done(s.Text[s.Starts[lo]:s.Starts[hi]])
		}
	})
	all := noExtremes(width)
	for k, j := range columns {
		var tallies []*tally
		for _, w := range scanners {
			tallies = append(tallies, &w.tallies[k])
			all.low[k], all.high[k] = min(all.low[k], w.low[k]), max(all.high[k], w.high[k])
		}
		c := &s.Columns[j]
		if c.sum(tallies); !c.Watched {
			c.Digest = unknownDigest
		}
		s.setExtremes(j, all, k)
	}
	return values, failure
}

// scanner reads rows on one core.
type scanner struct {
	*Sheet
	fields  []scanField
	tallies []tally
	extremes
	fetched byte
}

// rowsAhead is how many rows are fetched together.
const rowsAhead = 64

// fetch touches the first bytes of some rows. A scan of few columns leaps through the text, and
// would otherwise wait for memory at each row in turn.
func (w *scanner) fetch(lo, hi int) {
	text, sum := w.Text, w.fetched
	for _, start := range w.Starts[lo:hi] {
		sum += text[start] + text[min(int(start)+63, len(text)-1)]
	}
	w.fetched = sum // which keeps the loop from being removed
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
		if mark != d.Separator {
			switch v, n := cell.Scan(text[p:], mark); {
			case n == 0:
			case text[p+n] == d.Separator && !d.Runs:
				out[j], p = v, p+n+1
				continue
			case text[p+n] == '\n' || text[p+n] == '\r' || d.separates(text[p+n]):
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
