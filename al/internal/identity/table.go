// Package identity finds a row again after its table has changed.
//
// A [Fingerprint] describes a row by hashes alone. Its key finds the row if no cell
// has changed. Its sketches find the row if its numbers were rounded or one cell was
// corrected, provided that no other row could be mistaken for it.
//
// A changed row is clearly the same if it is the only new row that near, no other label could
// claim it, the changed cell is not an ID, and either its index is the same or a chance
// likeness is unlikely. That chance is the share of the table's pairs of rows whose other cells
// agree, times the columns, times the new rows that no label accounts for. It may be 1% while
// the labelled rows keep their places or no row seems to be gone, and 0.001% otherwise. So a
// deleted row that is replaced by one very like it passes for a correction.
//
// Rows that had no equal stay where they were, if all are there unchanged. Otherwise equal
// rows are told apart by an index that travels with them, or else by the table's
// own labels and their order.
package identity

import (
	"hash/crc32"
	"math"

	"github.com/querist-al/querist/al/internal/splitmix"
)

// Table is a table as this package sees it.
type Table struct {
	Rows int
	// Keys returns the rows' keys over some columns, and those of them that are absent.
	Keys func(columns []string) (keys []uint64, absent []string)
	// Current returns the [Pin] of the table's own columns, and the keys of some rows over them.
	Current func(rows []int) (pin uint64, keys []uint64)
	// Column returns any column by name, or nil.
	Column func(name string) *Column
	// Rank orders rows by the table's own labels, the unlabelled first.
	Rank func(row int) float64

	Index, ID, Label *Column // nil where there is none
}

// Column is one column's cells.
type Column struct {
	Name string // in the form that its spellings share
	// Read fills dst from the given row on. A number is itself, with no sign on 0, and any other
	// cell a NaN whose bits tell it from the rest.
	Read func(dst []float64, first int)
	// At is like Read for one row.
	At func(row int) float64
	// NamesRows reports whether the column is an ID, so that another value means another record.
	NamesRows func() bool
}

// Missing is the bits of a missing value.
const Missing = 0x7FF8<<48 | 1

// Source is embedded in a data.Table, under an alias, for [Of].
type Source func() Table

func (s Source) identify() Table { return s() }

// Of returns the view of a *data.Table.
func Of(table interface{ identify() Table }) Table { return table.identify() }

// hash returns a cell's hash, which is 0 only if there is no column.
func (c *Column) hash(row int) uint64 {
	if c == nil {
		return 0
	}
	return hashOf(c.At(row))
}

func hashOf(v float64) uint64 { return max(1, splitmix.Step(math.Float64bits(v))) }

// tag returns the hash of the column's name, which is 0 only if there is no column.
func (c *Column) tag() uint64 {
	if c == nil {
		return 0
	}
	return 1 + uint64(crc32.ChecksumIEEE([]byte(c.Name)))
}

// each calls visit with every cell of a table's column, in order, until it returns false.
func (t Table) each(c *Column, visit func(row int, v float64) bool) bool {
	var block [1024]float64
	for lo := 0; c != nil && lo < t.Rows; lo += len(block) {
		values := block[:min(len(block), t.Rows-lo)]
		c.Read(values, lo)
		for i, v := range values {
			if !visit(lo+i, v) {
				return false
			}
		}
	}
	return true
}

// indexCounts reports whether the index counts the rows from 0 or 1, as one does
// that a program has just written anew.
func (t Table) indexCounts() bool {
	first := t.Index.At(0)
	return (first == 0 || first == 1) && t.each(t.Index, func(row int, v float64) bool { return v == first+float64(row) })
}
