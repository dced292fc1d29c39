package parquet

import (
	"maps"
	"slices"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// vectorParts are the columns in which Spark stores a vector. A dense one has
// the type 1 and only values, and a sparse one the type 0.
var vectorParts = []string{"type", "size", "indices.list.element", "values.list.element"}

// isVector reports whether the paths begin with those of a Spark vector.
func isVector(paths [][]string) bool {
	prefix := strings.TrimSuffix(strings.Join(paths[0], "."), vectorParts[0])
	return strings.HasSuffix(prefix, ".") && len(paths) >= len(vectorParts) &&
		slices.EqualFunc(paths[:len(vectorParts)], vectorParts, func(path []string, part string) bool { return strings.Join(path, ".") == prefix+part })
}

// vector is a column of Spark's vectors of one size.
type vector struct {
	table   *table
	paths   [][]string
	name    string
	size    int
	indices []int // that become columns, in order
}

// vectorRow is one vector. Its size is 0 if it is null, and its indices are nil if it is dense.
type vectorRow struct {
	size            int
	indices, values []pq.Value
}

func (r vectorRow) index(k int) int {
	if r.indices == nil {
		return k
	}
	return int(r.indices[k].Int32())
}

// rows returns a function that reads the next vector, and one that ends the reading.
func (v *vector) rows() (next func() (vectorRow, error), stop func()) {
	var cursors [4]*cursor
	for k, path := range v.paths {
		cursors[k] = v.table.newCursor(path)
	}
	next = func() (r vectorRow, err error) {
		var parts [4][]pq.Value
		for k, c := range cursors {
			if parts[k], err = c.row(); err != nil {
				return r, err
			}
		}
		if r = (vectorRow{len(parts[3]), parts[2], parts[3]}); parts[1] != nil {
			r.size = int(parts[1][0].Int32())
		}
		return r, nil
	}
	return next, func() {
		for _, c := range cursors {
			c.close()
		}
	}
}

// newVector returns nil if the rows are not well-formed vectors of one size.
func (t *table) newVector(paths [][]string) (*vector, error) {
	v := &vector{table: t, paths: paths, name: strings.Join(paths[0][:len(paths[0])-1], ".")}
	next, stop := v.rows()
	defer stop()
	used, dense := map[int]bool{}, false
	for range t.rows {
		r, err := next()
		if err != nil || r.size > 0 && v.size > 0 && r.size != v.size {
			return nil, err
		}
		v.size = max(v.size, r.size)
		if r.indices == nil && len(r.values) == r.size {
			dense = dense || r.size > 0
			continue
		}
		if len(r.indices) != len(r.values) {
			return nil, nil
		}
		for k := range r.indices {
			if r.index(k) < 0 || r.index(k) >= r.size || k > 0 && r.index(k) <= r.index(k-1) {
				return nil, nil
			}
			used[r.index(k)] = true
		}
		if err := sheet.CheckSize(1, len(used)); err != nil {
			return nil, err
		}
	}
	if v.size == 0 {
		return nil, nil
	}
	if dense || v.size <= sheet.MaxColumns && !format.WorthReducing(t.rows, v.size, t.size) {
		for index := range v.size {
			used[index] = true
		}
	}
	v.indices = slices.Sorted(maps.Keys(used))
	return v, nil
}

func (v *vector) names() []string {
	names := make([]string, len(v.indices))
	for k, index := range v.indices {
		names[k] = format.ItemName(v.name, index)
	}
	return names
}

func (v *vector) start(columns []sheet.ColumnBuilder) (reader, func()) {
	next, stop := v.rows()
	var plain encoder
	return byRow(len(columns), func(row int, cells []float64) error {
		r, err := next()
		if err != nil || r.size == 0 {
			setMissing(columns, cells)
			return err
		}
		clear(cells)
		for k := range r.values {
			place := r.index(k)
			if len(v.indices) < v.size {
				place, _ = slices.BinarySearch(v.indices, place)
			}
			cells[place] = plain.cell(&columns[place], row, &r.values[k])
		}
		return nil
	}), stop
}

func (v *vector) finish(s *sheet.Sheet, column int) {
	s.Spread = true
	for k := range v.indices {
		s.Columns[column+k].Declared = sheet.Numeric
	}
	if omitted := v.size - len(v.indices); omitted > 0 {
		s.Series, s.Notes = append(s.Series, v.name+"_"), append(s.Notes, format.NoteOmitted(omitted)...)
	}
}
