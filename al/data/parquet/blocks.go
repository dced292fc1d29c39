package parquet

import (
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/vec"
)

// blockCells is the number of cells that go into the sheet together, and fit the nearest cache.
const blockCells = 2048

// plainNumbers returns the leading fields that are columns of numbers, and no lists.
func plainNumbers(fields []field) (leaves []*leaf) {
	for _, f := range fields {
		l, isLeaf := f.(*leaf)
		if !isLeaf || !l.paged || l.repeated {
			break
		}
		leaves = append(leaves, l)
	}
	return leaves
}

// startColumns is like [field.start] for some [plainNumbers]. Setting them together
// spares a pass over the rows for each.
func startColumns(b *sheet.Builder, column int, leaves []*leaf) (filler, func()) {
	columns, runs := make([]*numbers, len(leaves)), make([][]float64, len(leaves))
	for k, l := range leaves {
		columns[k] = l.numbers()
	}
	write := func(cells vec.Mat) (err error) {
		for k, c := range columns {
			if runs[k], err = c.next(cells.Rows()); err != nil {
				return err
			}
		}
		vec.Interleave(cells, runs)
		return nil
	}
	other := func(row, j int, v float64) { columns[j-column].set(b, row, j, v) }
	return inBlocks(b, column, len(columns), write, other), func() {
		for _, c := range columns {
			c.close()
		}
	}
}

// startLists is like [field.start] for lists of numbers that have the given length.
func startLists(b *sheet.Builder, column int, lists *numbers, length int) (filler, func()) {
	write := func(cells vec.Mat) error {
		for i := range cells.Rows() {
			items, err := lists.row()
			if err != nil {
				return err
			}
			for k := copy(cells.Row(i), items); k < length; k++ {
				cells.Row(i)[k] = null.Float()
			}
		}
		return nil
	}
	other := func(row, j int, v float64) { lists.set(b, row, j, v) }
	return inBlocks(b, column, length, write, other), lists.close
}

// inBlocks returns a filler that calls [sheet.Builder.Numbers] for a block of rows at a time.
func inBlocks(b *sheet.Builder, column, width int, write func(cells vec.Mat) error, other func(row, j int, v float64)) filler {
	const fewestRows = 16
	rows := max(fewestRows, blockCells/width)
	return func(first, end int) (err error) {
		for ; first < end && err == nil; first += rows {
			err = b.Numbers(first, min(end, first+rows), column, column+width, write, other)
		}
		return err
	}
}
