package identity

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// view is a table's rows over one list of columns.
type view struct {
	Table
	pin     uint64
	columns []*Column // nil for one that is absent, or constant and left out
	absent  []string
	keys    func() []uint64
	census  func() *Census
	near    func() *nearIndex
}

func newView(t Table, names []string) *view {
	v := &view{Table: t, pin: Pin(names)}
	for _, name := range names {
		v.columns = append(v.columns, t.Column(name))
	}
	v.keys = sync.OnceValue(func() []uint64 {
		keys, _ := t.Keys(names)
		return keys
	})
	if slices.Contains(v.columns, nil) {
		_, v.absent = t.Keys(names)
	}
	v.census = sync.OnceValue(func() *Census { return takeCensus(v.keys()) })
	v.near = sync.OnceValue(v.indexNear)
	return v
}

// read stores column j of the rows from first on.
func (v *view) read(dst []float64, j, first int) {
	if c := v.columns[j]; c != nil {
		c.Read(dst, first)
		return
	}
	for i := range dst {
		dst[i] = math.Float64frombits(Missing)
	}
}

// cells returns one row.
func (v *view) cells(row int) []float64 {
	cells := make([]float64, len(v.columns))
	for j := range cells {
		v.read(cells[j:j+1], j, row)
	}
	return cells
}

// blockRows returns how many rows stay in a core's cache together.
func (v *view) blockRows() int { return 16 + 1<<12/(1+len(v.columns)) }

// eachRow calls visit with the cells of rows lo to hi−1.
func (v *view) eachRow(lo, hi int, visit func(row int, cells []float64)) {
	size, width := v.blockRows(), len(v.columns)
	column, block := make([]float64, size), make([]float64, size*width)
	for ; lo < hi; lo += size {
		n := min(size, hi-lo)
		for j := range width {
			v.read(column[:n], j, lo)
			for i, x := range column[:n] {
				block[i*width+j] = x
			}
		}
		for i := range n {
			visit(lo+i, block[i*width:][:width])
		}
	}
}

// groups returns the rows that have each of the keys, in the order that numbers their copies.
func (v *view) groups(keys []uint64) map[uint64][]int {
	wanted, groups := make(sieve, 1<<14), map[uint64][]int{}
	for _, key := range keys {
		wanted.add(key)
		groups[key] = nil
	}
	for row, key := range v.keys() {
		if !wanted.mayHave(key) {
			continue
		}
		if rows, ok := groups[key]; ok {
			groups[key] = append(rows, row)
		}
	}
	for _, rows := range groups {
		// Sorting the file must not swap equal rows that its label column tells apart.
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(v.Rank(a), v.Rank(b)) })
	}
	return groups
}

// describe returns a row's fingerprint.
func (v *view) describe(row int) Fingerprint {
	keys, cells, rank := v.keys(), v.cells(row), v.Rank(row)
	f := Fingerprint{
		Columns: v.pin, Key: keys[row], Exact: exact(cells), Digits: digits(cells),
		Label: v.labelHash(row), Index: v.indexHash(row), ID: v.ID.hash(row), IDColumn: v.ID.tag(),
	}
	for level, g := range grids {
		f.Sketches[level] = g.sketch(cells)
	}
	for other := range v.near().alike(row) {
		if keys[other] == f.Key {
			f.Copies++
			if r := v.Rank(other); r < rank || r == rank && other < row {
				f.Copy++
			}
			if v.labelHash(other) == f.Label {
				f.Alike++
			}
		} else if column, near := v.differs(other, cells); near && f.Crowded[0]&crowdedBit(column) != crowdedBit(column) {
			theirs := v.cells(other)
			for level, g := range grids {
				if column, near := g.sketch(theirs).differs(f.Sketches[level], len(cells)); near {
					f.Crowded[level] |= crowdedBit(column)
				}
			}
		}
	}
	return f
}

// differs is like [sketch.differs] on the coarsest grid, but reads only as much of a row as it needs.
func (v *view) differs(row int, cells []float64) (column int, ok bool) {
	g := grids[coarsest]
	for j, c := range v.columns {
		if c == nil || g.bin(c.At(row)) == g.bin(cells[j]) {
			continue
		}
		if column > 0 {
			return 0, false
		}
		column = j + 1
	}
	return column, true
}

// These hashes only tell a row from its copies, so they are short.
func (t Table) labelHash(row int) uint64 { return shorten(t.Label.hash(row), 21) }
func (t Table) indexHash(row int) uint64 { return shorten(t.Index.hash(row), 35) }

func shorten(hash uint64, bits uint) uint64 { return max(hash>>(64-bits), min(hash, 1)) }
