package labels

import (
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels/journal"
)

// rowIndex translates between a table's rows and the IDs that the journal knows
// them by. It holds only the rows that have been asked about, as a map of all
// would cost more than reading the table.
type rowIndex struct {
	table  *data.Table
	keys   []uint64
	row    map[journal.ID]int
	id     map[int]journal.ID
	sought map[uint64]bool // the keys whose rows are all in the maps
}

func newRowIndex(table *data.Table, keys []uint64) *rowIndex {
	return &rowIndex{table: table, keys: keys, row: map[journal.ID]int{}, id: map[int]journal.ID{}, sought: map[uint64]bool{}}
}

// ids returns the ID of each row.
func (x *rowIndex) ids(rows ...int) []journal.ID {
	ids := make([]journal.ID, len(rows))
	for i, row := range rows {
		ids[i].Key = x.keys[row]
	}
	x.seek(ids)
	for i, row := range rows {
		ids[i] = x.id[row]
	}
	return ids
}

// seek enters every row that shares a key with one of ids, in one pass.
func (x *rowIndex) seek(ids []journal.ID) {
	// Most rows fail this sieve on their low bits, which spares them the map.
	var sieve [1 << 14]bool
	copies := map[uint64][]int{}
	for _, id := range ids {
		if !x.sought[id.Key] {
			x.sought[id.Key], sieve[id.Key%uint64(len(sieve))], copies[id.Key] = true, true, nil
		}
	}
	if len(copies) == 0 {
		return
	}
	for row, key := range x.keys {
		if !sieve[key%uint64(len(sieve))] {
			continue
		}
		if rows, ok := copies[key]; ok {
			copies[key] = append(rows, row)
		}
	}
	for key, rows := range copies {
		// Sorting the file must not swap equal rows that its label column tells apart.
		slices.SortStableFunc(rows, func(a, b int) int { return x.classRank(a) - x.classRank(b) })
		for n, row := range rows {
			id := journal.ID{Key: key, Copy: n}
			x.row[id], x.id[row] = row, id
		}
	}
}

// classRank orders rows by the table's own labels, the unlabelled first.
func (x *rowIndex) classRank(row int) int {
	if class, ok := x.table.Class(row); ok {
		return class
	}
	return -1
}
