package sheet

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/cell"
)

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
	if !remembering {
		if c, ok := cell.ReadToken(text); ok {
			t.counts[cell.Word]++
			return c, true
		}
	} else if t.levels != nil {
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
	switch t.count(c, 1); c.Kind() {
	case cell.Number, cell.Date:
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

// count counts the kind of so many equal cells.
func (t *tally) count(c cell.Cell, times int) {
	if t.counts[c.Kind()] += times; c.Kind() == cell.Date {
		t.orders[c.Order()] += times
	}
}

// repeat counts so many more cells of a text that has been read with a decimal point.
func (t *tally) repeat(text []byte, times int) {
	text = cell.Trim(text)
	c := cell.Read(text, '.')
	switch t.count(c, times); c.Kind() {
	case cell.Number, cell.Date:
		t.digest += uint64(times) * digestOf(text)
	case cell.Word:
		if level := t.levels[string(text)]; level != nil {
			level.Count += times
		}
	}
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
