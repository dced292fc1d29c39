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
	columns := make([]*numbers, len(leaves))
	for k, l := range leaves {
		columns[k] = l.numbers()
	}
	var block vec.Mat
	other := func(row, j int, v float64) { columns[j-column].set(b, row, j, v) }
	fill := inBlocks(len(columns), func(first, end int) error {
		block.Resize(len(columns), end-first)
		for k, c := range columns {
			if err := c.read(block.Row(k)); err != nil {
				return err
			}
		}
		b.Numbers(first, column, block.T(), other)
		return nil
	})
	return fill, func() {
		for _, c := range columns {
			c.close()
		}
	}
}

// startLists is like [field.start] for lists of numbers that have the given length.
func startLists(b *sheet.Builder, column int, lists *numbers, length int) (filler, func()) {
	var block vec.Mat
	other := func(row, j int, v float64) { lists.set(b, row, j, v) }
	return inBlocks(length, func(first, end int) error {
		block.Resize(end-first, length)
		for i := range block.Rows() {
			items, err := lists.row()
			if err != nil {
				return err
			}
			for k := copy(block.Row(i), items); k < length; k++ {
				block.Row(i)[k] = null.Float()
			}
		}
		b.Numbers(first, column, block, other)
		return nil
	}), lists.close
}

// inBlocks returns a filler that hands fill a block of rows at a time.
func inBlocks(width int, fill filler) filler {
	const fewestRows = 16
	rows := max(fewestRows, blockCells/width)
	return func(first, end int) (err error) {
		for ; first < end && err == nil; first += rows {
			err = fill(first, min(end, first+rows))
		}
		return err
	}
}
