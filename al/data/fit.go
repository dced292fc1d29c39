package data

import (
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/parallel"
)

// maxEncoded is the most values of one category that get a feature of their own.
const maxEncoded = 64

// fitEncoder returns the table's encoder, learnt from the rows that its recipe names.
func (t *Table) fitEncoder() *Encoder {
	if like := t.recipe.like; like != nil && t.recipe.learnFrom == nil {
		return t.encoderWith(like.Inputs)
	}
	rows := selection{t.recipe.learnFrom, t.sheet.Rows}
	inputs := make([]input, len(t.features))
	parallel.Chunks(len(inputs), 1, func(k, _ int) { inputs[k] = t.newInput(t.features[k], rows) })
	for k, mean := range t.means(rows) {
		if inputs[k].Kind != category {
			inputs[k].Fill = mean
		}
	}
	return t.encoderWith(inputs)
}

// newInput returns a column's encoding, less the mean of a number or a date.
func (t *Table) newInput(c *column, rows selection) input {
	in := input{Name: c.name, Kind: c.kind, Exact: c.exact, Lenient: c.lenient, Order: c.order}
	if c.kind != category {
		return in
	}
	levels := slices.Clone(c.levels)
	if rows.chosen != nil {
		for k := range levels {
			levels[k].count = 0
		}
		book, cells := newCodebook(codes(levels)), t.sheet.Cells(c.index)
		for _, i := range rows.chosen {
			if k := book.find(cells.At(int(i))).code; k != unknown {
				levels[k].count++
			}
		}
		levels = slices.DeleteFunc(levels, func(l level) bool { return l.count == 0 })
	}
	if in.Binary = len(levels) == 2 && levels[0].count+levels[1].count == rows.len(); in.Binary {
		in.Fill = float64(levels[1].count) / float64(rows.len())
	}
	if len(levels) > maxEncoded {
		slices.SortStableFunc(levels, func(a, b level) int { return b.count - a.count })
		levels = levels[:maxEncoded]
		slices.SortFunc(levels, inOrder)
	}
	for _, l := range levels {
		in.Categories = append(in.Categories, knownCategory{l.name, l.key})
	}
	return in
}

// means returns the mean of each feature column of numbers or dates over some
// rows, or 0 if it has no value there.
func (t *Table) means(rows selection) []float64 {
	type total struct{ sum, count float64 }
	const scale = 0x1p-32 // exact, and keeps a sum of huge values finite
	size, block := max(1024, rows.len()/64), blockRows(len(t.columns))
	parts := make([][]total, (rows.len()+size-1)/size)
	parallel.Chunks(rows.len(), size, func(lo, hi int) {
		part, values := make([]total, len(t.features)), make([]float64, block)
		parts[lo/size] = part
		for ; lo < hi; lo += block {
			n := min(block, hi-lo)
			for k, c := range t.features {
				if c.kind == category {
					continue
				}
				c.values(values, 1, t.sheet.Cells(c.index), rows, lo, lo+n, math.NaN())
				sum := part[k]
				for _, v := range values[:n] {
					if !math.IsNaN(v) {
						sum = total{sum.sum + v*scale, sum.count + 1}
					}
				}
				part[k] = sum
			}
		}
	})
	means := make([]float64, len(t.features))
	for k := range means {
		var all total
		for _, part := range parts {
			all = total{all.sum + part[k].sum, all.count + part[k].count}
		}
		means[k] = all.sum / max(1, all.count) / scale
	}
	return means
}
