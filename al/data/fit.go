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
	for k, all := range t.totals(rows) {
		if in := &inputs[k]; in.Kind != category {
			in.Fill, in.Blank = all.sum/max(1, all.count)/totalScale, chance(rows.len()-int(all.count), rows.len())
			in.ZeroOne = in.Kind == number && in.Clock == noClock && !all.other
		}
	}
	return t.encoderWith(inputs)
}

// newInput returns a column's encoding, less the mean of a number or a date.
func (t *Table) newInput(c *column, rows selection) input {
	in := input{Name: c.name, Kind: c.kind, Rule: c.rule, Clock: c.clock, Strict: c.strict, Lenient: c.lenient, Order: c.order}
	if c.kind != category {
		return in
	}
	levels := slices.Clone(c.levels)
	if rows.chosen != nil {
		for k := range levels {
			levels[k].count = 0
		}
		book, cells := newCodebook(codes(levels)), c.cells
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
	filled := 0
	for _, l := range levels {
		filled += l.count
	}
	if len(levels) > maxEncoded {
		slices.SortStableFunc(levels, func(a, b level) int { return b.count - a.count })
		levels = levels[:maxEncoded]
		slices.SortFunc(levels, inOrder)
	}
	novel := filled // as Good and Turing showed, new values are about as common as those seen once
	for _, l := range levels {
		if l.count > 1 {
			novel -= l.count
		}
	}
	in.Categories, in.Blank, in.Novel = levelNames(levels), chance(rows.len()-filled, rows.len()), chance(novel, filled)
	return in
}

// chance returns Laplace's estimate for what happened k times in n.
func chance(k, n int) float64 { return float64(k+1) / float64(n+2) }

// total sums up the values of a column.
type total struct {
	sum, count float64
	other      bool // some are neither 0 nor 1
}

// totalScale is a factor in each sum. It is exact, and keeps a sum of huge values finite.
const totalScale = 0x1p-32

// totals returns the total of each feature column of numbers or dates over some rows.
func (t *Table) totals(rows selection) []total {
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
				c.values(values, 1, rows, lo, lo+n, math.NaN())
				sum := part[k]
				for _, v := range values[:n] {
					if !math.IsNaN(v) {
						sum = total{sum.sum + v*totalScale, sum.count + 1, sum.other || v != 0 && v != 1}
					}
				}
				part[k] = sum
			}
		}
	})
	totals := make([]total, len(t.features))
	for _, part := range parts {
		for k, all := range totals {
			totals[k] = total{all.sum + part[k].sum, all.count + part[k].count, all.other || part[k].other}
		}
	}
	return totals
}
